"""For every column, the models and consumers that depend on it, at any distance."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from fieldpact.artifacts.project import Consumer, Project
from fieldpact.contracts.model import Contracts
from fieldpact.impact.graph import field_graph
from fieldpact.impact.readings import consumer_readings
from fieldpact.impact.side import Progress
from fieldpact.lineage.dialects import rules_for
from fieldpact.lineage.terms import ANY

Place = tuple[str, str | None]  # a column, or with None a model's rows


class Readers:
    """A set of readers is an integer: one bit for each consumer, then one for each model."""

    def __init__(self, project: Project, contracts: Contracts, progress: Progress = None) -> None:
        # Consumers are kept out of the graph, in which one could share a model's name.
        self.graph = field_graph(replace(project, consumers=[]), contracts, progress)
        self._consumers = project.consumers
        first = len(project.consumers)
        self._model_bits = {node.name: 1 << at for at, node in enumerate(project.models, first)}
        self._next: dict[Place, set[Place]] = defaultdict(set)
        self._own: dict[Place, int] = defaultdict(int)
        self._reach: dict[Place, int] = {}
        opaque = {entry.model for entry in self.graph.unanalysed}
        for source, column, target, target_column, _ in self.graph.edges:
            self._next[source, None].add((target, None))
            self._next[source, ANY if target in opaque else column].add((target, target_column))
        rules = rules_for(project.adapter)
        for at, consumer in enumerate(project.consumers):
            for reading in consumer_readings(consumer, contracts, rules):
                for column in (None, *(reading.columns or (ANY,))):
                    self._own[reading.model, column] |= 1 << at

    def consumers(self, model: str, column: str | None) -> list[Consumer]:
        bits = self._reached((model, column)) & ((1 << len(self._consumers)) - 1)
        found = []
        while bits:
            found.append(self._consumers[(bits & -bits).bit_length() - 1])
            bits &= bits - 1
        return found

    def model_count(self, model: str, column: str | None) -> int:
        bits = self._reached((model, column)) & ~self._model_bits.get(model, 0)
        return (bits >> len(self._consumers)).bit_count()

    def _following(self, place: Place) -> Iterator[Place]:
        model, column = place
        yield from self._next.get(place, ())
        if column is not None:  # a `*` passes the column on under its own name
            for target, name in self._next.get((model, ANY), ()):
                yield target, column if name == ANY else name

    def _reached(self, start: Place) -> int:
        order = self._unsettled(start)
        is_growing = True
        while is_growing:  # scripts outside dbt can form a cycle
            is_growing = False
            for place in order:
                bits = self._reach[place]
                for following in self._following(place):
                    bits |= self._reach[following]
                is_growing |= bits != self._reach[place]
                self._reach[place] = bits
        return self._reach[start]

    def _unsettled(self, start: Place) -> list[Place]:
        """The places not seen before, furthest first, each given its direct readers."""
        order: list[Place] = []
        stack = [(start, False)]
        while stack:
            place, is_done = stack.pop()
            if is_done:
                order.append(place)
            elif place not in self._reach:
                direct = self._own.get(place, 0) | self._own.get((place[0], ANY), 0)
                self._reach[place] = direct | self._model_bits.get(place[0], 0)
                stack += [(place, True), *((each, False) for each in self._following(place))]
        return order
