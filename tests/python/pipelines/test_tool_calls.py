"""The tool_calls pipeline through its incident. Expected rows come from the made-up traffic."""

import hashlib
import json
from collections import Counter
from datetime import date

import pytest

from checkout import ROOT, incidents
from checkout.data import tool_call_seeds, tool_call_traffic
from fieldpact_runs import json_report
from tool_call_story import READERS_SEE, Story, seed_rows

pytestmark = pytest.mark.engines

CALLS = dict(enumerate(tool_call_traffic.calls(), start=1))
TRIAL, WEEK = tool_call_seeds.TRIAL, incidents.POLLUTED_WEEK
NEGATIVE = ("tool_not_applicable", "empty_unhelpful_result")
KEPT = ("accepted", "copied", "no_followup")


@pytest.fixture(scope="module")
def story(engine, tmp_path_factory, only_pipeline, edited):
    project = engine.checkout(tmp_path_factory.mktemp("tool_calls"))
    only_pipeline("tool_calls", project.folder)
    return Story(project, edited)


def is_lost(call, polluted):
    return polluted[0] <= call.created_at < tool_call_seeds.RESPONSES_KEPT_FROM


def true_label(call, polluted):
    if call.in_outage:
        return "exclude", "provider_outage"
    if is_lost(call, polluted):
        return "exclude", "raw_facts_gone"
    if call.feedback in NEGATIVE:
        return "negative", call.feedback
    if call.usable and call.feedback in KEPT:
        return "positive", "usable_and_kept"
    return "exclude", "no_clear_signal"


def by_event(step, table, *columns):
    return {row["event_id"]: tuple(row[name] for name in columns) for row in step.tables[table]}


def labels(step):
    return by_event(step, "rerank_training_labels", "label_for_rerank", "label_reason")


@pytest.mark.parametrize("step", ["healthy", "second"])
def test_good_data_builds_with_no_warning(story, step):
    step = getattr(story, step)
    assert step.with_status("warn", "fail", "error", "skipped") == set(), step.build.output
    assert "deprecat" not in step.build.output.lower()


def test_a_second_build_gives_the_same_rows(story):
    assert story.second.tables == story.healthy.tables


def test_the_new_definition_would_lift_success_from_82_to_96_percent(story):
    events = story.healthy.tables["tool_call_events"]
    shares = [sum(row[f] for row in events) / len(events) for f in ("success", "dispatch_accepted")]
    assert shares == pytest.approx([0.82, 0.96], abs=0.005)


def test_both_spellings_of_a_timeout_are_published_as_one(story):
    written = {row["error_type"] for row in seed_rows(ROOT, "raw_tool_calls")}
    published = {row["error_type"] for row in story.healthy.tables["tool_call_events"]}
    assert {"timeout", "provider_timeout"} <= written
    assert {"timeout", "provider_timeout"} & published == {"timeout"}


def test_every_declared_rule_is_run_by_a_test(story):
    assert {rule["enabled"] for rule in story.rules} == {True}


def test_each_label_is_what_really_happened(story):
    assert labels(story.healthy) == {id: true_label(call, TRIAL) for id, call in CALLS.items()}
    versions = by_event(story.healthy, "rerank_training_labels", "source_contract_version")
    assert set(versions.values()) == {("2.1.0",)}


def test_the_evaluation_set_is_the_same_200_failures_a_day_on_every_engine(story):
    failures = [
        (id, call)
        for id, call in CALLS.items()
        if not call.usable and call.latency_ms is not None and not is_lost(call, TRIAL)
    ]
    failures.sort(key=lambda failure: hashlib.md5(f"t{failure[0]:x}".encode()).hexdigest())
    expected = {}
    for day in {call.created_at.date() for call in CALLS.values()}:
        today = [(id, call) for id, call in failures if call.created_at.date() == day]
        outage = [id for id, call in today if call.in_outage][:20]
        ordinary = [id for id, call in today if not call.in_outage][: 200 - len(outage)]
        expected |= dict.fromkeys(outage, ("outage",)) | dict.fromkeys(ordinary, ("ordinary",))
    assert len(expected) == 200 * tool_call_traffic.DAYS
    assert by_event(story.healthy, "eval_tool_failure_v3", "stratum") == expected


