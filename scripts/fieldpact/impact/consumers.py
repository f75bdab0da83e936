"""The consumers that changes reach."""

from collections.abc import Iterator

from fieldpact.artifacts.project import Consumer, Project, loosely
from fieldpact.contracts.model import Contracts
from fieldpact.contracts.schema import ConsumerContract, as_list
from fieldpact.errors import did_you_mean
from fieldpact.impact.model import CONFIDENCES, ConsumerHit, Impact, label
from fieldpact.impact.readings import Reading, consumer_readings
from fieldpact.impact.spread import Hits
from fieldpact.impact.walk import Walk
from fieldpact.lineage.terms import ANY
from fieldpact.usage import heaviest


def reached_consumers(versions: list[tuple[Project, Contracts]], walk: Walk) -> list[ConsumerHit]:
    """A consumer reads what any version says it does; the first to have it names its owners."""
    hits = walk.hits
    declared: dict[str, tuple[Consumer, ConsumerContract]] = {}
    reaching: dict[str, list[tuple[str, Impact]]] = {}
    for project, contracts in versions:
        for consumer in project.consumers:
            terms = contracts.consumers.get(consumer.name) or ConsumerContract()
            declared.setdefault(consumer.name, (consumer, terms))
            if any(model in hits for model in (*consumer.parents, *terms.fields, terms.query)):
                for reading in consumer_readings(consumer, contracts, walk.head.rules):
                    if terms.fields.get(reading.model) and reading.model in hits:
                        reading = _checked(consumer.name, reading, walk)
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
            heaviest(
                impact.usage
                for _, impact in reaching[name]
                if impact.model in _queries(consumer, terms)
            ),
            next(iter(_queries(consumer, terms)), None),
        )
        for name, (consumer, terms) in sorted(declared.items())
        if reaching.get(name)
    ]


def _queries(consumer: Consumer, terms: ConsumerContract) -> tuple[str, ...]:
    """The nodes that hold its own SQL."""
    return (terms.query,) if terms.query else consumer.parents if consumer.kind == "script" else ()


def _checked(consumer: str, reading: Reading, walk: Walk) -> Reading:
    """A mistyped field must not hide a consumer, so it stands for every column."""
    sides = (side for side in (walk.base, walk.head) if reading.model in side.nodes)
    known = {loosely(name) for side in sides for name in side.table(reading.model).columns}
    unknown = [name for name in reading.columns or () if loosely(name) not in known]
    if not unknown or ANY in known:
        return reading
    walk.notes.append(
        f"`{consumer}` names the field `{reading.model}.{unknown[0]}`, which does not exist, so it "
        f"counts as reading every column. {did_you_mean(unknown[0], known)}".strip()
    )
    return reading._replace(columns=None)


def _reaching(reading: Reading, hits: Hits) -> Iterator[tuple[str, Impact]]:
    wanted = None if reading.columns is None else set(map(loosely, reading.columns))
    for column, by_change in hits.get(reading.model, {}).items():
        if wanted is None or column in (None, ANY) or loosely(column) in wanted:
            for impact in by_change.values():
                read = impact.via if reading.is_query and impact.via else impact
                yield label(read.model, read.column), impact
