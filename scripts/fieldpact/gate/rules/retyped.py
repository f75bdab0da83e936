"""A contracted column, or one that it is made from, gets another type."""

from collections.abc import Iterator

from fieldpact.gate.model import Context, Finding
from fieldpact.gate.redefinitions import reviews

ID = "retyped"


def check(context: Context) -> Iterator[Finding]:
    return reviews(ID, context, lambda change: change.kind == ID)
