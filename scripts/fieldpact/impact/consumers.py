"""The consumers that changes reach."""

from collections.abc import Iterator

from fieldpact.artifacts.project import Consumer, Project
from fieldpact.contracts.model import Contracts
from fieldpact.contracts.schema import ConsumerContract, as_list
from fieldpact.impact.model import CONFIDENCES, ConsumerHit, Impact, label
from fieldpact.impact.readings import Reading, consumer_readings
from fieldpact.impact.spread import Hits
from fieldpact.lineage.dialects import Rules
from fieldpact.lineage.terms import ANY


def reached_consumers(
    versions: list[tuple[Project, Contracts]], hits: Hits, rules: Rules
) -> list[ConsumerHit]:
    """A consumer reads what any version says it does; the first to have it names its owners."""
    declared: dict[str, tuple[Consumer, ConsumerContract]] = {}
    reaching: dict[str, list[tuple[str, Impact]]] = {}
    for project, contracts in versions:
        for consumer in project.consumers:
            terms = contracts.consumers.get(consumer.name) or ConsumerContract()
            declared.setdefault(consumer.name, (consumer, terms))
            if any(model in hits for model in (*consumer.parents, *terms.fields, terms.query)):
                for reading in consumer_readings(consumer, contracts, rules):
                    reaching.setdefault(consumer.name, []).extend(_reaching(reading, hits))
    return [
        ConsumerHit(
            name,
            consumer.kind,
            consumer.owner,
            terms.criticality,
            as_list(terms.approvers),
            sorted({field for field, _ in reaching[name]}),
            list(dict.fromkeys(impact.change for _, impact in reaching[name])),
            max((impact.confidence for _, impact in reaching[name]), key=CONFIDENCES.index),
        )
        for name, (consumer, terms) in sorted(declared.items())
        if reaching.get(name)
    ]


def _reaching(reading: Reading, hits: Hits) -> Iterator[tuple[str, Impact]]:
    # YAML often spells a quoted column without its quotes.
    wanted = None if reading.columns is None else {n.lower().strip('"') for n in reading.columns}
    for column, by_change in hits.get(reading.model, {}).items():
        if wanted is None or column in (None, ANY) or str(column).lower().strip('"') in wanted:
            for impact in by_change.values():
                read = impact.via if reading.is_query and impact.via else impact
                yield label(read.model, read.column), impact
