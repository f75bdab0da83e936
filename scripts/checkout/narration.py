"""How the demo speaks."""

import textwrap

from rich.console import Console

WIDTH = 88
_console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)


def heading(text: str) -> None:
    _console.print(f"{text}\n{'=' * len(text)}\n", style="bold")


def say(text: str, style: str | None = None) -> None:
    _console.print(textwrap.fill(text, WIDTH) + "\n", style=style)


def show(text: str) -> None:
    _console.print(textwrap.indent(text.rstrip(), "    ") + "\n", style="cyan")


def conclude(stopped: bool, *, if_stopped: str, if_not: str) -> bool:
    if stopped:
        say(f"Stopped. {if_stopped}", "bold green")
    else:
        say(f"NOT STOPPED. {if_not}", "bold red")
    return stopped
