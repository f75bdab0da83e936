"""A contracted column's values are widened, narrowed or redefined."""

from collections.abc import Iterator

from fieldpact.gate.model import Context, Finding
from fieldpact.gate.redefinitions import reviews

ID = "meaning-changed"


def check(context: Context) -> Iterator[Finding]:
    return reviews(ID, context, lambda change: change.kind not in ("retyped", "rows-changed"))
