"""Which fieldpact.yml decides. A pull request must not loosen its own gate."""

from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from fieldpact.cli.sides import Location
from fieldpact.cli.streams import tell
from fieldpact.contracts.config import FILE_NAME, Config, Policy, read_config
from fieldpact.gate.policy import check_rule_names


class Configs(NamedTuple):
    deciding: Config
    edit: tuple[Config, Config] | None  # the base's and the head's, where both sides can be seen


def configs_of_change(named: Path | None, base: Location, head: Location) -> Configs:
    is_apart = base.project is not None and base.project != head.project
    edit = (_in(base.project), _in(head.project)) if is_apart and head.project else None
    if named is not None:
        return Configs(_read(named), edit)
    if is_apart:
        return Configs(_in(base.project), edit)
    own = _in(head.project or Path())
    harmless = replace(own, teams={}, policy=Policy(), chat=[])
    if own != harmless:
        tell(
            f"warning: the teams, policy and chat in {FILE_NAME} are ignored, because this copy "
            "may be the pull request's. Name the base's copy with --config, or use --git."
        )
    return Configs(harmless, None)


def config_of_project(named: Path | None, project: Location) -> Config:
    return _read(named) if named else _in(project.project or Path())


def _in(folder: Path | None) -> Config:
    return _read(folder / FILE_NAME) if folder and (folder / FILE_NAME).exists() else Config()


def _read(path: Path) -> Config:
    config = read_config(path)
    check_rule_names(config.policy, path)
    return config
