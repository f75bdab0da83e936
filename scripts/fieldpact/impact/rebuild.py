"""Which models need building again, and how many below a change do not."""

from fieldpact.artifacts.project import Node
from fieldpact.impact.walk import Walk


def to_rebuild(walk: Walk) -> list[str]:
    """As dbt selects them."""
    nodes = walk.head.nodes
    is_new = nodes.keys() - walk.base.nodes.keys()
    names = (walk.hits.keys() | walk.reshaped.keys() | is_new) & nodes.keys()
    return sorted(_selector(nodes[name]) for name in names if _is_built(nodes[name]))


def _is_built(node: Node) -> bool:
    return node.kind in ("model", "snapshot", "seed") and node.materialized != "ephemeral"


def _selector(node: Node) -> str:
    plain = node.name.removeprefix(f"{node.package}.")
    is_qualified = plain != node.name and node.unique_id.startswith(f"{node.kind}.{node.name}")
    return f"package:{node.package},{plain}" if is_qualified else node.name


def count_cleared(walk: Walk) -> int:
    """The models that `dbt build --select changed+` would build in vain."""
    children: dict[str, list[str]] = {}
    for name, parents in walk.parents.items():
        for parent in parents:
            children.setdefault(parent, []).append(name)
    changed = {change.model for change in walk.changes} | walk.edited
    below: set[str] = set()
    waiting = list(changed)
    while waiting:
        new = set(children.get(waiting.pop(), ())) - below
        below |= new
        waiting += new
    cleared = below - changed - walk.hits.keys() - walk.reshaped.keys() - walk.unanalysed.keys()
    return sum(name in cleared for name, node in walk.head.nodes.items() if node.kind == "model")
