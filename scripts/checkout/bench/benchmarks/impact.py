"""The impact of each --column, beside dlin and the floor."""

import sys
from collections.abc import Iterator

from checkout.bench.generated import HUB_COLUMN
from checkout.bench.race import VERDICTS, Race, Runner, fieldpact, floor
from checkout.bench.setting import Setting


def races(setting: Setting) -> Iterator[Race]:
    if setting.artifacts and not setting.columns:
        print("impact is left out: name a --column of these artifacts.", file=sys.stderr)
        return
    if not setting.dlin:
        print("dlin is left out: `pip install dlin-cli`, or name it with --dlin.", file=sys.stderr)
    for path in setting.columns or [HUB_COLUMN]:
        arguments = ("--artifacts", str(setting.manifest), "--format", "json")
        runners = [fieldpact("impact", path, *arguments, exit_codes=VERDICTS)]
        if setting.dlin:
            model, _, column = path.rpartition(".")
            question = [setting.dlin, "column", "downstream", model, "--column", column]
            options = ["--manifest-path", str(setting.manifest), "--no-cache", "--quiet"]
            runners.append(Runner("dlin", [*question, *options]))
        yield Race(f"impact of {path}", [*runners, floor(setting.manifest)])
