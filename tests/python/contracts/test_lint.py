import json
from pathlib import Path

import jsonschema
import pytest
import yaml
from click.testing import CliRunner

from fieldpact.cli.main import main
from fieldpact.contracts.lint.model import LEVELS
from projects import manifest, meta, write

ROOT = Path(__file__).parents[3]
SQL = "select order_id, state, is_paid, success, old_paid from {{ ref('raw') }}"
CLEAN = """\
models:
  - name: orders
    config:
      meta:
        fieldpact:
          key: [order_id]
          owners: {semantic: "@shop/finance"}
    data_tests: [fieldpact.contract_holds]
    columns:
      - name: is_paid
        description: The money has reached our account.
        config:
          meta:
            fieldpact:
              positive_examples:
                - {case: settled, when: "state in ('settled', 'captured')"}
              negative_examples:
                - {case: authorised, when: "state = 'authorised'"}
      - name: old_paid
        meta: {fieldpact: {deprecated: {replacement: is_paid}}}
exposures:
  - name: revenue
    owner: {name: finance}
    depends_on: ["ref('orders')", "ref('from_a_package')"]
    config:
      meta:
        fieldpact:
          criticality: high
          fields:
            from_a_package: [anything]
            orders:
              - order_id
              - is_paid
"""


@pytest.fixture(autouse=True)
def shop(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("models").mkdir()
    Path("dbt_project.yml").write_text("name: shop")
    Path("models/orders.sql").write_text(SQL)


def run(*arguments):
    return CliRunner().invoke(main, ["lint", *map(str, arguments)])


def found(text, *arguments):
    Path("models/orders.yml").write_bytes(text.encode())
    result = run(*arguments, "--format", "json")
    assert result.exit_code in (0, 1), result.output
    return [(each["rule"], each["line"]) for each in json.loads(result.stdout)["findings"]]


COUNTER_EXAMPLE = "".join(CLEAN.splitlines(keepends=True)[16:18])
MISTAKES = [
    ("key: [", "key: [[", "invalid-yaml", 7),
    ("key:", "kye:", "invalid-contract", 6),
    ("{case: settled,", "{cas: settled,", "invalid-contract", 16),
    ("from_a_package: [", "odrers: [", "invalid-contract", 30),
    ("[order_id]", "[orderid]", "unknown-column", 6),
    ("state = ", "stat = ", "unknown-column", 18),
    ("replacement: is_paid", "replacement: is_payed", "unknown-column", 20),
    ("- order_id", "- order_no", "unknown-field", 32),
    ("state = 'authorised'", "order_id > 1 AND 'captured' = STATE", "contradictory-examples", 18),
    ("[fieldpact.contract_holds]", "[]", "untested-contract", 6),
    ("key: [order_id]", "freshness_sla: 1 day", "untested-contract", 6),
    ("'authorised'", "'authorised", "unreadable-condition", 18),
    ("- order_id", "- OLD_PAID", "deprecated-field", 32),
    ('owners: {semantic: "@shop/finance"}', "grain: an order", "missing-owner", 5),
    ("The money has reached our account.", "Whether it was paid.", "vague-meaning", 11),
    (COUNTER_EXAMPLE, "", "no-counter-example", 10),
]


@pytest.mark.parametrize(("old", "new", "rule", "line"), MISTAKES)
def test_each_mistake_is_found_once_at_its_line(old, new, rule, line):
    text = CLEAN.replace(old, new)
    assert found(text) == [(rule, line)]
    assert found("\ufeff" + text.replace("\n", "\r\n")) == [(rule, line)]
    assert run().exit_code == (LEVELS[rule] == "error")
    assert run("--strict").exit_code == 1
    assert run("--strict", "--ignore", rule).exit_code == 0


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("", ""),
        ("state = 'authorised'", "order_id < 0"),
        ("state = 'authorised'", "datediff(day, state, current_date) > 1"),
        ("state = 'authorised'", "order_id in (select id from refunds)"),
        ("state = 'authorised'", "state = '{{ var('held') }}' or {{ var('more') }}"),
        ("The money has reached our account.", "\"{{ doc('is_paid') }}\""),
        ("- order_id", "- old_paid  # fieldpact: ignore deprecated-field"),
    ],
)
def test_sound_contracts_raise_no_alarm(old, new):
    assert found(CLEAN.replace(old, new)) == []


def test_success_that_means_whether_it_succeeded():
    column = "- {name: success, description: whether it succeeded, meta: {fieldpact: {}}}"
    text = CLEAN.replace("exposures:", f"      {column}\nexposures:")
    assert found(text) == [("vague-meaning", 21), ("vague-name", 21)]


def test_artifacts_give_the_columns_behind_a_star_until_the_sql_is_edited():
    models = {
        "raw": SQL.replace("{{ ref('raw') }}", "t"),
        "orders": "select * from {{ ref('raw') }}",
    }
    for name, sql in models.items():
        Path(f"models/{name}.sql").write_text(sql)
    text = CLEAN.replace("- order_id", "- total")
    assert found(text) == []
    assert "not checked in from_a_package, orders" in run().stdout
    write(Path("target"), manifest(models))
    assert found(text) == [("unknown-field", 32)]
    Path("models/raw.sql").write_text("select *, 1 as total from t")
    assert found(text) == []


def test_a_version_has_the_columns_and_tests_that_it_inherits():
    Path("models/orders_v2.sql").write_text(SQL.replace(", old_paid", ""))
    versions = "    versions: [{v: 1}, {v: 2, columns: [{include: all, exclude: [old_paid]}]}]\n"
    text = CLEAN.replace("exposures:", f"{versions}exposures:")
    assert found(text) == []
    assert found(text.replace("exclude: [old_paid]", "exclude: []")) == [("unknown-column", 19)]


def test_a_manifest_is_linted_without_its_files():
    write(Path("built"), manifest({"a": "select 1 as id"}, yaml={"a": meta(time_field="at")}))
    assert found("", "built") == [("missing-owner", None), ("unknown-column", None)]


def test_paths_narrow_the_report_and_other_files_do_not_spoil_it():
    Path("models/other.yml").write_text("models: []\nmodels: []\n")
    Path("fieldpact.yml").write_text("polcy: {}")
    text = CLEAN.replace("key:", "kye:")
    assert found(text) == [("invalid-yaml", 1), ("invalid-contract", 6)]
    assert found(text, "models/other.yml") == []
    assert run("missing").exit_code == run("--ignore", "vague").exit_code == 2


def test_the_reference_pipelines_are_clean():
    result = run(ROOT, "--strict")
    assert result.exit_code == 0, result.output
    assert "Contracts checked: 0," not in result.stdout


def test_the_committed_schema_is_current_and_tells_right_from_wrong():
    committed = (ROOT / "docs/fieldpact.schema.json").read_text()
    assert run("--json-schema").stdout == committed, "renew it with `fieldpact lint --json-schema`"
    validator = jsonschema.Draft7Validator(json.loads(committed))
    for file in (ROOT / "models").rglob("*.yml"):
        validator.validate(json.loads(json.dumps(yaml.safe_load(file.read_text()), default=str)))
    for old, new in (("key:", "kye:"), ("high", "severe"), ("when:", "if:")):
        assert not validator.is_valid(yaml.safe_load(CLEAN.replace(old, new)))


def test_every_rule_is_documented():
    page = (ROOT / "docs/lint.md").read_text()
    assert all(f"| `{rule}` | {level} |" in page for rule, level in LEVELS.items())
