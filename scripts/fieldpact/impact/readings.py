"""What a consumer reads."""

from typing import NamedTuple

from fieldpact.artifacts.project import Consumer
from fieldpact.contracts.model import Contracts
from fieldpact.contracts.schema import ConsumerContract
from fieldpact.lineage.dialects import Rules
from fieldpact.lineage.parse import Unsupported
from fieldpact.lineage.query import column_names


class Reading(NamedTuple):
    model: str
    columns: tuple[str, ...] | None  # None: all of them
    is_query: bool = False  # the model is the consumer's own SQL


def consumer_readings(consumer: Consumer, contracts: Contracts, rules: Rules) -> list[Reading]:
    if consumer.kind == "script":
        return [Reading(name, None, is_query=True) for name in consumer.parents]
    terms = contracts.consumers.get(consumer.name) or ConsumerContract()
    readings = [Reading(terms.query, None, is_query=True)] if terms.query else []
    for model in dict.fromkeys((*consumer.parents, *terms.fields)):
        if terms.fields.get(model):
            names = (rules.fold(name.strip('"`'), name[:1] in '"`') for name in terms.fields[model])
            readings.append(Reading(model, tuple(names)))
        elif model in consumer.expressions:
            readings.append(Reading(model, _named_in(consumer.expressions[model], rules)))
        elif not terms.query:
            readings.append(Reading(model, None))
    return readings


def _named_in(expressions: tuple[str, ...], rules: Rules) -> tuple[str, ...] | None:
    try:
        return tuple(sorted({name for sql in expressions for name in column_names(sql, rules)}))
    except Unsupported:
        return None
