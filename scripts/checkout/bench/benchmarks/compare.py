"""`compare` on two tables of 10 million rows, beside hand-written SQL for the same figures."""

import json
import subprocess
import sys
from collections.abc import Iterator

import duckdb

from checkout.bench.benchmarks.rules import RUN_QUERY
from checkout.bench.dbt_projects import DATABASE, MEMORY, dbt, meta, write_project
from checkout.bench.race import Race, Runner, fieldpact, run
from checkout.bench.setting import Setting
from fieldpact.errors import UserError

ROWS = 10_000_000
SIDES = {
    "base": "id, draw < 82 as success, day as dt, amount",
    "head": "id, draw < 96 as success, day || ' 12:00:00' as dt, amount * 2 as amount",
}
FIGURES = """
select count(*), count(success), count_if(success), count(dt), count(distinct dt),
    min(length(dt)), max(length(dt)),
    count(amount), count(distinct amount), min(amount), max(amount), sum(amount),
    count(distinct id),
    (
        select list((shape, n)) from (
            select regexp_replace(regexp_replace(dt, '[0-8]', '9', 'g'), '[a-zA-Z]+', 'a', 'g')
                as shape, sum(n) as n
            from (select dt, count(*) as n from {side}.events group by dt) group by shape
        )
    )
from {side}.events
"""
BY_KEY = """
select count_if(head.id is null), count_if(base.id is null), count_if(base.id = head.id),
    count_if(base.success is distinct from head.success),
    count_if(base.dt is distinct from head.dt),
    count_if(base.amount is distinct from head.amount)
from base.events as base full join head.events as head on base.id = head.id
"""


def races(setting: Setting) -> Iterator[Race]:
    rows = setting.rows or ROWS
    by_hand = ";".join([*(FIGURES.format(side=side) for side in SIDES), BY_KEY])
    macro = "{% macro by_hand() %}{% call statement() %}" + by_hand + "{% endcall %}{% endmacro %}"
    files = {
        "models/events.yml": json.dumps({"models": [{"name": "events", **meta(key="id")}]}),
        "macros/by_hand.sql": macro,
        "macros/schemas.sql": "{% macro generate_schema_name(name, node) %}"
        "{{ var('side', 'head') }}{% endmacro %}",
        "by_hand.sql": by_hand,
    }
    folder = write_project(setting.scratch / "compare", files, with_package=False)
    with duckdb.connect(folder / DATABASE, config={"memory_limit": MEMORY}) as database:
        database.execute(
            "create view raw as select range as id, hash(range) % 100 as draw, "
            "(date '2024-01-01' + (range % 365)::int)::text as day, "
            f"(hash(range, 1) % 100000)::int as amount from range({rows})"
        )
        for side, columns in SIDES.items():
            database.execute(f"create schema {side}")
            database.execute(f"create table {side}.events as select {columns} from raw")
    for side, columns in SIDES.items():
        (folder / "models/events.sql").write_text(f"select {columns} from main.raw")
        options = ("--vars", f"side: {side}", "--target-path", str(folder / side))
        run(Race("", [dbt("dbt compile", folder, "compile", *options)]), rounds=1)
    sides = (folder / side for side in SIDES)
    alone = [sys.executable, "-c", RUN_QUERY, str(folder / DATABASE), str(folder / "by_hand.sql")]
    runners = [
        fieldpact("compare", *sides, "--project-dir", folder, exit_codes=(1,)),
        dbt("hand-written, through dbt", folder, "run-operation", "by_hand"),
        Runner("hand-written, with no dbt", alone),
    ]
    # Exit 1 is also that of a crash, and a quick failure is no quick answer.
    done = subprocess.run(runners[0].command, capture_output=True, encoding="utf-8", check=False)
    if f"differs in {rows:,} of {rows:,} paired rows" not in done.stdout:
        raise UserError("compare did not find the difference.", why=done.stderr[-1000:])
    yield Race(f"compare, 3 columns of {rows:,} rows", runners)
