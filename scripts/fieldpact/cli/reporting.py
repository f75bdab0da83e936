"""Prints a report, and exits with its verdict."""

from typing import NoReturn

import click

from fieldpact.cli.streams import emit, wants_colour
from fieldpact.gate.model import Report
from fieldpact.report import diff_markdown, diff_text, json_output


def finish_with(report: Report, output_format: str) -> NoReturn:
    if output_format == "json":
        emit(json_output.diff(report))
    elif output_format == "markdown":
        emit(diff_markdown.render(report))
    else:
        emit(diff_text.render(report, wants_colour()))
    raise click.exceptions.Exit(0 if report.verdict == "pass" else 1)
