"""The field graph of one project."""

from collections.abc import Iterator

from fieldpact.artifacts.project import Node, Project
from fieldpact.contracts.model import Contracts
from fieldpact.impact.graph_model import Edge, FieldGraph
from fieldpact.impact.model import Unanalysed
from fieldpact.impact.order import parents_first
from fieldpact.impact.readings import consumer_readings
from fieldpact.impact.side import Progress, Side, reason_unanalysed
from fieldpact.lineage.query import Query
from fieldpact.lineage.terms import ANY


def field_graph(project: Project, contracts: Contracts, progress: Progress = None) -> FieldGraph:
    side = Side(project)
    parents = {name: side.relations.parents(node) for name, node in project.nodes.items()}
    names = [name for name in parents_first(parents) if project.nodes[name].has_query]
    edges: list[Edge] = []
    unanalysed: list[Unanalysed] = []
    for done, name in enumerate(names, 1):
        node, outcome = project.nodes[name], side.outcome(name)
        if reason := reason_unanalysed(outcome):
            unanalysed.append(Unanalysed(name, reason))
            edges += (Edge(parent, None, name, None, "select") for parent in parents[name])
        elif isinstance(outcome, Query):
            if not outcome.relation.is_open or not node.catalog:
                side.tables[name] = side.derived_table(name, outcome)
            edges += _edges(node, outcome, side)
        if progress:
            progress(done, len(names))
    for consumer in project.consumers:
        for reading in consumer_readings(consumer, contracts, side.rules):
            for column in reading.columns or (None,):
                edges.append(Edge(reading.model, column, consumer.name, None, "select"))
    models = {node.name for node in project.models}
    return FieldGraph(
        sorted(set(edges), key=lambda e: (e[2], e[3] or "", e[0], e[1] or "", e[4])),
        sorted(unanalysed, key=lambda entry: entry.model),
        len(models),
        len(models - {entry.model for entry in unanalysed}),
    )


def _edges(node: Node, query: Query, side: Side) -> Iterator[Edge]:
    fields = dict(query.columns)
    if ANY in fields and node.catalog:  # the catalog says what the `*` turned out to be
        rest = fields.pop(ANY)
        names = (name for name in side.stored_table(node.name).columns if name not in fields)
        fields |= {name: rest.filled(name) for name in names}
    targets = [(None, query.rows), *((name, each.term) for name, each in fields.items())]
    if node.kind == "analysis":
        targets.append((None, query.order))
    for target, term in targets:
        for read, usage in query.reads(term).items():
            yield Edge(read.table, read.column, node.name, target, usage)
