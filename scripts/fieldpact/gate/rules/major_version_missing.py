"""What a contracted model means changes only with a new major version."""

from collections.abc import Iterator

from fieldpact.gate.model import Context, Finding, Level
from fieldpact.gate.phrases import listed
from fieldpact.gate.versions import Redefinition, describe, redefinitions
from fieldpact.impact.model import Change

ID = "major-version-missing"


def check(context: Context) -> Iterator[Finding]:
    for change, found in redefinitions(context):
        if silent := [each for each in found if not each.announced]:
            yield Finding(
                rule=ID,
                level=Level.BLOCK,
                message=f"{describe(change, silent)}, with no new major version.",
                action=_action(context, change, silent),
                changes=(change,),
            )


def _action(context: Context, change: Change, silent: list[Redefinition]) -> str:
    verb = "Leave out" if change.kind == "added" else "Restore"
    restore = f"{verb} `{change.column or change.model}`"
    if gone := [each.model for each in silent if each.model not in context.head.nodes]:
        return (
            f"{restore}. To retire {listed(gone)}, first end the contract in a change of its own."
        )
    if change.kind in ("meaning-changed", "retyped") and change.column:
        restore += " and add the new logic as a new column, with a minor version"
    if len(silent) == 1:
        bump = f"set the `version` of `{silent[0].model}` to {silent[0].next_major}.0.0"
    else:
        bump = f"raise the major `version` of {listed(each.model for each in silent)}"
    owners = listed(name for each in silent for name in each.base.semantic_owners(each.column))
    return (
        f"{restore}. To keep the change instead: {bump}, and ask {owners or 'its owner'} to review."
    )
