"""The life of a project that installs the package from git: no contract, a first one, a second."""

import json
import subprocess
from types import SimpleNamespace

import pytest
import yaml

from dbt_runs import copy_checkout, installing_project, query, run_dbt, write_files

TABLES = ["data_field_contracts", "data_contract_consumers", "data_quality_rules"]
AWKWARD = 'It\'s "paid"; a \\ and \\n, 100% -- $$ ?\n\n  已付款 😀 /* null'

CONTRACT = """
models:
  - name: orders
    config:
      meta:
        fieldpact:
          version: VERSION
          key: id
          time_field: created_at
          freshness_sla: 2 hours
          owners: {semantic: "@shop/data"}
    data_tests:
      - fieldpact.contract_holds: {name: orders_hold}
      - fieldpact.implies:
          name: paid_has_id
          arguments: {when: "state = 'paid'", then: id > 0}
          config: {severity: warn}
      - fieldpact.not_correlated:
          name: id_is_not_coin
          arguments: {column_a: id, column_b: coin, max_correlation: 0.9, days: 7}
    columns:
      - {name: id, data_type: integer}
      - name: state
        description: MEANING
        config:
          meta:
            fieldpact:
              allowed_values: [paid, 已付款, null]
              negative_examples: [{case: MEANING, when: id = 0, value: paid}]
              owners: {semantic: ["@shop/pay", "@shop/risk"]}
              deprecated: {remove_after: 2030-01-31, replacement: {reports: status}}
  - name: untested
    columns: [{name: id, config: {meta: {fieldpact: {required: true}}}}]
exposures:
  - name: revenue
    type: dashboard
    owner: {name: finance}
    depends_on: ["ref('orders')", "ref('untested')"]
    config:
      meta:
        fieldpact:
          kind: report
          criticality: high
          fields: {DATASET: [state]}
          usage_note: MEANING
"""


def orders(version, state, dataset="orders"):
    contract = CONTRACT.replace("VERSION", version).replace("DATASET", dataset)
    meaning = yaml.safe_dump(AWKWARD, default_style='"', width=1000).strip()
    return {
        "models/orders.sql": f"select id, id % 2 as coin, '{state}' as state, "
        "now() - interval 1 day as created_at from range(1, 41) as ids (id)",
        "models/untested.sql": "select 1 as id",
        "models/orders.yml": contract.replace("MEANING", meaning),
    }


def git_url(folder):
    copy_checkout(folder)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for command in (["init", "-b", "main"], ["add", "."], [*identity, "commit", "-m", "Package"]):
        subprocess.run(["git", *command], cwd=folder, check=True, capture_output=True)
    return folder.as_uri()


def read_registry(database):
    rows = {table: query(database, f"select {table} from {table}") for table in TABLES}
    return {table: [row for (row,) in rows[table]] for table in TABLES}


@pytest.fixture(scope="module")
def life(tmp_path_factory):
    package = {"git": git_url(tmp_path_factory.mktemp("package")), "revision": "main"}
    project = installing_project(tmp_path_factory.mktemp("shop"), package)
    database = project / "shop.duckdb"

    def build(files, *flags):
        write_files(project, files)
        run = run_dbt(project, "build", *flags)
        return SimpleNamespace(run=run, tables=read_registry(database), database=database)

    stages = SimpleNamespace()
    stages.bare = build({})
    stages.first = build(orders("2.9.0", "paid"))
    stages.second = build(orders("2.10.0", "lost", "shop.orders"), "--full-refresh")
    stages.mistyped = build(orders("2.10.0", "lost", "ordres"), "-s", "tag:fieldpact_registry")
    query(database, "update data_quality_rules set format_version = 2", read_only=False)
    stages.downgraded = build({}, "-s", "data_quality_rules")
    return stages


def pick(rows, *names):
    return sorted((tuple(row[name] for name in names) for row in rows), key=str)


