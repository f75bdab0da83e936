"""`fieldpact init`, from a manifest to the user's YAML."""

import json

import pytest
import yaml
from click.testing import CliRunner

from dbt_runs import write_files
from fieldpact.cli.main import main
from projects import manifest, meta, write

MODELS = {
    "stg": "select * from {{ source('shop', 'raw') }}",
    "orders": "select id, state, state = 'paid' as is_paid, amount from {{ ref('stg') }}",
    "revenue": "select sum(amount) as total from {{ ref('orders') }} where is_paid",
}
SCHEMA = "models:\n  - name: orders  # ours\n"


def shop(*tests, models=MODELS, **parts):
    exposures = {
        "revenue": {"depends_on": ["revenue"]} | meta(criticality="high"),
        "ids": {"depends_on": ["orders"]} | meta(fields={"orders": ["ID"]}),
    }
    document = manifest(models, sources=["shop.raw"], exposures=exposures, **parts)
    for at, (name, column, arguments, config) in enumerate(tests):
        document["nodes"][f"test.shop.t{at}"] = {
            "resource_type": "test",
            "name": f"t{at}",
            "package_name": "shop",
            "attached_node": "model.shop.orders",
            "test_metadata": {"name": name, "kwargs": {"column_name": column, **arguments}},
            "config": config,
        }
    return document


@pytest.fixture
def init(tmp_path):
    def run(*words, document=None, files=None, code=0):
        write_files(tmp_path, {"dbt_project.yml": "name: shop", "models/schema.yml": SCHEMA})
        write_files(tmp_path, files or {})
        target = write(tmp_path / "target", document or shop())
        words = ["init", *words, "--artifacts", str(target), "--format", "json"]
        result = CliRunner().invoke(main, words)
        assert result.exit_code == code, result.stderr
        return result.stderr if code else json.loads(result.stdout)

    run.saved = lambda name="schema": yaml.safe_load((tmp_path / f"models/{name}.yml").read_text())
    return run


def test_the_ranking_follows_stars_and_filters_and_leaves_out_contracted_columns(init):
    ranked = {(c["model"], c["column"]): c for c in init()["columns"]}
    assert next(iter(ranked)) == ("orders", "is_paid")
    assert ranked["orders", "is_paid"]["score"] == (1 + 5) * 3
    assert ranked["stg", "state"]["consumers"] == ["revenue"]
    assert ranked["stg", "state"]["models"] == 2
    assert ("orders", "state") not in ranked
    contracted = shop(yaml={"orders": meta(version="1.0.0")})
    assert {c["model"] for c in init(document=contracted)["columns"]} == {"stg", "revenue"}


def test_a_model_that_cannot_be_analysed_reads_every_column(init):
    report = init("orders", document=shop(models=MODELS | {"revenue": "sel {{ ref('orders') }} ("}))
    assert [entry["model"] for entry in report["unanalysed"]] == ["revenue"]
    assert all("revenue" in column["consumers"] for column in report["columns"])


def test_the_draft_holds_what_tests_promise_and_no_more(init):
    document = shop(
        ("unique", "amount", {}, {}),
        ("unique", "id", {}, {}),
        ("not_null", "ID", {}, {}),
        ("accepted_values", "state", {"values": ["no", 1, "it''s"]}, {}),
        ("accepted_values", "amount", {"values": ["{{ var('a') }}"]}, {}),
        ("not_null", "state", {}, {"severity": "WARN"}),
        ("not_null", "amount", {}, {"where": "is_paid"}),
        ("not_null", "is_paid", {}, {"error_if": "> 10"}),
    )
    document["macros"] = {"macro.fieldpact.contract_of": {"macro_sql": ""}}
    report = init("ORDERS", "--owner", "@a: b", document=document)
    assert init.saved()["models"] == [
        {
            "name": "orders",
            **meta(version="1.0.0", key=["id"], owners={"semantic": "@a: b"}),
            "data_tests": ["fieldpact.contract_holds"],
            "columns": [
                {"name": "id"} | meta(required=True),
                {"name": "state"} | meta(allowed_values=["no", "1", "it's"]),
                {"name": "is_paid"},
                {"name": "amount"},
            ],
        }
    ]
    fields = {each["name"]: each["fields"] for each in report["consumers"]}
    assert fields == {"ids": ["id"], "revenue": ["amount", "is_paid"]}


def test_written_terms_win_and_the_older_place_of_meta_is_kept(init):
    text = SCHEMA + "    meta: {fieldpact: {version: 3.0.0, owners: {semantic: us}}}\n"
    report = init("orders", "--owner", "them", files={"models/schema.yml": text})
    (entry,) = init.saved()["models"]
    assert entry["meta"] == {"fieldpact": {"version": "3.0.0", "owners": {"semantic": "us"}}}
    assert "config" not in entry
    assert "--owner is not applied" in report["notes"][0]


def test_terms_from_elsewhere_are_not_hidden(init):
    report = init("orders", document=shop(yaml={"orders": meta(version="2.0.0")}))
    assert "config" not in init.saved()["models"][0]
    assert "from elsewhere" in report["notes"][0]


def test_a_dry_run_writes_nothing(init):
    report = init("orders", "--dry-run")
    assert "+          version: 1.0.0" in report["diff"]
    assert (report["written"], init.saved()) == (False, {"models": [{"name": "orders"}]})


def test_a_source_gets_the_columns_and_types_of_the_catalog(init):
    columns = {"id": {"type": "INTEGER", "index": 1}, "Paid On": {"type": "DATE", "index": 2}}
    catalog = {
        "metadata": {"dbt_schema_version": "https://schemas.getdbt.com/dbt/catalog/v1.json"},
        "nodes": {},
        "sources": {"source.shop.shop.raw": {"columns": columns}},
    }
    files = {
        "target/catalog.json": json.dumps(catalog),
        "models/sources.yml": "sources:\n- name: shop\n  tables:\n  - name: raw\n",
    }
    init("shop.raw", files=files)
    assert init.saved("sources")["sources"][0]["tables"][0]["columns"] == [
        {"name": "id", "data_type": "integer"},
        {"name": "Paid On", "quote": True, "data_type": "date"},
    ]


def test_a_model_with_no_yaml_gets_a_file_beside_its_sql(init):
    document = shop(yaml={"revenue": {"patch_path": None}})
    init("models/revenue.sql", document=document, files={"models/revenue.sql": ""})
    entry = {"name": "revenue", **meta(version="1.0.0"), "columns": [{"name": "total"}]}
    assert init.saved("revenue") == {"models": [entry]}


@pytest.mark.parametrize(
    ("model", "node", "text", "message"),
    [
        ("ordrs", {}, SCHEMA, "Did you mean `orders`?"),
        ("orders", {}, "models:\n\t- name: orders", "line 2, is not valid YAML"),
        ("orders", {}, "- orders", "not a dbt properties file"),
        ("orders", {}, "models: orders", "does not declare `orders`"),
        ("orders", {}, "models: [{name: other}]", "does not declare `orders`"),
        ("orders", {"package_name": "theirs"}, SCHEMA, "belongs to the package `theirs`"),
        ("orders", {"patch_path": "shop://../x.yml"}, SCHEMA, "outside the project"),
        ("orders", {"patch_path": "shop://gone.yml"}, SCHEMA, "gone.yml does not exist"),
    ],
)
def test_bad_input_is_explained_and_nothing_is_written(init, tmp_path, model, node, text, message):
    files = {"models/schema.yml": text}
    assert message in init(model, document=shop(yaml={"orders": node}), files=files, code=2)
    assert (tmp_path / "models/schema.yml").read_text() == text
