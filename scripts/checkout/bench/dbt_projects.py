"""Throwaway dbt projects on DuckDB, for the benchmarks of the package."""

import json
import shutil
from pathlib import Path
from typing import Any

from checkout import ROOT
from checkout.bench.race import Runner
from checkout.environment import BIN

DATABASE = "bench.duckdb"
MEMORY = "3GB"


def meta(**terms: Any) -> dict[str, Any]:
    return {"config": {"meta": {"fieldpact": terms}}}


def write_project(folder: Path, files: dict[str, str], with_package: bool = True) -> Path:
    output = {
        "type": "duckdb",
        "path": str(folder / DATABASE),
        "settings": {"memory_limit": MEMORY},
    }
    flags = {"send_anonymous_usage_stats": False}
    files = files | {
        "dbt_project.yml": json.dumps({"name": "bench", "profile": "bench", "flags": flags}),
        "profiles.yml": json.dumps({"bench": {"target": "dev", "outputs": {"dev": output}}}),
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    if with_package:
        package = folder / "dbt_packages/fieldpact"
        for name in ("macros", "tests/generic", "models/registry"):
            shutil.copytree(ROOT / name, package / name)
        shutil.copy(ROOT / "dbt_project.yml", package)
    return folder


def dbt(label: str, folder: Path, *arguments: str) -> Runner:
    places: list[str | Path] = ["--project-dir", folder, "--profiles-dir", folder]
    return Runner(label, [BIN / "dbt", *arguments, *places])
