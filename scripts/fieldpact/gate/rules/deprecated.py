"""A deprecation passes, and its readers are told. One that leaves them no time needs its owner."""

from collections.abc import Iterator

from fieldpact.gate.model import Context, Finding, Level
from fieldpact.gate.phrases import listed, read_instead, what_happens
from fieldpact.gate.seats import ask, consumer_seats, owner_seat

ID = "deprecated"


def check(context: Context) -> Iterator[Finding]:
    for change in context.changes_of_kind("deprecated"):
        notice = context.head_contracts.datasets[change.model].deprecation(change.column)
        was = context.base_contracts.datasets.get(change.model)
        hits = context.comparison.to_tell.get(change, [])
        last_day = notice and notice.remove_after
        seats = consumer_seats(hits, even_unsure=True)
        if was and last_day and last_day <= context.today:
            seats = (owner_seat(change.model, change.column, was), *consumer_seats(hits))
            message = f"{what_happens(change)}, but {last_day} leaves its readers no time to move."
            action = ask(seats, "sign, or set a later `remove_after`")
            yield Finding(ID, Level.REVIEW, message, action, (change,), seats)
            continue
        message = what_happens(change) + (f", and may go after {last_day}." if last_day else ".")
        readers = listed(hit.name for hit in hits)
        action = f"Tell the owners of {readers}: {read_instead(notice)}." if hits else ""
        action = action or f"No consumer depends on `{change.column}`, so nobody need be told."
        yield Finding(ID, Level.INFO, message, action, (change,), seats)
