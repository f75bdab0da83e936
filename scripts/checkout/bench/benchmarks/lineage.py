"""The lineage of a whole project, beside the floor."""

from collections.abc import Iterator

from checkout.bench.race import Race, fieldpact, floor
from checkout.bench.setting import Setting


def races(setting: Setting) -> Iterator[Race]:
    yield Race(
        f"lineage of {len(setting.project.models):,} models",
        [fieldpact("lineage", setting.manifest, "--format", "json"), floor(setting.manifest)],
    )
