"""Gathers what a snapshot stores."""

from pathlib import Path

from fieldpact.cli.analysis import load_analysed, trace_project
from fieldpact.cli.sides import locate
from fieldpact.cli.streams import tell
from fieldpact.contracts.config import FILE_NAME
from fieldpact.history.snapshots import Capture


def capture(artifacts: Path, config_path: Path | None) -> Capture:
    project, _ = load_analysed(artifacts, config_path)
    settings = config_path or (locate(artifacts).project or Path()) / FILE_NAME
    paths = {
        "manifest.json": project.manifest_path,
        "catalog.json": project.manifest_path.with_name("catalog.json"),
        FILE_NAME: settings,
    }
    files = {FILE_NAME: b""} | {name: p.read_bytes() for name, p in paths.items() if p.exists()}
    tables = sum(bool(node.catalog) for node in project.nodes.values())
    if not tables:
        tell(
            "warning: no catalog.json lists any table, so this snapshot cannot show DDL run "
            "outside dbt. Run `dbt docs generate` first."
        )
    places = {
        m.name: ".".join(filter(None, (m.database, m.schema))).lower() for m in project.models
    }
    return Capture(project.name, project.adapter, tables, places, files, trace_project(project))
