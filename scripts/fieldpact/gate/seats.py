"""Who must sign. The base alone says who that is."""

from collections.abc import Iterable

from fieldpact.contracts.model import Contract
from fieldpact.contracts.schema import as_list
from fieldpact.gate.contracted import Reached
from fieldpact.gate.model import Context, Seat
from fieldpact.gate.phrases import listed
from fieldpact.impact.model import ConsumerHit


def owner_seat(model: str, column: str | None, contract: Contract) -> Seat:
    return Seat(f"`{model}`", tuple(contract.semantic_owners(column)))


def owner_seats(places: Iterable[Reached]) -> tuple[Seat, ...]:
    return tuple(dict.fromkeys(owner_seat(each.model, each.column, each.base) for each in places))


def reader_seat(name: str, context: Context) -> Seat:
    """Of a consumer, as the base declares it."""
    terms = context.base_contracts.consumers.get(name)
    owner = next((each.owner for each in context.base.consumers if each.name == name), "")
    return Seat(f"`{name}`", _signers(as_list(terms.approvers if terms else None), owner))


def consumer_seats(hits: Iterable[ConsumerHit], even_unsure: bool = False) -> tuple[Seat, ...]:
    """High confidence needs approval, medium needs confirmation, and low only informs."""
    return tuple(
        Seat(
            f"`{hit.name}`" + ("" if hit.confidence == "high" else " (probably reached)"),
            _signers(hit.approvers, hit.owner),
        )
        for hit in hits
        if even_unsure or hit.confidence != "low"
    )


def _signers(approvers: list[str], owner: str) -> tuple[str, ...]:
    return tuple(approvers or filter(None, owner.split(", ")))


def ask(seats: Iterable[Seat], what_for: str = "sign") -> str:
    people = listed(name for seat in seats for name in seat.names)
    return f"Ask {people or 'a reviewer'} to {what_for}."
