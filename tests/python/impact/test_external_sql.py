"""Scripts outside dbt join the graph of a dbt project."""

import json
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner

import projects
from dbt_runs import write_files
from fieldpact.cli.main import main

ORDERS = "select 1 as id, 2 as amount, 'new' as status, 'x' as note, '2030-01-01' as dt"
EDITED = ORDERS.replace("2 as amount", "200 as amount")
CONFIG = (
    "external_sql: [{{path: jobs, dialect: {}, owner: ledger}}]\naliases: {{dw.orders_v: orders}}"
)
HIVE = """
set hive.exec.dynamic.partition=true; -- it's nightly; see the runbook
use dw;
create table if not exists daily (state string, total double) partitioned by (day string);
create temporary table t as select status, amount, note from orders_v where dt = '${biz_date}';
insert overwrite table daily partition (day = ${biz_date}) select status, sum(amount) from t
group by status;
"""
CASES = yaml.safe_load(Path(__file__).with_name("cases_scripts.yml").read_text("utf-8"))
JOBS = {
    "jobs/load.hql": HIVE,
    "jobs/totals.sql": "select total from dw.daily where day = {{ params.ds }}",
    "jobs/states.sql": "select state from dw.daily",
}


def folder(path, scripts, dialect="hive", orders=ORDERS, config=None, models=(), **parts):
    projects.write(path, projects.manifest({"orders": orders, **dict(models)}, **parts))
    text = CONFIG.format(dialect) if config is None else config
    write_files(path, {"fieldpact.yml": text, **scripts})
    return path


def run(*arguments):
    return CliRunner().invoke(main, [*map(str, arguments), "--format", "json"])


def report(*arguments):
    result = run(*arguments)
    assert result.stdout, (result.stderr, result.exception)
    return json.loads(result.stdout)


def reached(found):
    return {each["name"] for each in found["consumers"]}


def hit(found):
    return {".".join(filter(None, (i["model"], i["column"]))) for i in found["impacts"]}


def test_a_change_crosses_a_hive_script_to_the_one_report_that_reads_it(tmp_path):
    base, head = folder(tmp_path / "a", JOBS), folder(tmp_path / "b", JOBS, orders=EDITED)
    found = report("diff", base, head)
    assert hit(found) == {"dw.daily.total", "jobs/totals.sql.total"}
    assert {(c["name"], c["owner"]) for c in found["consumers"]} == {
        ("jobs/load.hql", "ledger"),
        ("jobs/totals.sql", "ledger"),
    }
    assert {each["confidence"] for each in found["impacts"]} == {"high"}
    assert reached(report("impact", "orders.note", "--artifacts", base)) == set()
    assert report("diff", base, folder(tmp_path / "c", JOBS))["changes"] == []


@pytest.mark.parametrize("case", CASES["followed"])
def test_statements_are_followed_to_the_column(case, tmp_path):
    dialect, sql, expected = CASES["followed"][case].values()
    path = folder(tmp_path, {"jobs/a.sql": sql}, dialect)
    found = report("impact", "orders.amount", "--artifacts", path)
    assert (hit(found), found["unanalysed"]) == (set(expected), [])
    assert report("lineage", path)["unanalysed"] == []


@pytest.mark.parametrize("case", CASES["by_table"])
def test_what_cannot_be_followed_counts_by_table(case, tmp_path):
    dialect, sql = CASES["by_table"][case].values()
    path = folder(tmp_path, {"jobs/a.sql": sql, "jobs/b.sql": "select a from dw.t"}, dialect)
    found = report("impact", "orders.note", "--artifacts", path)
    assert reached(found) == {"jobs/a.sql", "jobs/b.sql"}
    assert {each["confidence"] for each in found["impacts"]} == {"low"}
    assert [each["model"] for each in found["unanalysed"]] == ["dw.t"]


@pytest.mark.parametrize("sql", ["select a from ${table}", "execute immediate statement"])
def test_a_script_that_may_read_anything_is_always_mentioned(sql, tmp_path):
    path = folder(tmp_path, {"jobs/a.sql": sql}, "snowflake")
    found = report("impact", "orders.note", "--artifacts", path)
    assert [each["model"] for each in found["unanalysed"]] == ["jobs/a.sql"]


def test_temporary_tables_of_one_name_do_not_mix(tmp_path):
    sql = "create temporary table t as select {} as v from orders; select v from t"
    path = folder(tmp_path, {"jobs/a.sql": sql.format("amount"), "jobs/b.sql": sql.format("id")})
    assert reached(report("impact", "orders.amount", "--artifacts", path)) == {"jobs/a.sql"}


