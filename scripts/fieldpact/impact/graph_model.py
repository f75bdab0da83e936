"""The field graph of one project."""

from dataclasses import dataclass
from typing import NamedTuple

from fieldpact.impact.model import Unanalysed


class Edge(NamedTuple):
    """A null target column is the model's set of rows; a null source column, the parent's."""

    source_model: str
    source_column: str | None
    target_model: str
    target_column: str | None
    usage: str


@dataclass(slots=True)
class FieldGraph:
    edges: list[Edge]
    unanalysed: list[Unanalysed]
    models: int
    analysed: int
