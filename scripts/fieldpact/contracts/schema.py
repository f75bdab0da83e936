"""What may be written under `config.meta.fieldpact`. Every key is optional."""

from datetime import date
from typing import Literal

from msgspec import Struct, field

Scalar = bool | int | float | str | None
Names = str | list[str]
Criticality = Literal["low", "medium", "high"]


def as_list(names: Names | None) -> list[str]:
    return [names] if isinstance(names, str) else list(names or ())


class Section(Struct, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Owners(Section):
    producer: Names | None = None
    semantic: Names | None = None


class Example(Section):
    case: str = ""
    when: str | None = None
    value: Scalar = True


class Transition(Section):
    source: Scalar = field(name="from")
    target: Scalar = field(name="to")


class Deprecation(Section):
    remove_after: date | None = None
    replacement: str | dict[str, str] | None = None


class ColumnContract(Section):
    positive_examples: list[Example] = []
    negative_examples: list[Example] = []
    allowed_transitions: list[Transition] | None = None
    allowed_values: list[Scalar] | None = None
    pattern: str | None = None
    unit: str | None = None
    required: bool = False
    owners: Owners | None = None
    deprecated: Deprecation | None = None


class DatasetContract(Section):
    version: str | None = None
    grain: str | None = None
    key: Names | None = None
    time_field: str | None = None
    freshness_sla: str | None = None
    owners: Owners | None = None
    migration: str | None = None
    requires: dict[str, str] = {}


class ConsumerContract(Section):
    kind: str | None = None
    criticality: Criticality | None = None
    approvers: Names | None = None
    fields: dict[str, list[str]] = {}
    requires: dict[str, str] = {}
    query: str | None = None
    usage_note: str | None = None
