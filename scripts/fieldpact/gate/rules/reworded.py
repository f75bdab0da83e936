"""New words for the same SQL may still be a new meaning, which only its owner can tell."""

from collections.abc import Iterator

from fieldpact.gate.model import Context, Finding, Level
from fieldpact.gate.phrases import what_happens
from fieldpact.gate.seats import ask, owner_seat

ID = "reworded"


def check(context: Context) -> Iterator[Finding]:
    for change in context.changes_of_kind("reworded"):
        contract = context.base_contracts.datasets[change.model]
        seats = (owner_seat(change.model, change.column, contract),)
        action = ask(seats, "sign that the new words are right")
        yield Finding(ID, Level.REVIEW, f"{what_happens(change)}.", action, (change,), seats)
