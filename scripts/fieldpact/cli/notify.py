"""`fieldpact notify`"""

import click

from fieldpact.cli.change import ChangeArguments, change_arguments


@click.command(short_help="Tell the owners who are hit, in chat.")
@change_arguments
def notify(change: ChangeArguments) -> None:
    raise NotImplementedError
