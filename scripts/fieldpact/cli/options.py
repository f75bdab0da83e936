"""Arguments that several commands take."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

# The loader checks the path, and explains a bad one better than click can.
ARTIFACTS = click.Path(path_type=Path, readable=False)
REPORT_FORMATS = ("text", "markdown", "json")

artifacts_option = click.option(
    "--artifacts",
    type=ARTIFACTS,
    default="target",
    show_default=True,
    help="A folder that `dbt compile` wrote, or the manifest.json in it.",
)
config_option = click.option(
    "--config",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="The fieldpact.yml to obey. For a change, name the base's copy.",
)
evidence_option = click.option(
    "--evidence",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="The JSON of `fieldpact compare`, whose findings join the report.",
)
store_option = click.option(
    "--store",
    type=click.Path(path_type=Path, file_okay=False),
    default=".fieldpact",
    envvar="FIELDPACT_STORE",
    show_default=True,
    show_envvar=True,
    metavar="FOLDER",
    help="Where snapshots, reports and tickets are kept.",
)


def format_option(*formats: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    return click.option(
        "--format",
        "output_format",
        type=click.Choice(formats, case_sensitive=False),
        default=formats[0],
        show_default=True,
        help="How to write the result.",
    )
