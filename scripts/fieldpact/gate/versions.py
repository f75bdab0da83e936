"""Which contracts a change alters the meaning of, and whether their versions say so."""

from collections.abc import Iterator
from dataclasses import dataclass

from packaging.version import Version

from fieldpact.contracts.model import Contract
from fieldpact.gate.model import Context
from fieldpact.gate.phrases import listed, what_happens
from fieldpact.impact.model import Change, Impact, label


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
        if change.kind in ("broken", "unanalysed"):
            continue
        # An edit that is harmless where it is made, such as a new column, can still alter a reader.
        places = [(change.model, change.column)] if change.effect != "none" else []
        places += [(impact.model, impact.column) for impact in impacts if _alters(impact)]
        found: dict[str, Redefinition] = {}
        for model, column in places:
            if model in base and model not in found and base[model].covers(column):
                found[model] = Redefinition(model, column, base[model], head.get(model))
        if found:
            yield change, list(found.values())


def _alters(impact: Impact) -> bool:
    """A reader that is sure to break is reported once, as that."""
    if impact.effect == "breaks" and impact.column is None:
        return impact.confidence == "medium"
    return impact.effect != "none" and impact.confidence != "low"


def describe(change: Change, found: list[Redefinition]) -> str:
    reached = [label(each.model, each.column) for each in found if each.model != change.model]
    return what_happens(change) + (f", which alters {listed(reached)}" if reached else "")
