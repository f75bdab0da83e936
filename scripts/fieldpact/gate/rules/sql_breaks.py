"""SQL that would no longer run is blocked, contract or not."""

from collections.abc import Iterator

from fieldpact.gate.model import Context, Finding, Level
from fieldpact.gate.phrases import listed, what_happens

ID = "sql-breaks"


def check(context: Context) -> Iterator[Finding]:
    built = {name for name, node in context.head.nodes.items() if node.kind != "analysis"}
    self_broken = {change.model for change in context.impacts if change.kind == "broken"}
    for change, impacts in context.impacts.items():
        if change.kind == "broken":
            if change.model in built:
                message = _sentence(what_happens(change), change.after)
                action = f"Mend the SQL of `{change.model}`."
                yield Finding(ID, Level.BLOCK, message, action, (change,))
            continue
        broken = [
            impact
            for impact in impacts
            if (impact.effect, impact.confidence) == ("breaks", "high")
            and impact.model in built
            and impact.model != change.model
            and impact.model not in self_broken
        ]
        if broken:
            models = listed(impact.model for impact in broken)
            message = f"{what_happens(change)}, so {models} would no longer run"
            action = f"Update {models} in this same change, or undo the edit to `{change.model}`."
            yield Finding(ID, Level.BLOCK, _sentence(message, broken[0].reason), action, (change,))


def _sentence(claim: str, reason: str | None) -> str:
    return f"{claim}: {reason.rstrip('.')}." if reason else f"{claim}."
