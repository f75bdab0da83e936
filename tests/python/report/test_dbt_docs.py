"""`fieldpact docs` on made-up manifests. test_dbt_docs_site.py opens a real site."""

import json

import pytest
from click.testing import CliRunner

from fieldpact.artifacts.load import load_project
from fieldpact.cli.main import main
from projects import manifest, meta, write

PAGE = (
    '<script>n={manifest:"MANIFEST.JSON INLINE DATA",catalog:"CATALOG.JSON INLINE DATA"}</script>'
)
CATALOG = {
    "metadata": {"dbt_schema_version": "https://schemas.getdbt.com/dbt/catalog/v1.json"},
    "nodes": {},
}
ORDERS = "select 1 as id, true as paid, 'x' as note"


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def site(folder, readers=None, exposures=None, paid=None, name="paid"):
    columns = {name: {"description": "We hold the money.", **(paid or {})}, "note": {}}
    yaml = {"orders": {"columns": columns, **meta(version="1.2.0", owners={"semantic": "@a/fin"})}}
    write(folder, manifest({"orders": ORDERS, **(readers or {})}, yaml=yaml, exposures=exposures))
    (folder / "catalog.json").write_text(json.dumps(CATALOG))
    for page in ("index.html", "static_index.html"):
        (folder / page).write_text(PAGE)
    return folder


def shown(folder, column="paid"):
    result = run("docs", folder)
    assert result.exit_code == 0, result.output
    nodes = json.loads((folder / "manifest.json").read_bytes())["nodes"]
    return nodes["model.shop.orders"]["columns"][column]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def reading(model, *fields):
    return {"depends_on": [model], **(meta(fields={model: list(fields)}) if fields else {})}


@pytest.mark.parametrize(
    ("sql", "fields", "reached"),
    [
        ("select id, paid as ok from {{ ref('orders') }}", ["ok"], True),
        ("select id, paid as ok from {{ ref('orders') }}", ["id"], False),
        ("select id, paid as ok from {{ ref('orders') }}", [], True),
        ("select id from {{ ref('orders') }}", [], False),
        ("select id from {{ ref('orders') }} where paid", ["id"], True),
        ("select * from {{ ref('orders') }}", ["paid"], True),
        ("select * from {{ ref('orders') }}", ["id"], False),
        ("select ((( from {{ ref('orders') }}", ["id"], True),
    ],
)
def test_a_consumer_is_listed_when_the_column_reaches_it(tmp_path, sql, fields, reached):
    readers = {"mid": sql, "mart": "select * from {{ ref('mid') }}"}
    site(tmp_path, readers, {"board": reading("mart", *fields)})
    link = "[board](#!/exposure/exposure.shop.board)"
    assert (link in shown(tmp_path)["description"]) == reached


def test_an_exposure_is_not_taken_for_the_model_of_its_name(tmp_path):
    exposures = {"mart": reading("orders", "paid"), "board": reading("mart")}
    site(tmp_path, {"mart": "select id from {{ ref('orders') }}"}, exposures)
    description = shown(tmp_path)["description"]
    assert "exposure.shop.mart" in description
    assert "[board]" not in description
    assert "model.shop.mart" not in description


def test_a_column_is_found_in_another_letter_case(tmp_path):
    site(tmp_path, {"mart": "select paid from {{ ref('orders') }}"}, name="PAID")
    assert "[mart](#!/model/model.shop.mart): `paid`" in shown(tmp_path, "PAID")["description"]


def test_details_replace_the_nested_block_and_keep_other_meta(tmp_path):
    site(tmp_path, paid={"meta": {"pii": False, "fieldpact": {"unit": "flag"}}})
    details = {"Owner": "@a/fin", "Version": "1.2.0", "Unit": "flag", "pii": False}
    assert shown(tmp_path)["meta"] == details


def test_it_loads_as_before_and_a_second_run_changes_nothing(tmp_path):
    # As dbt wrote a column's contract before 1.10: in `meta` alone.
    paid = {"meta": {"fieldpact": {"deprecated": {"replacement": "note"}}}}
    site(tmp_path, exposures={"board": reading("orders", "paid")}, paid=paid)
    before = load_project(tmp_path)
    assert shown(tmp_path)["description"].startswith("⚠ DEPRECATED.")
    once = contents(tmp_path)
    shown(tmp_path)
    assert contents(tmp_path) == once
    assert load_project(tmp_path) == before


def test_json_names_what_was_written(tmp_path):
    assert json.loads(run("docs", site(tmp_path), "--format", "json").stdout) == {
        "schema_version": 1,
        "columns": 2,
        "files": [str(tmp_path / "manifest.json"), str(tmp_path / "static_index.html")],
        "unanalysed": [],
    }


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("index.html", None, "holds no dbt docs site"),
        ("catalog.json", None, "holds no dbt docs site"),
        ("index.html", "<p>", "is not the page that dbt wrote"),
        ("catalog.json", '{"metadata": {', "is cut off"),
    ],
)
def test_a_broken_site_is_refused_and_left_alone(tmp_path, name, text, message):
    (site(tmp_path) / name).unlink()
    if text:
        (tmp_path / name).write_text(text)
    before = contents(tmp_path)
    result = run("docs", tmp_path)
    assert (result.exit_code, contents(tmp_path)) == (2, before)
    assert message in result.stderr
    assert "dbt docs generate" in result.stderr


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ('{"version": 2}', "a later release"),
        ('{"version": 1}', "is damaged"),
        ('{"version": 1, "originals": [["metadata", "x", null, "", {}]]}', "is damaged"),
    ],
)
def test_a_record_that_cannot_be_undone_is_refused(tmp_path, record, message):
    document = manifest({"orders": ORDERS})
    document["metadata"]["env"] = {"fieldpact_docs": record}
    result = run("lineage", write(tmp_path, document))
    assert result.exit_code == 2
    assert message in result.stderr