def test_each_failure_has_one_of_five_labels(story):
    drawn = by_event(story.healthy, "eval_tool_failure_v3", "failure_label")
    provider = ["timeout", "provider_timeout", "http_error", "business_error", "malformed_payload"]
    assert {(CALLS[id].outcome.error_type, label) for id, (label,) in drawn.items()} == {
        ("tool_not_applicable", "wrong_tool"),
        ("missing_parameters", "missing_parameters"),
        ("ambiguous_request", "ambiguous_request"),
        (None, "unusable_result"),
        *((error, "provider_failure") for error in [*provider, "queue_full"]),
    }


def test_the_reports_count_each_known_outcome_and_alert_on_the_long_outage(story):
    known = [c for c in CALLS.values() if c.latency_ms is not None and not is_lost(c, TRIAL)]
    tables = story.healthy.tables
    weeks = {(r["week_start"], r["provider"]): r["calls"] for r in tables["provider_weekly_report"]}
    assert weeks == Counter(
        (date.fromisocalendar(*call.created_at.isocalendar()[:2], 1), call.tool.provider)
        for call in known
    )
    assert [(r["call_date"], r["provider"], r["reason"]) for r in tables["provider_alerts"]] == [
        (date(2026, 6, 10), "atlas", "low_success")
    ]


def test_the_producers_change_fails_only_the_rules_about_meaning(story):
    step = story.producer_changed
    assert step.build.returncode == 1
    assert step.build.status("tool_call_events_candidate") == "success"  # its types are enforced
    assert step.with_status("pass") >= {
        "unique_tool_call_events_candidate_event_id",
        "not_null_tool_call_events_candidate_event_id",
        "not_null_tool_call_events_candidate_success",
    }
    assert step.with_status("fail", "error") == {
        "tool_call_events_contract_holds",
        "timeout_is_never_success",
        "provider_success_waits_for_finalized_at",
        "provider_success_is_set_once",
    }
    assert step.with_status("warn") == {
        "provider_success_is_not_dispatch_accepted",
        "success_jump_is_explained",
    }
    # The trial's hour is declared, so it is replayed.
    timeouts = [
        call
        for call in CALLS.values()
        if call.outcome.provider_status == "TIMEOUT"
        and call.created_at >= WEEK[0]
        and not TRIAL[0] <= call.created_at < TRIAL[1]
    ]
    assert step.build.results["timeout_is_never_success"]["failures"] == len(timeouts)


def test_bad_labels_and_skewed_samples_break_the_other_four_rules(story):
    step = story.mislabelled
    assert step.with_status("fail", "error") == {
        "positive_label_traces_to_usable_event",
        "no_label_in_an_outage",
    }
    assert step.with_status("warn") == {"label_ratio_is_steady", "eval_mix_matches_live_traffic"}


@pytest.mark.parametrize("table", READERS_SEE)
def test_readers_keep_the_last_good_table(story, table):
    assert story.producer_changed.build.status(table) == "skipped"
    assert story.producer_changed.tables[table] == story.healthy.tables[table]


def test_an_unusable_positive_label_keeps_the_training_set_from_being_built(story):
    step = story.mislabelled
    assert any(
        label == "positive" and not CALLS[id].usable for id, (label, _) in labels(step).items()
    )
    assert step.build.status("rerank_training_set") == "skipped"
    assert step.tables["rerank_training_set"] == story.replayed.tables["rerank_training_set"]


