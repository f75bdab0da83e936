"""The supplier's incident, from the contract's YAML through `fieldpact accept` to a dbt model."""

import json
from types import SimpleNamespace

import pytest

from checkout.data import store_sales
from checkout.data.store_sales import CHANGES, NEXT_DAY, WEEK, sales, write_delivery
from dbt_runs import copy_checkout, query, run_dbt
from fieldpact_runs import json_report


@pytest.fixture(scope="module")
def story(tmp_path_factory, only_pipeline):
    folder = tmp_path_factory.mktemp("store_sales")
    project, zones = (
        only_pipeline("store_sales", copy_checkout(folder / "project")),
        folder / "zones",
    )
    fresh = run_dbt(project, "build", "--exclude", "path:models/registry")
    assert fresh.returncode == 0, fresh.output

    def accept(day, change=None):
        file = write_delivery(folder / (change or "good"), day, change)
        return json_report(*store_sales.accept_arguments(file, day, zones, project / "target"))

    week = [accept(day) for day in WEEK]
    bad = {change: accept(NEXT_DAY, change) for change in CHANGES}
    variables = json.dumps({"zones": str(zones)})
    built = run_dbt(project, "build", "--select", "region_daily_sales", "--vars", variables)
    assert built.returncode == 0, built.output
    return SimpleNamespace(project=project, week=week, bad=bad, corrected=accept(NEXT_DAY))


def test_ordinary_days_pass_every_gate(story):
    for code, report in [*story.week, story.corrected]:
        assert [gate for gate in report["gates"] if gate["status"] != "pass"] == []
        assert (code, report["verdict"]) == (0, "accepted")


@pytest.mark.parametrize(
    ("change", "gate", "named"),
    [
        ("unpadded_store_id", "types", "store_id"),
        ("new_status", "meaning", "PARTIAL_DONE"),
        ("fee_in_amount", "meaning", "service_fee"),
    ],
)
def test_each_change_alone_is_rejected_and_named(story, change, gate, named):
    code, report = story.bad[change]
    rejecting = {each["gate"]: each for each in report["gates"] if each["status"] == "reject"}
    assert (code, list(rejecting)) == (1, [gate])
    assert named in json.dumps(rejecting[gate])


def test_the_model_reads_the_good_week_to_the_cent_and_nothing_else(story):
    done = {day: [row["amount"] for row in sales(day) if row["status"] == "DONE"] for day in WEEK}
    assert query(
        story.project / "fieldpact.duckdb",
        "select sales_date, sum(completed_orders), sum(revenue) from region_daily_sales "
        "group by 1 order by 1",
    ) == [(day, len(amounts), sum(amounts)) for day, amounts in done.items()]
