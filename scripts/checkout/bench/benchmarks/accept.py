"""Accepting a CSV of 10 million rows, beside a plain DuckDB copy of it to Parquet."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import duckdb

from checkout.bench.dbt_projects import dbt, meta, write_project
from checkout.bench.race import Race, Runner, run
from checkout.bench.setting import Setting
from fieldpact.intake.sql import literal

ROWS = 10_000_000
DAY = "2026-03-24"
PLAIN_COPY = "import duckdb, sys; duckdb.read_csv(sys.argv[1]).write_parquet(sys.argv[2])"
# Every run needs empty zones: a batch that is already there would not be read again.
IN_NEW_ZONES = """
import sys, tempfile
from fieldpact.cli.main import main
with tempfile.TemporaryDirectory(dir=sys.argv.pop()) as zones:
    sys.argv += ["--zones", zones]
    main()
"""


def races(setting: Setting) -> Iterator[Race]:
    rows = setting.rows or ROWS
    sources = {"sources": [{"name": "pos", "tables": [_contract()]}]}
    files = {"models/sources.yml": json.dumps(sources)}
    folder = write_project(setting.scratch / "accept", files, with_package=False)
    run(Race("", [dbt("dbt parse", folder, "parse")]), rounds=1)
    sales = folder / "sales.csv"
    total = _write_sales(sales, rows)
    arguments: list[str | Path] = [
        *("accept", "pos.sales", sales, "--artifacts", folder / "target"),
        *("--data-date", DAY, "--total", f"amount={total}"),
    ]
    runners = [
        Runner("fieldpact", [sys.executable, "-c", IN_NEW_ZONES, *arguments, folder]),
        Runner("plain copy", [sys.executable, "-c", PLAIN_COPY, sales, folder / "plain.parquet"]),
    ]
    yield Race(f"accept, {rows:,} rows in {sales.stat().st_size / 10**6:,.0f} MB of CSV", runners)


def _write_sales(path: Path, rows: int) -> str:
    """Returns the sum of `amount`."""
    query = f"""
        select 'A' || lpad(range::varchar, 11, '0') as order_id,
            lpad((hash(range, 1) % 2000)::varchar, 6, '0') as store_id,
            timestamp '{DAY}' + to_seconds((hash(range, 2) % 86400)::int) as sold_at,
            ['DONE', 'DONE', 'DONE', 'REFUNDED'][(hash(range, 3) % 4)::int + 1] as status,
            (hash(range, 4) % 9 + 1)::int as items,
            (hash(range, 5) % 50000)::int * 0.01 as amount,
            (hash(range, 6) % 500)::int * 0.01 as service_fee,
            amount + service_fee as paid
        from range({rows})
    """
    with duckdb.connect() as database:
        database.execute(f"copy ({query}) to {literal(path)}")
        return str(database.execute(f"select sum(amount) from ({query})").fetchall()[0][0])


def _contract() -> dict[str, Any]:
    money = "numeric(12,2)"
    columns = [
        {"name": "order_id", "data_type": "text"},
        {"name": "store_id", "data_type": "text", **meta(required=True, pattern="^[0-9]{6}$")},
        {"name": "sold_at", "data_type": "timestamp"},
        {"name": "status", "data_type": "text", **meta(allowed_values=["DONE", "REFUNDED"])},
        {"name": "items", "data_type": "integer"},
        {"name": "amount", "data_type": money, **meta(required=True)},
        {"name": "service_fee", "data_type": money},
        {"name": "paid", "data_type": money},
    ]
    terms = meta(
        key="order_id",
        time_field="sold_at",
        rules=[{"then": "paid = amount + service_fee"}],
        delivery={"control_totals": {"amount": "sum(amount)"}},
    )
    return {"name": "sales", "columns": columns, **terms}
