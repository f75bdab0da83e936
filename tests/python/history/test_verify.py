"""`fieldpact verify`, from a real report and the files that dbt writes."""

import json
from pathlib import Path

import pytest

from chat_server import ChatServer
from local_server import Reply
from releases import REDEFINED, STG, TESTS, WITHOUT_AMOUNT, ran, release, run, stale


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def verify(*arguments):
    result = run("verify", "report.json", *arguments, "--format=json")
    found = json.loads(result.stdout)
    assert result.exit_code == (found["verdict"] != "verified"), result.stderr
    return found


def certainties(found):
    return {each["name"]: each["ties"][0]["certainty"] for each in found["failures"]}


def test_a_clean_run_is_verified_and_agrees():
    fingerprint = release(REDEFINED)
    ran()
    found = verify()
    assert (found["verdict"], found["agreement"]) == ("verified", {fingerprint: "agreed"})


def test_a_test_is_tied_only_if_it_reads_what_changed():
    release(REDEFINED)
    ran(**dict.fromkeys(TESTS, "fail"))
    found = verify()
    likely = dict.fromkeys(("paid_set", "paid_has_id", "refers"), "likely")
    assert certainties(found) == likely | {"opaque": "possible"}
    assert {each["name"] for each in found["unpredicted"]} == TESTS.keys() - certainties(found)


def test_a_change_of_rows_reaches_every_test_below():
    release(f"{STG} where amount > 0")
    ran(id_set="fail", opaque="fail")
    assert certainties(verify()) == {"id_set": "likely", "opaque": "likely"}


def test_the_rollback_names_the_file_and_what_a_rebuild_leaves_wrong():
    release(REDEFINED)
    ran(paid_set="fail")
    found = verify()
    [failure], [step] = found["failures"], found["rollback"]
    assert failure["ties"][0]["path"] == ["stg.status", "orders.paid"]
    assert failure["consumers"] == [{"name": "funnel", "owners": ["growth"]}]
    assert (step["file"], step["column"]) == ("models/stg.sql", "status")
    assert (step["owners"], step["full_refresh"]) == (["platform"], ["orders"])
    assert "Rebuild `orders` with --full-refresh" in run("verify", "report.json").stdout


def test_a_predicted_break_and_what_it_skips():
    fingerprint = release(WITHOUT_AMOUNT)
    ran(revenue="error", board="skipped")
    found = verify()
    assert (found["verdict"], certainties(found)) == ("failed", {"revenue": "predicted"})
    assert found["failures"][0]["skipped"] == ["board"]
    assert found["failures"][0]["consumers"] == [{"name": "money", "owners": ["finance"]}]
    assert found["agreement"] == {fingerprint: "agreed"}


def test_a_predicted_break_that_builds_is_a_false_alarm():
    fingerprint = release(WITHOUT_AMOUNT)
    ran()
    found = verify()
    assert "revenue" in [each["model"] for each in found["false_alarms"]]
    assert found["agreement"] == {fingerprint: "false-alarm"}


@pytest.mark.parametrize(
    ("message", "certainty", "advice"),
    [("cannot cast STATUS", "likely", "Roll back the"), ("disk full", "possible", "Check the")],
)
def test_the_error_says_how_sure_a_models_tie_is(message, certainty, advice):
    release(REDEFINED)
    ran(orders=("error", message))
    assert certainties(verify()) == {"orders": certainty}
    assert f"{advice} change to `stg.status`" in run("verify", "report.json").stdout


@pytest.mark.parametrize(
    ("model", "late", "agreement"),
    [("staff", False, ["agreed"]), ("revenue", False, ["missed"]), ("revenue", True, [])],
)
def test_only_an_unexplained_failure_below_the_change_is_a_miss(model, late, agreement):
    release(REDEFINED)
    ran(**{model: "error"})
    if late:
        stale("raw.orders")
    found = verify()
    assert (found["verdict"], found["rollback"]) == ("unexplained", [])
    assert found["unpredicted"][0]["stale_sources"] == ["raw.orders"] * late
    assert [each["name"] for each in found["unpredicted"]] == [model] + ["raw.orders"] * late
    assert list(found["agreement"].values()) == agreement


