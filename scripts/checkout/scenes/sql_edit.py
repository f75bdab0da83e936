"""`success` is redefined in a model's SQL, and the pull request is blocked."""

from checkout.incidents import NEW_SUCCESS, edit_success_sql
from checkout.narration import conclude, heading, say, show
from checkout.project import Project
from fieldpact.errors import UserError


def play(healthy: Project) -> bool:
    heading("A pull request changes what success means")
    [(rate,)] = healthy.query(f"select avg(({NEW_SUCCESS})::int) from tool_call_events")
    say(
        "Too many calls show red in the UI, so someone edits one line of SQL (here, in a "
        "temporary copy). The column keeps its name and its type, and the success rate would "
        f"rise to {rate:.0%} without one more call having worked. CI compares the two manifests:"
    )
    show("$ dbt compile\n$ fieldpact diff base head --format markdown")
    healthy.dbt("compile")  # `dbt build` compiles no analysis
    with healthy.copy() as branch:
        edit_success_sql(branch.root)
        branch.dbt("compile")
        base = str(healthy.root / "target/manifest.json")
        diff = branch.run("fieldpact", "diff", base, "target", "--format", "markdown")
    # A Python that cannot even start the command exits 1 too, but writes no comment.
    if diff.returncode not in (0, 1) or not diff.stdout:
        raise UserError("`fieldpact diff` could not run.", why=diff.stderr)
    say("This is the comment for the pull request:")
    show(diff.stdout)
    return conclude(
        # Exit 1 alone could be a request to review SQL that was never understood.
        diff.returncode == 1 and diff.stdout.startswith("**Blocked"),
        if_stopped="The check fails before any data has moved.",
        if_not="The check did not block this edit.",
    )
