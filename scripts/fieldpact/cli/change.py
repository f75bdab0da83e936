"""The arguments that name a change. `diff`, `comment` and `notify` all take them."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import wraps
from pathlib import Path
from typing import Any

import click

from fieldpact.cli.options import ARTIFACTS, config_option


@dataclass(frozen=True, slots=True)
class ChangeArguments:
    base: Path | None
    head: Path | None
    git: str | None = None
    project_dir: Path = Path()
    config: Path | None = None
    approvals: Path | None = None


_PARAMETERS = (
    click.argument("base", type=ARTIFACTS, required=False),
    click.argument("head", type=ARTIFACTS, required=False),
    click.option(
        "--git", metavar="REF", help="Compile both sides, with the branch REF as the base."
    ),
    click.option(
        "--project-dir",
        type=click.Path(path_type=Path),
        default=".",
        help="With --git: the folder of dbt_project.yml.",
    ),
    config_option,
    click.option(
        "--approvals",
        type=click.Path(path_type=Path),
        metavar="FILE",
        help="Signatures from a release system, in YAML or JSON.",
    ),
)


def change_arguments(command: Callable[..., Any]) -> Callable[..., Any]:
    """Gives the command a `change: ChangeArguments`."""

    @wraps(command)
    def gathered(**given: Any) -> Any:
        change = ChangeArguments(**{f.name: given.pop(f.name) for f in fields(ChangeArguments)})
        if change.git is None and None in (change.base, change.head):
            raise click.UsageError("Give BASE and HEAD, or --git REF.")
        return command(change=change, **given)

    decorated: Callable[..., Any] = gathered
    for parameter in reversed(_PARAMETERS):
        decorated = parameter(decorated)
    return decorated
