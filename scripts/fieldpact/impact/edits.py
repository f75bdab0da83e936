"""Which models have different SQL, found without parsing any."""

from dataclasses import dataclass, field

from fieldpact.artifacts.project import Node, Project
from fieldpact.impact.side import Side

REGISTRY_TAG = "fieldpact_registry"


@dataclass(slots=True)
class Edits:
    edited: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)  # differences that are no cause for alarm


def find_edits(base: Side, head: Side) -> Edits:
    edits = Edits()
    for name, new in head.nodes.items():
        old = base.nodes.get(name)
        if old is None or not new.has_query or is_registry(new):
            continue
        if old.sql is None or new.sql is None or new.language != "sql":
            if not same_source(old, new, base.project, head.project):
                edits.edited.add(name)
        elif _portable(old, base) != _portable(new, head):
            edits.edited.add(name)
    return edits


def is_registry(node: Node) -> bool:
    """The registry's SQL is the contracts themselves, written out as literals."""
    return REGISTRY_TAG in (node.config.get("tags") or ())


def _portable(node: Node, side: Side) -> str:
    """With nodes in place of the tables that a target gives them."""
    sql = side.relations.own_sql(node)
    relations = {side.nodes[name].relation: name for name in (node.name, *node.parents)}
    for relation in sorted(filter(None, relations), key=len, reverse=True):
        sql = sql.replace(relation, f"\0{relations[relation]}\0")
    return sql.replace("\r\n", "\n").strip()


def same_source(old: Node, new: Node, base: Project, head: Project) -> bool:
    """The same file, parents and macros."""
    if (old.raw_sql.splitlines(), set(old.parents)) != (new.raw_sql.splitlines(), set(new.parents)):
        return False
    return _macro_sources(old, base) == _macro_sources(new, head)


def _macro_sources(node: Node, project: Project) -> dict[str, list[str]]:
    sources: dict[str, list[str]] = {}
    waiting = list(node.macros)
    while waiting:
        key = waiting.pop()
        if key not in sources and (macro := project.macros.get(key)):
            sources[key] = macro.sql.splitlines()
            waiting += macro.macros
    return sources
