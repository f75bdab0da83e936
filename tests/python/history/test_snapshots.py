import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from fieldpact.cli.main import main
from projects import manifest, meta, write

MODELS = {
    "orders": "select id, amount, note from {{ source('shop', 'raw') }}",
    "wide": "select * from {{ ref('orders') }}",
    "revenue": "select sum(amount) as total from {{ ref('orders') }}",
    "ids": "select id from {{ ref('orders') }}",
}
COLUMNS = {"id": "INTEGER", "amount": "INTEGER", "note": "VARCHAR"}
TABLES = {
    **dict.fromkeys(("shop.raw", "orders", "wide"), COLUMNS),
    "revenue": {"total": "HUGEINT"},
    "ids": {"id": "INTEGER"},
}
WITHOUT_AMOUNT = {"id": "INTEGER", "note": "VARCHAR"}
RETYPED = COLUMNS | {"amount": "VARCHAR"}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("FIELDPACT_STORE", raising=False)


def run(*arguments):
    return CliRunner().invoke(main, arguments)


def report(*arguments):
    result = run(*arguments, "--format", "json")
    assert result.exit_code < 2, result.output
    return json.loads(result.stdout)


def build(models=None, tables=None, schema="main"):
    board = {"depends_on": ["revenue"], **meta(criticality="high")}
    document = manifest(MODELS | (models or {}), sources=["shop.raw"], exposures={"board": board})
    text = (
        json.dumps(document).replace("db.main.", f"db.{schema}.").replace('"main"', f'"{schema}"')
    )
    folder = write(Path("target"), json.loads(text))
    nodes = {
        f"{'source' if '.' in name else 'model'}.shop.{name}": {
            "columns": {
                column: {"name": column, "type": kind, "index": at}
                for at, (column, kind) in enumerate(columns.items())
            }
        }
        for name, columns in (TABLES | (tables or {})).items()
        if columns
    }
    label = {"dbt_schema_version": "https://schemas.getdbt.com/dbt/catalog/v1.json"}
    (folder / "catalog.json").write_text(json.dumps({"metadata": label, "nodes": nodes}))


def store(*arguments, **environment):
    build(**environment)
    return report("snapshot", *arguments)["snapshot"]


def changed(**environment):
    store()
    store(**environment)
    return report("diff", "prod@previous", "prod@latest")


def changes(found):
    return [(each["rule"], each["model"], each["column"]) for each in found["changes"]]


@pytest.mark.parametrize("table", ["shop.raw", "orders"])
@pytest.mark.parametrize(("columns", "rule"), [(WITHOUT_AMOUNT, "removed"), (RETYPED, "retyped")])
def test_ddl_outside_dbt_shows_once_with_its_impact(table, columns, rule):
    found = changed(tables={table: columns, "wide": columns})  # the view follows its table
    if (table, rule) == ("shop.raw", "removed"):
        assert changes(found)[0] == (rule, table, "amount")
    else:
        assert changes(found) == [(rule, table, "amount")]
        assert "ids" not in {each["model"] for each in found["impacts"]}
    assert [each["name"] for each in found["consumers"]] == ["board"]


def test_a_dropped_column_that_is_read_blocks():
    assert changed(tables={"orders": WITHOUT_AMOUNT})["verdict"] == "block"


def test_an_added_column_is_listed_and_passes():
    found = changed(tables={"orders": COLUMNS | {"extra": "DATE"}})
    assert (changes(found), found["verdict"]) == ([("added", "orders", "extra")], "pass")


def test_a_dropped_table_is_found():
    found = changed(tables={"shop.raw": None})
    assert changes(found) == [("removed", "shop.raw", None)]
    assert [each["name"] for each in found["consumers"]] == ["board"]


def test_a_table_that_follows_its_sql_is_no_drift():
    sql = "select id, cast(amount as varchar) as amount, 1 as one from {{ source('shop', 'raw') }}"
    columns = {"id": "INTEGER", "amount": "VARCHAR", "one": "INTEGER"}
    found = changed(models={"orders": sql}, tables={"orders": columns, "wide": columns})
    assert sorted(changes(found)) == [
        ("added", "orders", "one"),
        ("removed", "orders", "note"),
        ("retyped", "orders", "amount"),
    ]
    assert not found["notes"]


def test_an_edit_and_ddl_meet_in_one_consumer():
    sql = "select max(amount) as total from {{ ref('orders') }}"
    found = changed(models={"revenue": sql}, tables={"orders": RETYPED})
    assert [len(each["changes"]) for each in found["consumers"]] == [2]


def test_a_table_that_catches_up_with_its_sql_is_no_drift():
    store(tables={"orders": WITHOUT_AMOUNT})
    store()
    assert changes(report("diff", "prod@1", "prod@2")) == []


def test_a_snapshot_is_found_by_version_or_day_and_stands_for_artifacts():
    store("--at", "2020-01-31T23:00", "--store", "kept")
    store("--at", "2020-02-02T07:00+08:00", "--store", "kept", models={"ids": "select 1 as id"})
    for base in ("prod@1", "PROD@v1", "production@2020-01-31", "prod@previous"):
        assert changes(report("diff", base, "target", "--store", "kept"))
    for base in ("prod@2", "prod@2020-02-01", "prod@latest"):
        assert not changes(report("diff", base, "target", "--store", "kept"))
    assert report("lineage", "prod@2", "--store", "kept") == report("lineage", "target")


