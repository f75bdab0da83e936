"""The pipeline on an ordinary day."""

from checkout.incidents import OLD_SUCCESS
from checkout.narration import heading, say, show
from checkout.project import Project


def play(project: Project) -> None:
    heading("An ordinary day")
    say(
        "An AI product calls outside tools and logs each attempt. A dashboard, an alert, a "
        "training job and an evaluation set all trust one column, tool_call_events.success:"
    )
    show(OLD_SUCCESS)
    say("Its contract gives a counter-example: a call that timed out is never a success.")
    show("$ dbt build")
    results = project.dbt("build")
    models = sum(result.kind == "model" for result in results)
    passed = sum(result.status == "pass" for result in results)
    [(calls, days, rate)] = project.query(
        "select count(*), count(distinct created_at::date), avg(success::int) from tool_call_events"
    )
    say(
        f"{models} models are built and {passed} tests pass. Of {calls:,} made-up calls in "
        f"{days} days, {rate:.0%} succeeded."
    )
