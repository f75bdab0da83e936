"""`fieldpact diff`"""

from pathlib import Path

import click

from fieldpact.cli.options import ARTIFACTS, format_option
from fieldpact.cli.streams import emit, wants_colour


@click.command(short_help="Find changes of meaning, and who they reach.")
@click.argument("base", type=ARTIFACTS)
@click.argument("head", type=ARTIFACTS)
@format_option("text", "markdown", "json")
@click.pass_context
def diff(ctx: click.Context, base: Path, head: Path, output_format: str) -> None:
    """Compare two compiled dbt projects: what changed, who it reaches, and the verdict.

    BASE and HEAD are each a folder that `dbt compile` wrote, or the manifest.json in it.
    Exits 0 on pass, 1 on block or review, and 2 if it could not run.
    """
    from fieldpact.cli.analysis import judge_artifacts
    from fieldpact.report import diff_markdown, diff_text, json_output

    report = judge_artifacts(base, head)
    if output_format == "json":
        emit(json_output.diff(report))
    elif output_format == "markdown":
        emit(diff_markdown.render(report))
    else:
        emit(diff_text.render(report, wants_colour()))
    ctx.exit(0 if report.verdict == "pass" else 1)
