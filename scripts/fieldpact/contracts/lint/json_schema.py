"""A JSON Schema for dbt's YAML files that describes the `fieldpact` blocks and allows all else."""

import json
from typing import Any

import msgspec

from fieldpact.contracts.schema import ColumnContract, ConsumerContract, DatasetContract


def editor_schema() -> str:
    (dataset, column, consumer), definitions = msgspec.json.schema_components(
        (DatasetContract, ColumnContract, ConsumerContract), ref_template="#/definitions/{name}"
    )
    columns = {"columns": _list_of(column)}
    definitions["Dataset"] = _holder(dataset, **columns)
    datasets = {"type": "array", "items": {"$ref": "#/definitions/Dataset"}}
    definitions["Dataset"]["properties"]["versions"] = datasets
    schema = {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "fieldpact contracts in dbt YAML",
        "properties": {
            **dict.fromkeys(("models", "seeds", "snapshots"), datasets),
            "sources": _list_of(dataset, tables=datasets),
            "exposures": _list_of(consumer),
        },
        "definitions": definitions,
    }
    # Editors use JavaScript's regular expressions, which have no inline flags.
    return json.dumps(schema, indent=2).replace('"pattern": "(?i)', '"pattern": "') + "\n"


def _holder(block: dict[str, Any], **others: Any) -> dict[str, Any]:
    meta = {"properties": {"fieldpact": {"anyOf": [block, {"type": "null"}]}}}
    return {"properties": {"config": {"properties": {"meta": meta}}, "meta": meta, **others}}


def _list_of(block: dict[str, Any], **others: Any) -> dict[str, Any]:
    return {"type": "array", "items": _holder(block, **others)}
