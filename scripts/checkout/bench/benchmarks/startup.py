"""`fieldpact --help`, beside a Python that does nothing."""

import sys
from collections.abc import Iterator

from checkout.bench.race import Race, Runner, fieldpact
from checkout.bench.setting import Setting


def races(_setting: Setting) -> Iterator[Race]:
    yield Race("--help", [fieldpact("--help"), Runner("bare Python", [sys.executable, "-c", ""])])
