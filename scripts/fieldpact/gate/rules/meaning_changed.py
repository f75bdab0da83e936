"""A new major version announces a change of meaning; people still have to agree to it."""

from collections.abc import Iterator

from fieldpact.gate.model import Context, Finding, Level
from fieldpact.gate.phrases import listed
from fieldpact.gate.versions import describe, redefinitions

ID = "meaning-changed"


def check(context: Context) -> Iterator[Finding]:
    reaching_consumers = {c for hit in context.comparison.consumers for c in hit.changes}
    for change, found in redefinitions(context):
        if all(each.announced for each in found):
            owners = listed(n for each in found for n in each.base.semantic_owners(each.column))
            people = owners or f"the owner of {listed(each.model for each in found)}"
            if change in reaching_consumers:
                people += ", and the owner of each consumer reached,"
            yield Finding(
                rule=ID,
                level=Level.REVIEW,
                message=f"{describe(change, found)}, under a new major version.",
                action=f"Ask {people} to review the change.",
                changes=(change,),
            )
