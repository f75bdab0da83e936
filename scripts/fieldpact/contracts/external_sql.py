"""The folders of SQL outside dbt that fieldpact.yml names, and the scripts in them."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from fieldpact.contracts.schema import Criticality
from fieldpact.contracts.section import Names, Section, Text
from fieldpact.errors import UserError

SUFFIXES = (".sql", ".hql", ".hive", ".q", ".ddl", ".prc", ".psql", ".pgsql", ".tsql")
MAX_BYTES = 4_000_000
MAX_SCRIPTS = 50_000


class ExternalSql(Section):
    path: Text
    dialect: Text | None = None  # by default, that of the dbt project
    owner: Text | None = None
    criticality: Criticality | None = None
    approvers: Names | None = None
    encoding: Text = "utf-8"

    @property
    def place(self) -> str:
        return Path(os.path.normpath(self.path.replace("\\", "/"))).as_posix()


@dataclass(frozen=True, slots=True)
class Script:
    name: str  # its path from fieldpact.yml
    text: str
    entry: ExternalSql


def read_scripts(entry: ExternalSql, root: Path) -> Iterator[Script]:
    top = root / entry.place
    for count, path in enumerate([top] if top.is_file() else _files(top)):
        if count == MAX_SCRIPTS:
            raise UserError(
                f"{top} holds over {MAX_SCRIPTS:,} scripts.", remedy="name a narrower `path`."
            )
        name = (Path(entry.place) / path.relative_to(top)).as_posix()
        yield Script(name, _text(path, entry.encoding), entry)


def _files(top: Path) -> Iterator[Path]:
    seen = set()
    for folder, folders, files in os.walk(top, followlinks=True):
        is_new = os.path.realpath(folder) not in seen
        seen.add(os.path.realpath(folder))
        folders[:] = sorted(name for name in folders if is_new and not name.startswith("."))
        for name in sorted(files) if is_new else ():
            if name.lower().endswith(SUFFIXES) and not name.startswith("."):
                yield Path(folder, name)


def _text(path: Path, encoding: str) -> str:
    advice = "save it as UTF-8, or set `encoding` on its entry of `external_sql`."
    try:
        if path.stat().st_size > MAX_BYTES or not path.is_file():
            raise UserError(
                f"{path} is no file of at most {MAX_BYTES:,} bytes.",
                remedy="split it, or move it out of the folders in `external_sql`.",
            )
        text = path.read_text(encoding)
    except OSError as error:
        raise UserError(
            f"{path} cannot be read.", why=f"{error.strerror}.", remedy="check the file."
        ) from None
    except (UnicodeError, LookupError) as error:
        raise UserError(f"{path} is not {encoding} text.", why=f"{error}.", remedy=advice) from None
    if "\0" in text:
        raise UserError(f"{path} is not {encoding} text.", why="It has NUL bytes.", remedy=advice)
    if "\x1b[" in text:
        line = text.count("\n", 0, text.index("\x1b[")) + 1
        raise UserError(
            f"{path} has a terminal's colour code on line {line}.",
            why="it would be read as part of a name.",
            remedy="remove the codes, or save the script again without them.",
        )
    return text.replace("\ufeff", "").rstrip("\x1a")
