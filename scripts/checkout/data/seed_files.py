"""Rows into the CSV files that dbt loads."""

import csv
from pathlib import Path

Row = dict[str, object]


def write_seeds(folder: Path, tables: dict[str, list[Row]]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, rows in tables.items():
        with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(rows[0])
            writer.writerows([_cell(value) for value in row.values()] for row in rows)


def _cell(value: object) -> object:
    return ("t" if value else "f") if isinstance(value, bool) else value
