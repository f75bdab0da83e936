"""The floor: sqlglot merely parses every model of a manifest, in one process."""

import json
import sys
from contextlib import suppress
from pathlib import Path

import sqlglot
from sqlglot.errors import SqlglotError

manifest = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8-sig"))
adapter = manifest["metadata"].get("adapter_type") or ""
dialect = sqlglot.Dialect.get(adapter) or sqlglot.Dialect
for node in manifest["nodes"].values():
    sql = node.get("compiled_code") or node.get("compiled_sql")
    if sql and node["resource_type"] == "model":
        with suppress(SqlglotError):
            sqlglot.parse(sql, read=dialect)
