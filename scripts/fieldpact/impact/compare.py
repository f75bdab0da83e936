"""Two versions of a project into one `Comparison`."""

from collections.abc import Iterable
from hashlib import sha256

from fieldpact.artifacts.project import Project
from fieldpact.contracts.model import Contracts
from fieldpact.impact.consumers import reached_consumers
from fieldpact.impact.contract_edits import contract_changes, unit_changes
from fieldpact.impact.deprecations import consumers_to_tell, deprecated_uses
from fieldpact.impact.edits import find_edits
from fieldpact.impact.model import Change, Comparison, Unanalysed
from fieldpact.impact.rebuild import count_cleared, to_rebuild
from fieldpact.impact.side import Progress, Side
from fieldpact.impact.versioning import adopt_versioned_names
from fieldpact.impact.walk import Walk
from fieldpact.impact.witness.search import find_witnesses


def compare(
    base: Project,
    head: Project,
    base_contracts: Contracts,
    head_contracts: Contracts,
    progress: Progress = None,
    other_changes: Iterable[Change] = (),
) -> Comparison:
    adopt_versioned_names(base, base_contracts, head)
    old = Side(base)
    new = Side(head, old)
    edits = find_edits(old, new)
    for change in unit_changes(base, head, base_contracts, head_contracts):
        edits.changes.setdefault(change.model, []).append(change)
    walk = Walk(old, new, edits)
    walk.run(progress)
    _excuse_extracted_models(walk)
    walk.changes += [*contract_changes(walk, base_contracts, head_contracts), *other_changes]
    contradictions = find_witnesses(walk, base_contracts, head_contracts)
    comparison = summarise(walk, [(base, base_contracts), (head, head_contracts)])
    comparison.contradictions = contradictions
    comparison.deprecated_uses = list(deprecated_uses(walk, base_contracts, head_contracts))
    comparison.to_tell = consumers_to_tell(walk, head_contracts)
    return comparison


def _excuse_extracted_models(walk: Walk) -> None:
    """A new model that only took over logic from an old one is part of a refactor."""
    added = {c.model: c for c in walk.changes if (c.kind, c.column) == ("added", None)}
    altered = {change.model for change in walk.changes}
    readers = [name for name in walk.edited if name not in altered]
    for reader in readers:
        for parent in walk.parents[reader]:
            if change := added.pop(parent, None):
                walk.changes.remove(change)
                walk.notes.append(f"`{parent}` is new, and changes no result.")
                readers.append(parent)


def summarise(walk: Walk, versions: list[tuple[Project, Contracts]]) -> Comparison:
    impacts = [
        impact
        for by_column in walk.hits.values()
        for by_change in by_column.values()
        for impact in by_change.values()
        if impact.distance
    ]
    felt = {impact.change for impact in impacts}
    changes = [each for each in walk.changes if each.kind != "reordered" or each in felt]
    for change in changes:
        change.id = _identify(change)
    changes.sort(key=lambda change: (change.model, change.column or "", change.kind, change.id))
    position = {change: at for at, change in enumerate(changes)}
    impacts.sort(key=lambda i: (position[i.change], i.distance, i.model, i.column or "", i.effect))
    consumers = reached_consumers(versions, walk)
    for hit in consumers:
        hit.changes.sort(key=position.__getitem__)
    models = {node.name for node in walk.head.project.models}
    return Comparison(
        changes,
        impacts,
        consumers,
        [Unanalysed(*entry) for entry in sorted(walk.unanalysed.items())],
        sorted(set(walk.notes)),
        len(models),
        len(models & walk.traced),
        sorted(walk.places.found, key=lambda p: (position[p.change], p.model, p.usage, p.sql)),
        to_rebuild(walk),
        count_cleared(walk),
    )


def _identify(change: Change) -> str:
    key = repr((change.model, change.column, change.kind, change.essence))
    return sha256(key.encode()).hexdigest()[:8]