def test_unit_tests_and_hooks():
    release(REDEFINED)
    keys = ("unit_test.shop.stg.own", "unit_test.shop.orders.mocked", "operation.shop.grants")
    ran(**dict.fromkeys(keys, "error"))
    found = verify()
    assert certainties(found) == {"own": "likely"}
    assert {f["name"]: f["below"] for f in found["unpredicted"]} == {"grants": [], "mocked": []}


def test_a_warning_is_tied_but_rolls_nothing_back():
    release(REDEFINED)
    ran(paid_set="warn")
    found = verify()
    assert (found["verdict"], found["rollback"]) == ("verified", [])
    assert certainties(found) == {"paid_set": "likely"}


def test_what_did_not_run_is_not_verified():
    release(REDEFINED)
    ran(only=True, stg="success", paid_set="pass")
    found = verify()
    assert (found["verdict"], found["agreement"]) == ("incomplete", {})
    assert found["not_run"] == ["orders", "opaque", "paid_has_id", "refers"]


@pytest.mark.parametrize("order", [("first", "retry"), ("retry", "first")])
def test_a_retry_replaces_a_failure_in_either_order(order):
    release(REDEFINED)
    ran("first", orders="error")
    ran("retry", at="02", only=True, orders="success")
    assert verify(*(f"--results={name}" for name in order))["verdict"] == "verified"


def test_each_pull_request_of_a_release_answers_for_itself():
    other = release(STG.replace("amount,", "amount * 2 as amount,"), "other.json")
    release(REDEFINED)
    ran(revenue=("error", "total overflows"))
    found = verify("other.json")
    assert [step["column"] for step in found["rollback"]] == ["amount"]
    assert found["agreement"][other] == "agreed" and not found["unpredicted"]


def test_owners_are_alerted_once_and_without_the_data(monkeypatch):
    release(REDEFINED)
    ran(paid_set=("error", "bad value 4111-1111"), staff="error")
    with ChatServer(monkeypatch) as chat:
        Path("fieldpact.yml").write_text(json.dumps({"chat": [chat.keys("wecom")]}))
        assert {each["status"] for each in verify("--dry-run")["alerts"]} == {"would-send"}
        assert not chat.taken and not Path(".fieldpact").exists()
        chat.fail(Reply({"errcode": 93000}))
        broken = run("verify", "report.json")
        assert broken.exit_code == 2 and "Roll back" in broken.stdout
        statuses = {each["owner"]: each["status"] for each in verify()["alerts"]}
        told = dict.fromkeys(("people", "platform", "sales"), "already-sent")
        assert statuses == told | {"growth": "sent"}
        assert "`funnel`" in chat.shown() and "Roll back" in chat.shown()
        assert all("4111" not in chat.shown(at) for at in range(4))


def test_a_report_saved_by_powershell_reads_the_same():
    release(REDEFINED)
    ran(paid_set="fail")
    clean = verify()
    Path("report.json").write_text(Path("report.json").read_text(), "utf-16", newline="\r\n")
    assert verify() == clean


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda: ran(which="compile"), "written by `dbt compile`"),
        (lambda: ran(stg="exploded"), "unknown status `exploded`"),
        (lambda: ran(only=True, other="success"), "none of the 1 results"),
        (lambda: Path("target/run_results.json").unlink(), "run_results.json does not exist"),
        (lambda: Path("base/manifest.json").replace("target/run_results.json"), "manifest/v12"),
        (lambda: Path("target/sources.json").write_text("[" * 100_000), "not valid JSON"),
        (lambda: Path("report.json").write_text(""), "report.json is empty"),
        (lambda: Path("report.json").write_text("Blocked: ..."), "--format json"),
        (lambda: Path("report.json").write_text('{"schema_version": 1}'), "is not a report"),
        (lambda: Path("report.json").write_text('{"schema_version": 2}'), "a later release"),
    ],
)
def test_bad_input_is_explained_and_records_nothing(spoil, complaint):
    release(REDEFINED)
    ran()
    spoil()
    result = run("verify", "report.json")
    assert (result.exit_code, result.stdout) == (2, "")
    assert complaint in result.stderr and not Path(".fieldpact").exists()
