"""The orders pipeline: a string becomes a number, and a day gains a time."""

import json
import shutil
from collections import Counter

import pytest

from checkout import incidents
from dbt_runs import ROOT, copy_checkout, query, run_dbt
from fieldpact_runs import json_report

DATABASE = "fieldpact.duckdb"
# Each report that uses amount_str, with its places.
PLACES = {
    "finance_reconciliation": ["where", "substr"],
    "zero_value_orders": ["where"],
    "cash_rounding": ["substr"],
    "leading_digit_audit": ["substr"],
    "large_order_review": ["like"],
    "refund_register": ["plain"],
    "ledger_export": ["substr"],
    "top_gift_cards": ["where"],
    "store_price_endings": ["like", "where"],
    "regional_cents": ["substr"],
    "price_points": ["plain"],
    "gift_card_listing": ["plain"],
    "receipt_lines": ["plain", "substr"],
    "small_baskets": ["like"],
    "basic_plan_customers": ["where"],
    "gift_card_campaigns": ["where"],
    "charm_pricing": ["like"],
    "masked_order_feed": ["substr"],
    "last_digit_raffle": ["substr"],
    "subscribers_by_price": ["plain"],
}
MIX = "reports/channel_mix.sql"
APIS = {"order_history_api", "invoice_api", "partner_sales_api"}
NEIGHBOURS = {"orders_by_status", "first_of_june_orders", "orders_by_region", "campaign_reach"}


@pytest.fixture(scope="module")
def healthy(tmp_path_factory, only_pipeline):
    project = only_pipeline("orders", copy_checkout(tmp_path_factory.mktemp("healthy project")))
    return project, run_dbt(project, "build")


@pytest.fixture(scope="module")
def compiled(healthy, edited):
    """Gives the artifacts of the project after some edits, in a folder of their own."""
    project = healthy[0]

    def artifacts(name, *edits):
        with edited(project, *edits):
            run = run_dbt(project, "compile")
        assert run.returncode == 0, run.output
        return shutil.copytree(project / "target", project / name)

    return artifacts


@pytest.fixture(scope="module")
def base(compiled):
    """`dbt build` leaves analyses uncompiled."""
    return compiled("base")


@pytest.fixture(scope="module")
def source_changed(healthy, tmp_path_factory, only_pipeline):
    project = only_pipeline("orders", copy_checkout(tmp_path_factory.mktemp("source changed")))
    shutil.copy(healthy[0] / DATABASE, project)
    incidents.add_time_to_dt(project)
    return project, run_dbt(project, "build", "--select", "raw_orders+")


@pytest.fixture(scope="module")
def report_sql(base):
    nodes = json.loads((base / "manifest.json").read_bytes())["nodes"].values()
    return {
        node["name"]: node["compiled_code"]
        for node in nodes
        if node["resource_type"] == "analysis" and "orders" in node["fqn"]
    }


@pytest.fixture(scope="module")
def retyped(compiled):
    return compiled("retyped", incidents.retype_amount)


@pytest.fixture(scope="module")
def pull_request(base, retyped):
    return json_report("diff", base, retyped)


@pytest.fixture(scope="module")
def what_if(base):
    retype = ("--retype", incidents.NEW_AMOUNT_TYPE)
    return json_report("impact", "ads_order_d.amount_str", "--artifacts", base, *retype)


@pytest.fixture(params=["pull_request", "what_if"])
def report(request):
    return request.getfixturevalue(request.param)[1]


def kind_of(place):
    sql = place["sql"].lower()
    return next(
        (kind for kind in ("substr", "like") if kind in sql), "where" if "'" in sql else "plain"
    )


def test_a_healthy_build_passes_with_no_warning(healthy):
    _, build = healthy
    assert build.returncode == 0, build.output
    assert "warning" not in build.output.lower()


def test_every_report_runs_and_finds_rows(healthy, report_sql):
    assert report_sql.keys() == PLACES.keys() | NEIGHBOURS
    assert [name for name, sql in report_sql.items() if not query(healthy[0] / DATABASE, sql)] == []


def test_exactly_the_20_reports_and_3_apis_are_reached(report):
    owners = {consumer["name"]: consumer["owner"] for consumer in report["consumers"]}
    assert owners.keys() == PLACES.keys() | APIS
    assert Counter(owners[name] for name in PLACES) == {"finance": 7, "sales": 7, "marketing": 6}
    assert report["unanalysed"] == []


def test_exactly_the_23_places_are_listed(report):
    found = sorted((place["model"], kind_of(place)) for place in report["places"])
    assert found == sorted((name, kind) for name, kinds in PLACES.items() for kind in kinds)
    assert Counter(kind for _, kind in found) == {"where": 6, "substr": 8, "like": 4, "plain": 5}


def test_the_retype_scores_18(report):
    scores = [change["score"] for change in report["changes"] if change["column"] == "amount_str"]
    assert set(scores) == {18}


def test_the_pull_request_waits_until_every_owner_has_signed(pull_request, base, retyped, tmp_path):
    code, report = pull_request
    assert (code, report["verdict"]) == (1, "review")
    teams = [signoff["names"][0] for signoff in report["signoffs"]]
    assert len(teams) == 7  # the model's owner, three departments and three APIs
    approvals = [
        {"by": f"reviewer-{at}", "teams": team, "fingerprint": report["fingerprint"]}
        for at, team in enumerate(teams)
    ]
    file = tmp_path / "approvals.json"
    for given, outcome in ((approvals[1:], (1, "review")), (approvals, (0, "pass"))):
        file.write_text(json.dumps(given))
        code, signed = json_report("diff", base, retyped, "--approvals", file)
        assert (code, signed["verdict"]) == outcome


def test_only_the_contract_notices_that_dt_gained_a_time(source_changed, report_sql):
    project, build = source_changed
    assert build.status("ads_order_d") == "success"  # its types are enforced
    assert query(project / DATABASE, report_sql["first_of_june_orders"]) == []
    assert build.status("ads_order_d_contract_holds") == "fail"


def test_a_hive_script_carries_channel_to_a_report_outside_dbt(base):
    options = ("--artifacts", base, "--config", ROOT / "jobs/orders/fieldpact.yml")
    _, found = json_report("impact", "ads_order_d.channel", *options)
    assert ["ads_order_d.channel", "dw.channel_daily.sales_channel", f"{MIX}.sales_channel"] in [
        impact["path"] for impact in found["impacts"]
    ]
    assert {each["name"]: each["owner"] for each in found["consumers"]}[MIX] == "growth"
    _, found = json_report("impact", "ads_order_d.amount_str", *options)
    assert {each["name"] for each in found["consumers"]} == PLACES.keys() | APIS
