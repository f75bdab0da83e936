"""`delivery`: the terms on which a supplier sends a source's rows."""

from datetime import date
from typing import Annotated, Literal

from msgspec import Meta, field

from fieldpact.contracts.file_format import FileFormat
from fieldpact.contracts.file_names import name_pattern
from fieldpact.contracts.section import Section, Text


class Mapping(Section):
    """The supplier may send `source` in place of the column `target`."""

    source: Text = field(name="from")
    target: Text = field(name="to")
    since: date | None = None
    until: date | None = None


class Delivery(Section):
    # Who sends what.
    supplier: Text | None = None
    file_name: Text | None = None
    file_count: Annotated[int, Meta(ge=1)] | None = None
    slip: Text | None = None  # its name, where * is any text; a delivery then has to bring one
    max_unpacked_gb: Annotated[float, Meta(gt=0)] = 20
    load: Literal["incremental", "full"] = "incremental"
    resend: Literal["replace", "append"] = "replace"

    # When it is due.
    time_zone: Text = "UTC"

    # How it is written.
    format: FileFormat = field(default_factory=FileFormat)
    mappings: list[Mapping] = []
    read_by_position: bool = False

    # What its rows must add up to.
    control_totals: dict[str, Text] = {}  # the slip's name for a total: its SQL aggregate

    def __post_init__(self) -> None:
        if self.file_name:
            name_pattern(self.file_name)
