"""`fieldpact lineage`"""

from pathlib import Path

import click

from fieldpact.cli.options import ARTIFACTS, format_option
from fieldpact.cli.streams import emit, tell, wants_colour


@click.command(short_help="Show what each column depends on.")
@click.argument("artifacts", type=ARTIFACTS, default="target")
@format_option("text", "markdown", "json", "csv", "mermaid")
def lineage(artifacts: Path, output_format: str) -> None:
    """Show what each column's values, and each model's rows, depend on.

    ARTIFACTS is a folder that `dbt compile` wrote, or the manifest.json in it (default: target).
    """
    from fieldpact.cli.analysis import trace_artifacts
    from fieldpact.report import field_graph, json_output

    graph = trace_artifacts(artifacts)
    renderers = {
        "text": lambda: field_graph.as_text(graph, wants_colour()),
        "markdown": lambda: field_graph.as_markdown(graph),
        "json": lambda: json_output.lineage(graph),
        "csv": lambda: field_graph.as_csv(graph),
        "mermaid": lambda: field_graph.as_mermaid(graph),
    }
    emit(renderers[output_format]())
    if output_format in ("csv", "mermaid"):  # these have no place to say what is missing
        for entry in graph.unanalysed:
            tell(f"warning: {entry.model} could not be analysed: {entry.reason}")
