"""Which contracts a change alters the meaning of, and whether their versions say so."""

from collections.abc import Iterator
from dataclasses import dataclass

from packaging.version import Version

from fieldpact.contracts.model import Contract
from fieldpact.gate.model import Context
from fieldpact.gate.phrases import listed, what_happens
from fieldpact.impact.model import Change, label


@dataclass(frozen=True, slots=True)
class Redefinition:
    """A model contracted in the base, at the nearest place where a change alters it."""

    model: str
    column: str | None
    base: Contract
    head: Contract | None

    @property
    def next_major(self) -> int:
        return _major(self.base) + 1

    @property
    def announced(self) -> bool:
        return self.head is not None and _major(self.head) >= self.next_major


def _major(contract: Contract) -> int:
    return Version(contract.dataset.version or "0").major


def redefinitions(context: Context) -> Iterator[tuple[Change, list[Redefinition]]]:
    base, head = context.base_contracts.datasets, context.head_contracts.datasets
    for change, impacts in context.impacts.items():
        # No version mends SQL that is broken or unreadable: those have rules of their own.
        if change.effect == "none" or change.kind in ("broken", "unanalysed"):
            continue
        places = {change.model: change.column}
        for impact in impacts:
            if impact.effect != "none" and impact.confidence != "low":
                places.setdefault(impact.model, impact.column)
        found = [
            Redefinition(model, column, base[model], head.get(model))
            for model, column in places.items()
            if model in base
        ]
        if found:
            yield change, found


def describe(change: Change, found: list[Redefinition]) -> str:
    reached = [label(each.model, each.column) for each in found if each.model != change.model]
    return what_happens(change) + (f", which alters {listed(reached)}" if reached else "")
