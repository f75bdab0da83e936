"""JSON that another command wrote, from a file or a request, into its typed form."""

import json
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from fieldpact.errors import UserError

MAX_BYTES = 512 * 1024**2
Shape = TypeVar("Shape")


def read_bytes(path: Path, remedy: str) -> bytes:
    try:
        with path.open("rb") as file:
            content = b"" if path.stat().st_size > MAX_BYTES else file.read(MAX_BYTES + 1)
        if max(path.stat().st_size, len(content)) <= MAX_BYTES:
            return content
    except OSError as error:
        why = f"{error.strerror}."
        raise UserError(f"{path} cannot be read.", why=why, remedy=remedy) from None
    raise UserError(f"{path} is over {MAX_BYTES // 1024**2} MiB.", remedy=remedy)


def parsed(content: bytes, origin: str, remedy: str) -> Any:
    if not content.strip():
        raise UserError(f"{origin} is empty.", remedy=remedy)
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        raise UserError(f"{origin} is not valid JSON.", why=f"{error}.", remedy=remedy) from None


def shaped(document: Any, shape: type[Shape], fault: str, remedy: str) -> Shape:
    try:
        return msgspec.convert(document, shape)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise UserError(fault, why=f"{error}.", remedy=remedy) from None