def test_stale_rows_are_flagged_and_stay_out_of_the_weekly_report(story):
    fresh, late = story.replayed.tables, story.late.tables
    dashboard = "provider_health_dashboard"
    assert {row["is_stale"] for row in fresh[dashboard]} == {False}
    assert late[dashboard] == [row | {"is_stale": True} for row in fresh[dashboard]]
    assert fresh["provider_weekly_report"] and not late["provider_weekly_report"]
    assert [row["reason"] for row in late["provider_alerts"]].count("stale_data") == 3
    assert story.late.build.status("tool_call_events_is_fresh") == "warn"


def test_the_samples_of_an_outage_stay_out_of_the_training_set(story):
    trained = by_event(story.healthy, "rerank_training_set", "label_for_rerank")
    down = {id for id, call in CALLS.items() if call.in_outage}
    assert down and not down & trained.keys()
    assert trained == {
        id: (label,) for id, (label, _) in labels(story.healthy).items() if label != "exclude"
    }


def test_a_consumer_of_another_version_fails_with_the_migration_note(story):
    result = story.late.build.results["rerank_training_set"]
    assert result["status"] == "error"
    assert "Read provider_success instead of success." in result["message"]
    assert story.late.tables["rerank_training_set"] == story.replayed.tables["rerank_training_set"]


def test_the_replayed_week_is_published_and_its_lost_day_is_said(story):
    step = story.replayed
    assert step.with_status("warn", "fail", "error", "skipped") == {"success_jump_is_explained"}
    assert "too little data" in step.build.output


def test_replay_restores_what_happened_and_excludes_what_is_gone(story):
    assert labels(story.replayed) == {id: true_label(call, WEEK) for id, call in CALLS.items()}
    outcome = ("tool_call_events", "provider_success", "result_usable", "provider_status")
    before, after = by_event(story.healthy, *outcome), by_event(story.replayed, *outcome)
    assert [id for id in CALLS if before[id] != after[id] and not is_lost(CALLS[id], WEEK)] == []
    days = {row["call_date"] for row in story.replayed.tables["provider_health_dashboard"]}
    assert WEEK[0].date() not in days


def test_the_analysis_counts_the_labels_that_flipped(story):
    def as_logged(call):
        if call.in_outage:
            return "exclude"
        if call.feedback in NEGATIVE:
            return "negative"
        accepted = call.outcome.dispatch_state not in ("rejected", "dropped")
        return "positive" if accepted and call.feedback in KEPT else "exclude"

    expected = Counter(
        ("lost" if is_lost(call, WEEK) else "replayed", as_logged(call), true_label(call, WEEK)[0])
        for call in CALLS.values()
        if call.created_at >= WEEK[0]
    )
    assert expected["replayed", "positive", "exclude"] > 100
    assert story.flips == sorted((*kind, kind[1] != kind[2], n) for kind, n in expected.items())


def test_a_rewritten_raw_response_stops_publication(story):
    assert story.rewritten.with_status("fail", "error") == {"raw_responses_are_append_only"}
    assert story.rewritten.build.status("tool_call_events") == "skipped"


def test_the_published_model_carries_the_contract(story):
    nodes = json.loads((story.base / "manifest.json").read_bytes())["nodes"]
    events = nodes["model.fieldpact.tool_call_events"]
    success = events["columns"]["success"]["config"]["meta"]["fieldpact"]
    assert events["contract"]["enforced"]
    assert events["config"]["meta"]["fieldpact"]["version"] == "2.1.0"
    assert "deprecated" in success
    assert [example["case"] for example in success["negative_examples"]] == ["provider timed out"]


def test_the_sql_edit_is_blocked_and_names_every_consumer(story):
    code, report = json_report("diff", story.base, story.redefined)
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


def test_the_project_passes_against_itself(story):
    code, report = json_report("diff", story.built, story.base)
    assert (code, report["verdict"], report["changes"], report["unanalysed"]) == (0, "pass", [], [])
    assert json_report("lineage", story.base)[1]["unanalysed"] == []
