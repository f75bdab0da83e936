"""Where the two sides of a change are."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from fieldpact.cli.change import ChangeArguments
from fieldpact.cli.snapshot_sides import head_to_compare, unpacked


class Location(NamedTuple):
    artifacts: Path
    project: Path | None  # the folder in which this side's fieldpact.yml would be


@contextmanager
def located(change: ChangeArguments) -> Iterator[tuple[Location, Location]]:
    """The base and the head. Their folders may be gone once the block ends."""
    if change.git is None:
        assert change.base and change.head
        base = locate(change.base)
        yield base, locate(head_to_compare(base.artifacts, unpacked(change.head)))
        return
    from fieldpact.cli.git_sides import compiled_sides

    with compiled_sides(change, change.git) as sides:
        head = locate(change.head) if change.head else Location(sides.head, sides.head_project)
        yield Location(sides.base, sides.base_project), head


def locate(artifacts: Path) -> Location:
    artifacts = unpacked(artifacts)
    folder = (artifacts if artifacts.is_dir() else artifacts.parent).resolve()
    if (folder / "fieldpact.yml").is_file():
        return Location(artifacts, folder)
    near = (folder, *folder.parents[:2])
    return Location(artifacts, next((f for f in near if (f / "dbt_project.yml").is_file()), None))
