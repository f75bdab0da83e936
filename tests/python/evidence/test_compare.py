"""`fieldpact compare` through real dbt, on tables that are made here by hand."""

import json

import pytest
from click.testing import CliRunner

import projects
from dbt_runs import write_files
from fieldpact.cli.main import main
from fieldpact_runs import json_report

pytestmark = pytest.mark.engines

CALLS = "select id, status, ok as success, price, note from {{ source('raw', 'calls') }}"
EDITED = (
    "select id, upper(status) as status, sent as success, price * 1.1 as price, note "
    "from {{ source('raw', 'calls') }}"
)
READERS = {
    "unkeyed": "select status from {{ ref('calls') }}",
    "doubled": "select id % 2 as id, success from {{ ref('calls') }}",
    "unbuilt": "select success from {{ ref('calls') }}",
    "notes": "select note, array[note] as tags, cast(null as int) as unset, date '2030-01-31' as "
    "\"Due \"\"Day\"\"\", cast('NaN' as real) as odd, '名' as word from {{ ref('calls') }}",
}
REPORTS = {
    "revenue": "select sum(price) as paid, '{% raw %}' as tag from {{ ref('calls') }}; -- daily",
    "writes": "select nextval('raw.counter') as n, status from {{ ref('calls') }}",
    "purge": "delete from {{ ref('calls') }} where success",
    "pairs": "select a.id from {{ ref('calls') }} a join {{ ref('calls') }} b on a.id = b.id "
    "where a.success",
}
EDITED_REPORTS = REPORTS | {"pairs": REPORTS["pairs"].replace("a.id = b.id", "a.id <> b.id")}
ROWS = (
    "select i as id, case when i % 2 = 0 then 'secret' else 'ok' end as status, i <= 820 as ok, "
    "i <= 960 as sent, cast(i as double precision) as price, 'n' as note "
    "from generate_series(1, 1000) as numbers(i)"
)


@pytest.fixture(scope="module")
def shop(engine, tmp_path_factory):
    if engine.name == "spark":
        pytest.skip("Spark's session lives in another process than the dbt that compare starts")
    shop = engine.project(tmp_path_factory.mktemp("compare"), "shop")
    write_files(shop.folder, {"dbt_project.yml": "{name: shop, profile: shop}"})
    [(database,)] = shop.query("select current_database()")
    shop.query(f"create schema raw; create sequence raw.counter; create table raw.calls as {ROWS}")
    for side, calls, reports in (("base", CALLS, REPORTS), ("head", EDITED, EDITED_REPORTS)):
        exposures = {
            "finance": {"depends_on": ["calls"], **projects.meta(query="revenue")},
            "alert": {"depends_on": ["calls"], **projects.meta(fields={"calls": ["success"]})},
            "blog": {"depends_on": ["calls"], **projects.meta(fields={"calls": ["note"]})},
        }
        document = projects.manifest(
            {"calls": calls, **READERS},
            sources=["raw.calls"],
            analyses=reports,
            exposures=exposures,
            yaml={name: projects.meta(key="id") for name in ("calls", "doubled")},
            adapter=engine.name,
        )
        text = json.dumps(document).replace("db.main.", f"db.{side}.")
        text = text.replace('"main"', f'"{side}"').replace('"db"', f'"{database}"')
        document = json.loads(text.replace(" db.", f" {database}."))
        projects.write(shop.folder / side, document)
        shop.query(f"create schema {side}")
        for node in document["nodes"].values():
            if node["resource_type"] == "model" and (side, node["name"]) != ("head", "unbuilt"):
                shop.query(f"create table {side}.{node['name']} as {node['compiled_code']}")
    return shop


def compare(shop, *options):
    sides = (shop.folder / "base", shop.folder / "head")
    return json_report("compare", *sides, "--project-dir", shop.folder, *options)


def messages(evidence, model, column):
    places = (model, column)
    return [f["message"] for f in evidence["findings"] if (f["model"], f["column"]) == places]


@pytest.fixture(scope="module")
def evidence(shop):
    code, evidence = compare(shop)
    assert (code, evidence["verdict"]) == (1, "differs")
    return evidence


