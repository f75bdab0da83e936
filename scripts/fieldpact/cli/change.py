"""The arguments that name a change. `diff`, `comment` and `notify` all take them."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import wraps
from pathlib import Path
from typing import Any

import click

from fieldpact.cli.options import ARTIFACTS, config_option, store_option


@dataclass(frozen=True, slots=True)
class ChangeArguments:
    base: Path | None
    head: Path | None
    git: str | None = None
    project_dir: Path | None = None
    config: Path | None = None
    approvals: Path | None = None
    dbt_args: str = ""
    no_cache: bool = False
    save_head: Path | None = None
    store: Path = Path(".fieldpact")


_PARAMETERS = (
    click.argument("base", type=ARTIFACTS, required=False),
    click.argument("head", type=ARTIFACTS, required=False),
    click.option(
        "--git",
        metavar="REF",
        help="Compile the working tree, and as the base the commit at which it left REF. "
        "Given one path, take that as the head's artifacts and compile only the base.",
    ),
    click.option(
        "--project-dir",
        type=click.Path(path_type=Path),
        metavar="FOLDER",
        help="With --git: the folder of dbt_project.yml, if dbt would not find it from here.",
    ),
    click.option(
        "--dbt-args",
        default="",
        metavar="TEXT",
        help='With --git: arguments for dbt, such as "--target ci".',
    ),
    click.option("--no-cache", is_flag=True, help="With --git: compile the base afresh."),
    click.option(
        "--save-head",
        type=click.Path(path_type=Path, file_okay=False),
        metavar="FOLDER",
        help="With --git: keep the head's manifest.json there, for a later command.",
    ),
    config_option,
    store_option,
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
        return command(change=_checked(change), **given)

    decorated: Callable[..., Any] = gathered
    for parameter in reversed(_PARAMETERS):
        decorated = parameter(decorated)
    return decorated


def _checked(change: ChangeArguments) -> ChangeArguments:
    if change.git is None:
        if None in (change.base, change.head):
            raise click.UsageError("Give BASE and HEAD, or --git REF.")
        if change.project_dir or change.dbt_args or change.no_cache or change.save_head:
            raise click.UsageError(
                "--project-dir, --dbt-args, --no-cache and --save-head need --git REF."
            )
        return change
    if not change.git.strip():
        raise click.UsageError("--git is empty. Name the base's branch, as in --git main.")
    if change.head:
        raise click.UsageError("--git REF names the base. Give only HEAD, or no path.")
    if change.base and change.save_head:
        raise click.UsageError("--save-head has nothing to save when HEAD is given.")
    return replace(change, base=None, head=change.base)