def test_an_installer_gets_three_empty_tables_and_nothing_else(life):
    assert life.bare.run.returncode == 0, life.bare.run.output
    assert sorted(life.bare.run.results) == sorted(TABLES)
    assert life.bare.tables == {table: [] for table in TABLES}
    [found] = [line for line in life.bare.run.output.splitlines() if "Found" in line]
    assert [part.split()[-1] for part in found.split(", ")] == ["models", "macros"]


def test_good_rows_pass_with_no_warning(life):
    assert life.first.run.returncode == 0, life.first.run.output
    for stage in (life.bare, life.first):
        assert "warning" not in stage.run.output.lower()
        assert "deprecat" not in stage.run.output.lower()


def test_bad_rows_fail_the_build(life):
    assert life.second.run.returncode == 1
    assert "orders.state: 40 rows break allowed_values" in life.second.run.output
    assert "Owner: @shop/pay, @shop/risk. Contract 2.10.0." in life.second.run.output


def test_fields(life):
    rows = life.first.tables["data_field_contracts"]
    names = ["dataset_name", "field_name", "contract_version", "data_type", "nullable"]
    assert pick(rows, *names, "semantic_owner", "freshness_sla_minutes", "deprecated") == [
        ("orders", "id", "2.9.0", "integer", False, "@shop/data", 120, False),
        ("orders", "state", "2.9.0", None, True, "@shop/pay, @shop/risk", 120, True),
        ("untested", "id", None, None, False, None, None, False),
    ]


def test_any_text_arrives_intact(life):
    [state] = [r for r in life.first.tables["data_field_contracts"] if r["field_name"] == "state"]
    assert state["meaning"] == AWKWARD
    assert state["allowed_values"] == '["paid", "已付款", null]'
    assert json.loads(state["negative_examples"])[0]["case"] == AWKWARD
    assert json.loads(state["replacement_field"]) == {"reports": "status"}


def test_consumers(life):
    rows = life.first.tables["data_contract_consumers"]
    assert pick(rows, "dataset_name", "field_name") == [("orders", "state"), ("untested", None)]
    names = ["consumer_name", "consumer_type", "owner", "criticality", "usage_note"]
    assert set(pick(rows, *names)) == {("revenue", "report", "finance", "high", AWKWARD)}


def test_rules(life):
    assert pick(life.first.tables["data_quality_rules"], "rule_name", "severity", "enabled") == [
        ("id.required", None, False),
        ("id_is_not_coin", "error", True),
        ("key_present", "error", True),
        ("key_unique", "error", True),
        ("paid_has_id", "warn", True),
        ("state.allowed_values", "error", True),
        (f"state.negative_example: {AWKWARD}", "error", True),
    ]


def test_a_rules_sql_finds_the_rows_that_break_it(life):
    rules = life.second.tables["data_quality_rules"]
    broken = {rule["rule_name"] for rule in rules if query(life.second.database, rule["rule_sql"])}
    assert broken == {"state.allowed_values"}


@pytest.mark.parametrize("table", TABLES)
def test_history_survives_a_full_refresh(life, table):
    before, after = life.first.tables[table], life.second.tables[table]
    versioned = [row for row in before if row["contract_version"]]
    for row in before:
        assert row | {"is_current": row not in versioned} in after
    newest = [row for row in after if row["contract_version"] == "2.10.0" and row["is_current"]]
    assert len(newest) == len(versioned) == len(after) - len(before)


def test_a_mistyped_dataset_is_an_error_and_loses_nothing(life):
    assert "names `ordres`" in life.mistyped.run.output
    assert "Did you mean `orders`?" in life.mistyped.run.output
    assert life.mistyped.tables == life.second.tables


def test_a_later_format_is_left_alone(life):
    assert "written by a later release" in life.downgraded.run.output
    assert {row["format_version"] for row in life.downgraded.tables["data_quality_rules"]} == {2}
