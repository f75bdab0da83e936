"""A new column comes with a new minor version, so that a consumer can require it."""

from collections.abc import Iterator

from fieldpact.gate.contracted import Reached
from fieldpact.gate.model import Context, Finding, Level
from fieldpact.gate.phrases import listed
from fieldpact.gate.redefinitions import subjects
from fieldpact.gate.seats import owner_seats
from fieldpact.impact.model import Change

ID = "minor-version-missing"


def check(context: Context) -> Iterator[Finding]:
    by_model: dict[str, list[tuple[Change, Reached]]] = {}
    for change, places in context.places("added"):
        for each in places:
            is_raised = (each.now.major, each.now.minor) > (each.was.major, each.was.minor)
            if each.base.dataset.version and not is_raised:
                by_model.setdefault(each.model, []).append((change, each))
    for model, found in by_model.items():
        places = [each for _, each in found]
        columns, was = listed(each.column or "" for each in places), places[0].was
        yield Finding(
            rule=ID,
            level=Level.BLOCK,
            message=f"`{model}` gains {columns}, with no new minor version.",
            action=f"Set the `version` of `{model}` to {was.major}.{was.minor + 1}.0.",
            changes=tuple(dict.fromkeys(change for change, _ in found)),
            seats=owner_seats(places),
            subjects=subjects(places),
        )
