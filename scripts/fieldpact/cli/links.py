"""A link that goes into a message or a record, as an argument."""

import re

import click

MAX_LINK_BYTES = 500
_LINK = re.compile(r'https?://[^\s<>|"]+')


def checked_link(context: click.Context, option: click.Parameter, link: str | None) -> str | None:
    if not link:  # as a CI variable is outside a pull request
        return None
    if _LINK.fullmatch(link) and link.isprintable() and len(link.encode()) <= MAX_LINK_BYTES:
        return link
    raise click.BadParameter(
        f'give an https:// address of up to {MAX_LINK_BYTES} bytes, with no space, <, >, | or ".'
    )
