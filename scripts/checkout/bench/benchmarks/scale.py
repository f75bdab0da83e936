"""Generated projects of ten times --models and of --models, side by side."""

from collections.abc import Iterator
from pathlib import Path

from checkout.bench.generated import HUB_COLUMN
from checkout.bench.race import Race, Runner, fieldpact
from checkout.bench.setting import Setting


def races(setting: Setting) -> Iterator[Race]:
    sizes = {f"{n:,} models": setting.generate(n) for n in (setting.models * 10, setting.models)}

    def at_each_size(*arguments: str | Path) -> list[Runner]:
        return [
            fieldpact(*arguments, manifest, "--format", "json", label=label)
            for label, manifest in sizes.items()
        ]

    yield Race("lineage, generated", at_each_size("lineage"), rounds=1)
    impact = at_each_size("impact", HUB_COLUMN, "--artifacts")
    yield Race(f"impact of {HUB_COLUMN}, generated", impact, rounds=1)
