"""`fieldpact diff`"""

from pathlib import Path

import click

from fieldpact.cli.options import ARTIFACTS, REPORT_FORMATS, format_option


@click.command(short_help="Find changes of meaning, and who they reach.")
@click.argument("base", type=ARTIFACTS)
@click.argument("head", type=ARTIFACTS)
@format_option(*REPORT_FORMATS)
def diff(base: Path, head: Path, output_format: str) -> None:
    """Compare two compiled dbt projects: what changed, who it reaches, and the verdict.

    BASE and HEAD are each a folder that `dbt compile` wrote, or the manifest.json in it.
    Exits 0 on pass, 1 on block or review, and 2 if it could not run.
    """
    from fieldpact.cli.analysis import judge_artifacts
    from fieldpact.cli.reporting import finish_with

    finish_with(judge_artifacts(base, head), output_format)
