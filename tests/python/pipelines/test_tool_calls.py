"""The tool_calls pipeline, healthy and in both forms of its incident, on real dbt."""

import json

import pytest

from checkout import incidents
from dbt_runs import query
from fieldpact_runs import json_report

DATABASE = "fieldpact.duckdb"
READERS_SEE = ["tool_call_events", "rerank_training_labels", "provider_health_dashboard"]


def value(project, sql):
    return query(project / DATABASE, sql)[0][0]


def test_a_healthy_build_passes_with_no_warning(healthy):
    _, build = healthy
    assert build.returncode == 0, build.output
    assert {row["status"] for row in build.results.values()} <= {"success", "pass", "no-op"}
    assert "warning" not in build.output.lower()
    assert "deprecat" not in build.output.lower()


def test_the_new_definition_would_lift_success_from_82_to_96_percent(healthy):
    rate = "select avg(({})::int) from tool_call_events"
    assert value(healthy[0], rate.format("success")) == pytest.approx(0.82, abs=0.005)
    assert value(healthy[0], rate.format(incidents.NEW_SUCCESS)) == pytest.approx(0.96, abs=0.005)


def test_both_spellings_of_a_timeout_are_published_as_one(healthy):
    spellings = "select list(distinct error_type) from {} where error_type like '%timeout'"
    written = value(healthy[0], spellings.format("raw_tool_calls"))
    assert sorted(written) == ["provider_timeout", "timeout"]
    assert value(healthy[0], spellings.format("tool_call_events")) == ["timeout"]


def test_each_frequent_tool_fails_at_least_30_times_on_each_of_14_days(healthy):
    failures = query(
        healthy[0] / DATABASE,
        "select count(*) from tool_call_events where not success and finalized_at is not null "
        "and tool_name in ('search', 'maps') group by tool_name, created_at::date",
    )
    assert len(failures) == 2 * 14
    assert min(failures) >= (30,)


def test_only_usable_results_outside_an_outage_become_positive_labels(healthy):
    labels = query(
        healthy[0] / DATABASE,
        """select distinct label_for_rerank, result_usable, exists (
               select 1 from raw_provider_outages as outage
               where outage.provider = event.provider
                 and created_at >= started_at and created_at < ended_at)
           from rerank_training_labels join tool_call_events as event using (event_id)""",
    )
    assert set(labels) == {
        ("positive", True, False),
        ("negative", False, False),
        ("exclude", True, False),
        ("exclude", False, False),
        ("exclude", False, True),
    }


def test_the_published_model_carries_the_contract(healthy):
    nodes = json.loads((healthy[0] / "target/manifest.json").read_bytes())["nodes"]
    events = nodes["model.fieldpact.tool_call_events"]
    success = events["columns"]["success"]["config"]["meta"]["fieldpact"]
    assert events["contract"]["enforced"]
    assert events["config"]["meta"]["fieldpact"]["version"] == "2.1.0"
    assert "deprecated" in success
    assert [example["case"] for example in success["negative_examples"]] == ["provider timed out"]


def test_every_declared_rule_is_run_by_a_test(healthy):
    assert value(healthy[0], "select bool_and(enabled) from data_quality_rules")


def test_the_producers_change_fails_only_the_rules_about_meaning(producer_changed):
    _, build = producer_changed
    assert build.returncode == 1, build.output
    assert build.status("tool_call_events_candidate") == "success"  # its types are enforced
    assert build.status("unique_tool_call_events_candidate_event_id") == "pass"
    assert build.status("not_null_tool_call_events_candidate_success") == "pass"
    assert build.status("tool_call_events_contract_holds") == "fail"
    assert build.status("timeout_is_never_success") == "fail"
    assert build.status("provider_success_is_not_dispatch_accepted") == "warn"


@pytest.mark.parametrize("table", READERS_SEE)
def test_readers_keep_the_last_good_table(healthy, producer_changed, table):
    project, build = producer_changed
    rows = f"select * from {table} order by all"
    assert build.status(table) == "skipped"
    assert query(project / DATABASE, rows) == query(healthy[0] / DATABASE, rows)


def test_the_sql_edit_is_blocked_and_names_every_consumer(base, compiled):
    code, report = json_report("diff", base, compiled("redefined", incidents.edit_success_sql))
    assert (code, report["verdict"]) == (1, "block")
    assert {consumer["name"] for consumer in report["consumers"]} == {
        "ops_provider_health_dashboard",
        "low_success_alert",
        "rerank_daily_training_set",
        "failure_case_eval_sampler",
    }
    assert sum(consumer["criticality"] == "high" for consumer in report["consumers"]) == 3
    assert report["unanalysed"] == []
    [proof] = report["contradictions"]
    assert (proof["case"], proof["witness"]["after"]) == ("provider timed out", True)
    assert proof["witness"]["row"]["error_type"] == "timeout"


def test_the_project_passes_against_itself(healthy, base):
    code, report = json_report("diff", healthy[0] / "target", base)
    assert (code, report["verdict"], report["changes"]) == (0, "pass", [])
