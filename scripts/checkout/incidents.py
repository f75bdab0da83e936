"""The two ways in which `success` changes its meaning, made to a copy of the project."""

from datetime import timedelta
from pathlib import Path

from checkout.data import tool_call_seeds, tool_call_traffic
from fieldpact.errors import UserError

CANDIDATE = Path("models/tool_calls/tool_call_events_candidate.sql")
OLD_SUCCESS = "provider_status = 'OK' and result_usable"
NEW_SUCCESS = "request_valid and dispatch_state in ('queued', 'sent', 'completed')"
PRODUCER_CHANGED_AT = tool_call_traffic.END - timedelta(days=7)


def edit_success_sql(project: Path) -> None:
    sql = (project / CANDIDATE).read_text(encoding="utf-8")
    if OLD_SUCCESS not in sql:
        raise UserError(
            f"{CANDIDATE} no longer holds `{OLD_SUCCESS}`.",
            why="the replay edits that expression.",
            remedy=f"set your edit aside with `git stash push {CANDIDATE}` and run this again.",
        )
    (project / CANDIDATE).write_text(sql.replace(OLD_SUCCESS, NEW_SUCCESS), encoding="utf-8")


def change_producer_logic(project: Path) -> None:
    tool_call_seeds.write(project, new_logic_from=PRODUCER_CHANGED_AT)
