"""The columns of a project, and how much each needs a contract."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

from fieldpact.artifacts.project import Column, Node, Project
from fieldpact.contracts.draft import loosely
from fieldpact.contracts.model import Contracts
from fieldpact.gate.score import CRITICALITY_POINTS
from fieldpact.impact.readers import Readers
from fieldpact.impact.side import Progress, Side
from fieldpact.lineage.terms import ANY

COMPUTED_FACTOR = 3  # a meaning changes where SQL makes it, seldom where it is passed on


@dataclass(frozen=True, slots=True)
class Need:
    model: str
    column: str
    score: int
    computed: bool
    described: bool
    models: int
    consumers: list[str]


@dataclass(frozen=True, slots=True)
class ConsumerFields:
    name: str
    kind: str
    owner: str
    fields: list[str]


class Survey:
    def __init__(self, project: Project, contracts: Contracts, progress: Progress = None) -> None:
        self._project, self._contracts = project, contracts
        self._readers = Readers(project, contracts, progress)
        self.unanalysed = self._readers.graph.unanalysed
        self._side = Side(project)
        self._traced: dict[str, dict[str, None]] = defaultdict(dict)
        self._computed: set[tuple[str, str | None]] = set()
        inputs: dict[tuple[str, str | None], tuple[str, str | None]] = {}
        for edge in self._readers.graph.edges:
            source, target = edge[:2], edge[2:4]
            if edge.usage != "select" or inputs.setdefault(target, source) != source:
                self._computed.add(target)
            for model, column in (source, target):
                if column and column != ANY:
                    self._traced[model][column] = None

    def columns(self, node: Node) -> tuple[list[Column], bool]:
        """Those that the YAML, the SQL or the catalog lists, and whether that is all of them."""
        side = self._side
        table = side.table(node.name)
        if node.has_query and node.catalog:  # the catalog may be older than the SQL
            derived = side.derived_table(node.name, side.outcome(node.name))
            table = table if ANY in derived.columns else derived
        types = {loosely(name): kind.lower() for name, kind in (node.catalog or {}).items()}
        found = {loosely(name): column for name, column in node.columns.items()}
        for name in (name for name in table.columns if name != ANY):
            lower = name.lower()
            is_plain = re.fullmatch(r"[^\W\d]\w*", name) and side.rules.fold(lower, False) == name
            found.setdefault(
                loosely(name), Column(lower if is_plain else name, quoted=not is_plain)
            )
        typed = [replace(c, data_type=c.data_type or types.get(key)) for key, c in found.items()]
        return typed, ANY not in table.columns

    def needs(self, node: Node, columns: list[Column]) -> list[Need]:
        """Greatest first."""
        traced = {loosely(name): name for name in self._traced[node.name]}
        needs = []
        for column in columns:
            folded = self._side.rules.fold(column.name.strip('"`'), column.quoted)
            place = node.name, traced.get(loosely(column.name), folded)
            names = sorted(consumer.name for consumer in self._readers.consumers(*place))
            models, is_computed = self._readers.model_count(*place), place in self._computed
            score = (models + sum(map(self._points, names))) * (
                COMPUTED_FACTOR if is_computed else 1
            )
            is_described = bool(column.description.strip())
            needs.append(
                Need(node.name, column.name, score, is_computed, is_described, models, names)
            )
        return sorted(needs, key=lambda need: -need.score)

    def ranking(self) -> list[Need]:
        """The project's own columns that something reads and that no contract covers."""
        needs = []
        for node in self._project.nodes.values():
            if can_have_contract(node) and is_own(node, self._project):
                contract = self._contracts.datasets.get(node.name)
                names = (*self._traced[node.name], *map(loosely, node.catalog or ()))
                columns = {loosely(name): Column(name) for name in reversed(names)}
                columns |= {loosely(name): column for name, column in node.columns.items()}
                bare = [c for c in columns.values() if not (contract and contract.covers(c.name))]
                needs += [need for need in self.needs(node, bare) if need.score]
        return sorted(needs, key=lambda need: (-need.score, need.model, need.column))

    def consumers(self, node: Node, needs: list[Need]) -> list[ConsumerFields]:
        return [
            ConsumerFields(
                each.name,
                each.kind,
                each.owner,
                sorted(need.column for need in needs if each.name in need.consumers),
            )
            for each in self._readers.consumers(node.name, None)
        ]

    def _points(self, consumer: str) -> int:
        terms = self._contracts.consumers.get(consumer)
        return CRITICALITY_POINTS[terms.criticality if terms and terms.criticality else "low"]


def can_have_contract(node: Node) -> bool:
    return node.kind in ("model", "source", "seed", "snapshot")


def is_own(node: Node, project: Project) -> bool:
    return node.package == project.name or not project.name