def test_a_script_that_fills_a_source_carries_a_change_back_into_dbt(tmp_path):
    scripts = {"jobs/a.sql": "insert into raw.t (a, b) select amount, id from orders"}
    models = {"late": "select a, b from {{ source('raw', 't') }}"}
    path = folder(tmp_path, scripts, models=models, sources=["raw.t"])
    found = hit(report("impact", "orders.amount", "--artifacts", path))
    assert {name for name in found if name.startswith("late")} == {"late.a"}


def test_an_edit_to_a_script_is_a_change_and_a_refactor_is_not(tmp_path):
    base = folder(tmp_path / "a", JOBS)
    edited = JOBS | {"jobs/load.hql": HIVE.replace("sum(", "max(")}
    found = report("diff", base, folder(tmp_path / "b", edited))
    assert [(c["model"], c["column"]) for c in found["changes"]] == [("dw.daily", "total")]
    assert "jobs/totals.sql" in reached(found)
    renamed = HIVE.replace("table t ", "table s ").replace("from t", "from s").upper()
    moved = {name.replace("jobs", "jobs/new"): sql for name, sql in JOBS.items()}
    for name, scripts in (
        ("c", JOBS | {"jobs/load.hql": renamed.replace("BIZ_DATE", "biz_date")}),
        ("d", moved),
    ):
        assert report("diff", base, folder(tmp_path / name, scripts))["changes"] == []


def test_dropping_the_configuration_hides_no_script(tmp_path):
    head = folder(tmp_path / "b", JOBS, orders=EDITED, config="{}")
    found = report("diff", folder(tmp_path / "a", JOBS), head)
    assert (reached(found), found["verdict"]) == ({"jobs/load.hql", "jobs/totals.sql"}, "review")


def test_deleting_a_script_waits_for_its_owner_and_reaches_its_readers(tmp_path):
    rest = {name: sql for name, sql in JOBS.items() if name != "jobs/load.hql"}
    found = report("diff", folder(tmp_path / "a", JOBS), folder(tmp_path / "b", rest))
    assert (found["verdict"], reached(found)) == ("review", set(JOBS))
    assert [each["names"] for each in found["signoffs"]] == [["ledger"]]


def test_dropping_a_column_that_only_a_temporary_table_reads_is_blocked(tmp_path):
    head = folder(tmp_path / "b", JOBS, orders=ORDERS.replace("'x' as note, ", ""))
    assert report("diff", folder(tmp_path / "a", JOBS), head)["verdict"] == "block"


def test_a_namesake_in_another_schema_is_not_joined_but_pointed_out(tmp_path):
    path = folder(tmp_path, {"jobs/a.sql": "select amount from ods.orders"})
    result = run("impact", "orders.amount", "--artifacts", path)
    assert reached(json.loads(result.stdout)) == set()
    assert "`ods.orders: orders`" in result.stderr


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("external_sql: [{path: job}]", "holds no script"),
        ("external_sql: [{path: jobs, dialect: hiv}]", "Did you mean `hive`"),
        ("external_sql: [{path: jobs, encoding: utf-32}]", "is not utf-32 text"),
        ("external_sql: [{path: jobs}]\naliases: {a.b: order}", "Did you mean `orders`"),
    ],
)
def test_mistakes_in_the_configuration_are_named(config, message, tmp_path):
    result = run("lineage", folder(tmp_path, JOBS, config=config))
    assert result.exit_code == 2
    assert message in result.stderr


def test_a_script_copied_from_a_terminal_is_refused(tmp_path):
    script = "select amount\nfrom \x1b[32morders\x1b[0m"
    result = run("lineage", folder(tmp_path, {"jobs/a.sql": script}))
    assert result.exit_code == 2
    assert "colour code on line 2" in result.stderr


@pytest.mark.parametrize(("entry", "other"), [("a", "b"), ("b", "a")])
def test_a_change_goes_round_scripts_that_feed_each_other(entry, other, tmp_path):
    scripts = {
        f"jobs/{entry}.sql": f"insert into dw.{entry} (x, y) select o.amount, t.x "
        f"from orders o, dw.{other} t",
        f"jobs/{other}.sql": f"insert into dw.{other} (x) select x from dw.{entry}",
    }
    found = report("impact", "orders.amount", "--artifacts", folder(tmp_path, scripts))
    assert hit(found) == {f"dw.{entry}.x", f"dw.{other}.x", f"dw.{entry}.y"}


def test_spaces_pasted_from_a_web_page_read_as_spaces(tmp_path):
    pasted = JOBS | {"jobs/load.hql": HIVE.replace(" ", "\xa0")}
    clean = report("lineage", folder(tmp_path / "a", JOBS))
    assert report("lineage", folder(tmp_path / "b", pasted)) == clean