def test_impact_reads_a_snapshot():
    store()
    found = report("impact", "orders.amount", "--artifacts", "prod@latest")
    assert [each["name"] for each in found["consumers"]] == ["board"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("lineage", "prod@9"), "the latest is prod@1"),
        (("lineage", "prod@previous"), "there is no snapshot"),
        (("lineage", "prod@2001-01-01"), "the first was taken on"),
        (("lineage", "prod@03/04/2030"), "does not exist"),
        (("lineage", "prod@newest"), "YYYY-MM-DD"),
        (("lineage", "prd@1"), "Did you mean `prod`?"),
        (("snapshot", "--env", "a b"), "letters, digits"),
        (("snapshot", "--at", "2001-01-01T00:00"), "oldest first"),
        (("snapshot", "--at", "2999-01-01T00:00"), "future"),
        (("snapshot", "history", "ordrs"), "Did you mean `orders`?"),
        (("snapshot", "history", "orders.amont"), "Did you mean `amount`?"),
    ],
)
def test_bad_input_is_explained_and_stores_nothing(arguments, message):
    store()
    result = run(*arguments)
    assert (result.exit_code, message in result.stderr) == (2, True), result.output
    assert len(report("snapshot", "list")["snapshots"]) == 1


def test_environments_never_mix():
    store()
    build({"revenue": "select sum(id) as total from {{ ref('orders') }}"}, schema="dev")
    assert "do not seem to be of `prod`" in run("snapshot").stderr
    assert report("snapshot", "--env", "dev")["snapshot"]["version"] == 1
    history = report("snapshot", "history", "revenue.total")
    assert ([e["from"]["column"] for e in history["current"]], history["earlier"]) == (
        [None, "amount"],
        [],
    )
    assert "different environments" in run("diff", "dev@1", "prod@1").stderr
    assert report("snapshot", "--moved")["snapshot"]["version"] == 2


def test_production_gives_the_tables_and_the_policy():
    Path("fieldpact.yml").write_text("")
    store()
    Path("fieldpact.yml").write_text("policy: {mode: warn}")
    sql = "select id, note from {{ source('shop', 'raw') }}"
    store("--env", "dev", schema="dev", models={"orders": sql}, tables={"shop.raw": RETYPED})
    found = report("diff", "prod@latest", "dev@latest")
    assert found["verdict"] == "block"
    assert {("removed", "orders"), ("policy-changed", "fieldpact.yml")} <= {
        c[:2] for c in changes(found)
    }
    assert "shop.raw" not in {each["model"] for each in found["changes"]}


def test_earlier_lineage_stays_apart_from_todays():
    rewritten = {"revenue": "select sum(id) as total from {{ ref('orders') }}"}
    for models in (None, rewritten, rewritten, None):
        store(models=models)
    found = report("snapshot", "history", "Revenue.TOTAL")
    spans = {
        key: [
            (e["from"]["column"], e["since"]["version"], e["ended"] and e["ended"]["version"])
            for e in found[key]
            if e["from"]["column"]
        ]
        for key in ("current", "earlier")
    }
    assert spans == {"current": [("amount", 4, None)], "earlier": [("id", 2, 4), ("amount", 1, 2)]}
    readers = report("snapshot", "history", "orders.id", "--readers")
    assert [each["to"]["model"] for each in readers["earlier"]] == ["revenue"]
    assert "Held earlier" in run("snapshot", "history", "revenue").stdout


@pytest.mark.parametrize("folder", ["jobs", "../jobs"])
def test_scripts_are_kept_as_they_were(folder, monkeypatch):
    Path("project").mkdir()
    monkeypatch.chdir("project")
    Path("fieldpact.yml").write_text(f"external_sql: [{{path: {folder}, owner: ledger}}]")
    Path(folder).mkdir()
    script = Path(folder, "load.sql")
    for column in ("amount", "id"):
        script.write_text(
            f"create or replace table dw.daily as select {column} as n from main.orders"
        )
        store()
    script.unlink()
    found = report("snapshot", "history", "dw.daily.n")
    assert [found[key][0]["from"]["column"] for key in ("earlier", "current")] == ["amount", "id"]
    assert changes(report("diff", "prod@1", "prod@2")) == [("meaning-changed", "dw.daily", "n")]
    lines = run("lineage", "prod@1", "--format", "openlineage").stdout.splitlines()
    (job,) = (e for e in map(json.loads, lines[1::2]) if e["job"]["name"] == "shop.dw.daily")
    assert job["job"]["facets"]["ownership"]["owners"] == [{"name": "ledger"}]
    lineage = job["outputs"][0]["facets"]["columnLineage"]
    assert lineage["fields"]["n"]["inputFields"][0]["field"] == "amount"


def restore(script):
    Path(".fieldpact").mkdir()
    with closing(sqlite3.connect(".fieldpact/snapshots.sqlite")) as database:
        database.executescript(script)


def test_format_1_still_opens():
    restore(Path(__file__).with_name("snapshots_format_1.sql").read_text())
    assert changes(report("diff", "prod@1", "prod@2")) == [("removed", "orders", "amount")]
    assert report("snapshot", "history", "revenue.total")["current"]
    assert store()["version"] == 3


def test_a_later_format_is_refused():
    restore("pragma user_version = 99")
    assert "upgrade fieldpact" in run("snapshot", "list").stderr
