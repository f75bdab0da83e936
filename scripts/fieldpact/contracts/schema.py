"""What may be written under `config.meta.fieldpact`. Every key is optional."""

import re
from datetime import date
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

_DURATION = r"(?i)^\s*[1-9]\d*\s*(minute|hour|day|week)s?\s*$"
_NOT_BLANK = r"\S"
# What to say of a text that does not match its pattern.
ADVICE = {
    _DURATION: 'Write a duration such as "15 minutes", "2 hours" or "1 day"',
    _NOT_BLANK: "Fill it in, or leave the key out",
}

Duration = Annotated[str, Meta(pattern=_DURATION)]
Text = Annotated[str, Meta(pattern=_NOT_BLANK)]
Scalar = bool | int | float | str | None
Names = str | list[str]
Criticality = Literal["low", "medium", "high"]
CRITICALITIES: tuple[Criticality, ...] = ("low", "medium", "high")
_MINUTES = {"m": 1, "h": 60, "d": 24 * 60, "w": 7 * 24 * 60}


def minutes(duration: Duration) -> int:
    number, unit = re.findall(r"\d+|[a-z]", duration.lower())[:2]
    return int(number) * _MINUTES[unit]


def as_list(names: Names | None) -> list[str]:
    return [names] if isinstance(names, str) else list(names or ())


class Section(Struct, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Owners(Section):
    producer: Names | None = None
    semantic: Names | None = None


class Example(Section):
    case: str = ""
    when: Text | None = None
    value: Scalar = True

    def __post_init__(self) -> None:
        if not self.case and self.when is None:
            raise ValueError("An example needs `case`, `when` or both")


class RowRule(Section):
    """Every row that matches `when`, or every row, meets `then`."""

    then: Text
    when: Text | None = None
    name: Text | None = None


class Transition(Section):
    source: Scalar = field(name="from")
    target: Scalar = field(name="to")


class Deprecation(Section):
    remove_after: date | None = None
    replacement: str | dict[str, str] | None = None

    @property
    def replacements(self) -> dict[str, str]:
        """By purpose, which is empty where one column serves all."""
        return (
            {"": self.replacement} if isinstance(self.replacement, str) else self.replacement or {}
        )


class ColumnContract(Section):
    positive_examples: list[Example] = []
    negative_examples: list[Example] = []
    allowed_transitions: list[Transition] | None = None
    allowed_values: list[Scalar] | None = None
    pattern: Text | None = None
    unit: str | None = None
    required: bool = False
    owners: Owners | None = None
    deprecated: Deprecation | None = None


class DatasetContract(Section):
    version: str | None = None
    grain: str | None = None
    key: Names | None = None
    time_field: str | None = None
    freshness_sla: Duration | None = None
    owners: Owners | None = None
    migration: str | None = None
    requires: dict[str, str] = {}
    rules: list[RowRule] = []


class ConsumerContract(Section):
    kind: str | None = None
    criticality: Criticality | None = None
    approvers: Names | None = None
    fields: dict[str, list[str]] = {}
    requires: dict[str, str] = {}
    query: str | None = None
    usage_note: str | None = None
