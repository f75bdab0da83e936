"""Changes that are made outside a model's SQL: in YAML, in config, in a seed or in a source."""

import json
from collections.abc import Iterator

from fieldpact.artifacts.project import Node
from fieldpact.impact import schemas
from fieldpact.impact.model import Change
from fieldpact.lineage.dialects import Rules
from fieldpact.lineage.types import same_type

# They decide which stored rows a run keeps, replaces or adds to.
_ROW_SETTINGS = (
    *("unique_key", "incremental_strategy", "incremental_predicates", "predicates"),
    *("merge_update_columns", "merge_exclude_columns", "batch_size", "lookback", "begin"),
    *("strategy", "check_cols", "updated_at", "hard_deletes", "invalidate_hard_deletes"),
    "dbt_valid_to_current",
)


def row_settings(node: Node) -> dict[str, str]:
    if node.kind == "seed":
        return {"delimiter": str(node.config.get("delimiter") or ",")}
    if not schemas.accumulates(node):
        return {}
    settings = {}
    for name in _ROW_SETTINGS:
        if value := node.config.get(name):
            names = value if isinstance(value, list) else [value]
            if name in ("unique_key", "check_cols", "merge_update_columns"):
                names = [word.strip().lower() for each in names for word in str(each).split(",")]
            settings[name] = ", ".join(sorted(map(str, names)))
    return settings


def settings_change(old: Node, new: Node) -> Change | None:
    was, now = row_settings(old), row_settings(new)
    if was == now:
        return None
    before, after = (
        "\n".join(f"{key}: {value}" for key, value in one.items() if other.get(key) != value)
        for one, other in ((was, now), (now, was))
    )
    return Change("rows-changed", new.name, None, "rows", before, after, essence=json.dumps(now))


def seed_change(old: Node, new: Node) -> Change | None:
    if new.kind != "seed" or old.checksum == new.checksum:
        return None
    before, after = (f"{node.file}, checksum {node.checksum[:12]}" for node in (old, new))
    return Change("rows-changed", new.name, None, "rows", before, after, essence=new.checksum)


def retypes(old: Node, new: Node, rules: Rules) -> Iterator[Change]:
    """A built model's catalog only echoes its SQL, so it counts for sources and seeds alone."""
    evidence = [schemas.declared_types] + ([] if new.has_query else [schemas.catalog_types])
    seen: set[str] = set()
    for types_of in evidence:
        was, now = types_of(old, rules), types_of(new, rules)
        for name in was:
            if name in now and name not in seen and not same_type(was[name], now[name], rules):
                seen.add(name)
                essence = now[name].lower().replace(" ", "")
                yield Change(
                    "retyped", new.name, name, "values", was[name], now[name], "high", essence
                )


def stored_columns(old: Node, new: Node, rules: Rules) -> Iterator[Change]:
    """Columns that a source or seed gains or loses."""
    if old.catalog and new.catalog:
        was, now = (list(schemas.catalog_types(node, rules)) for node in (old, new))
        yield from (Change("removed", new.name, n, "breaks") for n in was if n not in now)
        yield from (Change("added", new.name, n, "none") for n in now if n not in was)
        if [name for name in was if name in now] != [name for name in now if name in was]:
            before, after = ", ".join(was), ", ".join(now)
            yield Change("reordered", new.name, None, "none", before, after, essence=after)
    elif not new.catalog and new.kind == "source":
        # Only the YAML tells, and it may have lost no more than a description.
        documented = {schemas.yaml_key(each, rules) for each in new.columns.values()}
        for each in old.columns.values():
            if (name := schemas.yaml_key(each, rules)) not in documented:
                yield Change("removed", new.name, name, "breaks", confidence="medium")
