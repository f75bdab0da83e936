"""The differences in an edited model, as changes to report."""

from collections.abc import Iterator

from fieldpact.impact import schemas
from fieldpact.impact.differences import Difference, essence
from fieldpact.impact.model import Change, Confidence, Effect
from fieldpact.impact.side import Side
from fieldpact.lineage import describe
from fieldpact.lineage.query import Query
from fieldpact.lineage.terms import ANY, GUESSED, shape
from fieldpact.lineage.types import outer_cast, same_type

EFFECT_OF: dict[str, Effect] = {
    "added": "none",
    "reordered": "none",
    "meaning-changed": "values",
    "rows-changed": "rows",
    "removed": "breaks",
    "renamed": "breaks",
}


def changes_of(
    model: str, difference: Difference, old: Query, new: Query, base: Side, head: Side
) -> Iterator[Change]:
    """One, or two where a column gets both a new type and new logic."""
    rules, was, now = head.rules, difference.old, difference.new
    guessed = any(each and each.term.flags & GUESSED for each in (was, now))
    confidence: Confidence = "medium" if guessed or difference.column == ANY else "high"
    change = Change(
        difference.kind,
        model,
        None if difference.column == ANY else difference.column,
        EFFECT_OF[difference.kind],
        confidence=confidence,
        essence=essence(difference, old, new),
    )
    if difference.kind == "rows-changed":
        change.before, change.after = describe.rows_edit(old, new, rules)
    elif difference.kind == "reordered":
        change.before, change.after = (", ".join(query.columns) for query in (old, new))
        change.essence = change.after
    elif difference.kind == "renamed" and was and now:
        change.before, change.after = was.name, now.name
        change.essence += now.name
    elif was and now:
        change.before, change.after = describe.value_edit(was, now, rules)
        (old_value, old_cast), (new_value, new_cast) = (
            outer_cast(f.term, rules) for f in (was, now)
        )
        if types := _new_type(model, was.name, old_cast, new_cast, base, head):
            retype = Change("retyped", model, change.column, "values", *types, confidence)
            retype.essence = change.essence
            yield retype
            if shape(old_value) is shape(new_value):
                return
    elif difference.column == ANY and was:
        change.kind, change.effect = "meaning-changed", "values"
        change.before, change.after = ANY, ", ".join(new.columns)
    else:
        change.before, change.after = (describe.show(f, rules) if f else None for f in (was, now))
    yield change


def _new_type(
    model: str, column: str, old_cast: str | None, new_cast: str | None, base: Side, head: Side
) -> tuple[str, str] | None:
    rules = head.rules
    nodes = (base.nodes[model], head.nodes[model])
    declared = [schemas.declared_types(node, rules).get(column) for node in nodes]
    stored = [schemas.catalog_types(node, rules).get(column) for node in nodes]
    evidence = (
        declared,
        (old_cast, new_cast),
        stored,
        (old_cast or declared[0] or stored[0], None if old_cast else new_cast),
    )
    for was, now in evidence:
        if was and now and not same_type(was, now, rules):
            return was, now
    return None
