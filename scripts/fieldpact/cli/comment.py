"""`fieldpact comment`"""

import click

from fieldpact.cli.change import ChangeArguments, change_arguments


@click.command(short_help="Post the report on a pull request, and collect sign-offs.")
@change_arguments
def comment(change: ChangeArguments) -> None:
    raise NotImplementedError