def test_a_rate_moves_and_rows_differ_by_key(evidence):
    assert messages(evidence, "calls", "success") == [
        "true 82% → 96%",
        "differs in 140 of 1,000 paired rows",
    ]


def test_only_affected_columns_are_read(evidence):
    read = {t["model"]: [column["name"] for column in t["columns"]] for t in evidence["tables"]}
    assert read["calls"] == ["status", "success", "price"]
    assert "notes" not in read


def test_consumers_are_named_with_how_far_they_move(evidence):
    statuses = {each["name"]: each["status"] for each in evidence["consumers"]}
    assert statuses == {"finance": "moved", "alert": "reads-changed-data"}
    assert "total +10%" in messages(evidence, "revenue", "paid")


def test_no_value_is_shown_unasked(evidence):
    assert messages(evidence, "unkeyed", "status") == ["2 values gone, 2 values new"]
    assert "secret" not in json.dumps(evidence).lower()
    assert "500500" not in json.dumps(evidence).replace(",", "")


def test_a_repeated_key_pairs_no_rows(evidence):
    assert messages(evidence, "doubled", "success") == ["true 82% → 96%"]
    assert any("`doubled` were not paired" in note for note in evidence["notes"])


def test_what_cannot_be_compared_is_listed_and_nothing_is_written(evidence, shop):
    reasons = {each["model"]: each["reason"] for each in evidence["not_compared"]}
    assert "sees no table" in reasons["unbuilt"]
    assert "query failed" in reasons["writes"]
    assert "not one compiled SELECT" in reasons["purge"]
    assert shop.query("select nextval('raw.counter')") == [(1,)]
    assert shop.query("select count(*) from base.calls") == [(1000,)]


def test_only_a_changed_plan_is_reported(evidence):
    plans = [each for each in evidence["findings"] if each["kind"] == "plan"]
    assert {each["model"] for each in plans} == {"pairs"}
    assert plans[0]["message"].startswith("join method")


def test_a_sample_keeps_the_same_keys_and_allowed_values_are_shown(shop):
    options = ("--select", "unkeyed", "--select", "notes", "--select", "calls.price")
    _, evidence = compare(shop, *options, "--sample", "30", "--show-values", "UNKEYED.*")
    calls = next(table for table in evidence["tables"] if table["model"] == "calls")
    assert 200 < calls["base_rows"] == calls["head_rows"] == calls["by_key"]["both"] < 400
    notes = next(table for table in evidence["tables"] if table["model"] == "notes")
    assert len(notes["columns"]) == 6
    assert [each for each in evidence["findings"] if each["model"] == "notes"] == []
    assert "`secret`" in messages(evidence, "unkeyed", "status")[0]
    assert calls["columns"][0]["base"]["total"] is None


def diff_with(shop, file, content):
    file.write_text(content, encoding="utf-8")
    sides = [str(shop.folder / side) for side in ("base", "head")]
    return CliRunner().invoke(main, ["diff", *sides, "--evidence", file, "--format", "markdown"])


def test_findings_join_the_comment(shop, evidence, tmp_path):
    comment = diff_with(shop, tmp_path / "data.json", json.dumps(evidence)).stdout
    assert "- `calls.success`: true 82% → 96%; differs in 140 of 1,000 paired rows." in comment


@pytest.mark.parametrize(
    ("edit", "error"),
    [
        ({"fingerprint": "0"}, "about another change"),
        ({"schema_version": 2}, "newer fieldpact"),
        ({"findings": 3}, "is not the UTF-8 JSON"),
    ],
)
def test_other_evidence_is_refused(shop, evidence, tmp_path, edit, error):
    result = diff_with(shop, tmp_path / "data.json", json.dumps(evidence | edit))
    assert (result.exit_code, error in result.stderr) == (2, True)


def test_one_environment_is_not_compared_with_itself(shop):
    base = str(shop.folder / "base")
    result = CliRunner().invoke(main, ["compare", base, base, "--project-dir", shop.folder])
    assert (result.exit_code, "name the same tables" in result.stderr) == (2, True)
