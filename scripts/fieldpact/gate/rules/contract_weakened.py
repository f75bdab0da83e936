"""A contract promises or checks less only if the owner that the base names agrees."""

from collections.abc import Iterator

from fieldpact.gate.model import Context, Finding, Level
from fieldpact.gate.phrases import joined, what_happens
from fieldpact.gate.seats import ask, owner_seat, reader_seat

ID = "contract-weakened"


def check(context: Context) -> Iterator[Finding]:
    for change in context.changes_of_kind("contract-weakened"):
        if change.is_consumer:
            seat = reader_seat(change.model, context)
        else:
            contract = context.base_contracts.datasets[change.model]
            seat = owner_seat(change.model, change.column, contract)
        yield Finding(
            rule=ID,
            level=Level.REVIEW,
            message=f"{what_happens(change)}: it {joined(change.details)}.",
            action=ask([seat], "sign, or undo the edit to the contract"),
            changes=(change,),
            seats=(seat,),
        )
