"""The DuckDB that reads and checks a delivery."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import duckdb

from fieldpact.errors import UserError

MEMORY_LIMIT = "1200MB"  # past it, DuckDB spills to the scratch folder


@contextmanager
def open_database(scratch: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    config: dict[str, str | bool | int | float | list[str]] = {
        "autoinstall_known_extensions": False,
        "memory_limit": MEMORY_LIMIT,
        "temp_directory": str(scratch / "spill"),
    }
    with closing(duckdb.connect(config=config)) as database:
        database.execute("set enable_progress_bar = false; set TimeZone = 'UTC'")
        try:
            yield database
        except duckdb.OutOfMemoryException as error:
            raise UserError(
                "there was too little memory or disk to check the delivery.",
                why=str(error).splitlines()[0],
                remedy="free some space, or have it sent as several batches.",
            ) from None
