"""A new column of a contracted model says what it means."""

from collections.abc import Iterator

from fieldpact.artifacts.project import loosely
from fieldpact.gate.contracted import Reached
from fieldpact.gate.model import Context, Finding, Level
from fieldpact.gate.phrases import listed
from fieldpact.gate.redefinitions import subjects
from fieldpact.gate.seats import owner_seats

ID = "added-undefined"


def check(context: Context) -> Iterator[Finding]:
    for change, places in context.places("added"):
        if undefined := [each for each in places if not _is_described(each, context)]:
            names = listed(each.name for each in undefined)
            yield Finding(
                rule=ID,
                level=Level.REVIEW,
                message=f"Nothing says what the new column {names} means.",
                action=f"Give {names} a `description` in the model's YAML.",
                changes=(change,),
                seats=owner_seats(undefined),
                subjects=subjects(undefined),
            )


def _is_described(place: Reached, context: Context) -> bool:
    wanted = loosely(place.column)
    columns = context.head.nodes[place.model].columns.values()
    return any(loosely(each.name) == wanted and each.description.strip() for each in columns)
