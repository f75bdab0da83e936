"""Where to go from here."""

import shlex

from checkout.environment import BIN
from checkout.narration import heading, say, show
from checkout.project import Project


def play(project: Project) -> None:
    heading("Look around")
    say(
        "The contract is in models/tool_calls/tool_call_events.yml. To browse the models, "
        "their meanings and their consumers in dbt docs:"
    )
    programs = BIN.relative_to(project.root)
    commands = (
        programs / each for each in ("dbt docs generate", "fieldpact docs", "dbt docs serve")
    )
    show("\n".join([f"cd {shlex.quote(str(project.root))}", *map(str, commands)]))
