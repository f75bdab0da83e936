"""The producer redefines its flags, dbt sees only data, and the build refuses to publish it."""

from checkout.incidents import PRODUCER_CHANGED_AT, change_producer_logic
from checkout.narration import conclude, heading, say, show
from checkout.project import NodeResult, Project

PUBLISHED_ROWS = "select * from tool_call_events order by event_id"
TABLES = {"tool_call_events_candidate": "held back", "tool_call_events": "what readers see"}


def play(healthy: Project) -> bool:
    heading("The producer makes the same change")
    say(
        "This time there is no pull request to check. The service that logs the calls has "
        f"reported every accepted call as a success since {PRODUCER_CHANGED_AT:%Y-%m-%d}, and "
        "its rows arrive (again in a temporary copy):"
    )
    show("$ dbt build")
    with healthy.copy() as project:
        change_producer_logic(project.root)
        results = project.dbt("build", may_fail_tests=True)
        show("\n".join(_line(result) for result in _worth_showing(results)))
        say("The week since the change, in each table:")
        show("\n".join(_success_rate(project, table) for table in TABLES))
        untouched = project.query(PUBLISHED_ROWS) == healthy.query(PUBLISHED_ROWS)
    return conclude(
        untouched and any(result.status == "fail" for result in results),
        if_stopped="The build fails, and tool_call_events is untouched, row for row: its "
        "readers keep the last good table.",
        if_not="No rule failed." if untouched else "The bad rows were published.",
    )


def _worth_showing(results: list[NodeResult]) -> list[NodeResult]:
    order = ["pass", "warn", "fail", "error", "skipped"]
    shown = [
        result
        for result in results
        if result.status in ("warn", "fail", "error")
        or (result.status == "skipped" and result.kind == "model")
        or (result.status == "pass" and "tool_call_events_candidate" in result.name)
    ]
    return sorted(shown, key=lambda result: (order.index(result.status), result.name))


def _line(result: NodeResult) -> str:
    rows = f" ({result.failures:,} found)" if result.failures else ""
    return f"{result.status.upper():<8}{result.name}{rows}"


def _success_rate(project: Project, table: str) -> str:
    [(rate, timeouts)] = project.query(
        "select avg(success::int), count(*) filter (where success and error_type = 'timeout') "
        f"from {table} where created_at >= '{PRODUCER_CHANGED_AT}'"
    )
    return f"{table:<28}{rate:.0%} success, {timeouts:>3} timeouts among them ({TABLES[table]})"
