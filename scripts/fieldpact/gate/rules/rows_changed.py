"""A contracted model, or one that it is made from, returns other rows."""

from collections.abc import Iterator

from fieldpact.gate.model import Context, Finding
from fieldpact.gate.redefinitions import reviews

ID = "rows-changed"


def check(context: Context) -> Iterator[Finding]:
    return reviews(ID, context, lambda change: change.kind == ID)
