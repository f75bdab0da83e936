"""fieldpact.yml and `--approvals`, through the command."""

import json

import pytest
import yaml
from click.testing import CliRunner

from fieldpact.cli.main import main
from gate.changes import NO_EXAMPLE, REDEFINE, WIDEN, Shop, levels, put, report_on
from projects import write

WAIVER = {"rule": "contract-weakened", "reason": "Agreed in the review.", "expires": "2026-06-15"}


@pytest.mark.parametrize(
    ("policy", "verdict"),
    [
        ({}, "review"),
        ({"mode": "warn"}, "pass"),
        ({"warn_until": "2026-06-15"}, "pass"),
        ({"mode": "warn", "warn_until": "2026-06-14"}, "review"),
        ({"rules": {"contract-weakened": "block"}}, "block"),
        ({"rules": {"contract-weakened": False}}, "pass"),
        ({"waivers": [WAIVER]}, "pass"),
        ({"waivers": [WAIVER | {"expires": "2026-06-14"}]}, "review"),
        ({"waivers": [WAIVER | {"rule": "reworded"}]}, "review"),
        ({"waivers": [WAIVER | {"model": "orders", "column": "PAID"}]}, "pass"),
        ({"waivers": [WAIVER | {"model": "orders", "column": "amount"}]}, "review"),
        ({"waivers": [WAIVER | {"model": "stg"}]}, "review"),
    ],
)
def test_the_bases_policy_decides(policy, verdict):
    assert report_on(NO_EXAMPLE, given=[put("config.policy", policy)]).verdict == verdict


def test_excusing_the_version_does_not_excuse_the_signatures():
    given = [NO_EXAMPLE, put("config.policy.rules", {"major-version-missing": "warn"})]
    expected = {"major-version-missing": "warn", "meaning-changed": "review"}
    assert levels(report_on(WIDEN, given=given)) == expected


@pytest.fixture
def folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, shop in (("base", Shop()), ("head", Shop().edited(*REDEFINE))):
        write(tmp_path / name / "target", shop.manifest())
        (tmp_path / name / "dbt_project.yml").touch()
        (tmp_path / name / "fieldpact.yml").write_text(yaml.safe_dump(shop.config))
    return tmp_path


def diff(*options, sides=("base/target", "head/target")):
    return CliRunner().invoke(main, ["diff", *sides, "--format", "json", *options])


def test_the_policy_is_read_beside_the_bases_project(folders):
    (folders / "head/fieldpact.yml").write_text("policy: {mode: warn}")
    assert diff().exit_code == 1
    assert "policy-changed" in diff().stdout
    (folders / "base/fieldpact.yml").write_text("policy: {mode: warn}")
    assert diff().exit_code == 0


def test_a_copy_that_may_be_the_pull_requests_is_not_obeyed(folders):
    (folders / "base/target").rename(folders / "head/old")
    (folders / "head/fieldpact.yml").write_text("policy: {mode: warn}")
    sides = ("head/old", "head/target")
    ignored = diff(sides=sides)
    assert (ignored.exit_code, "--config" in ignored.stderr) == (1, True)
    assert diff("--config", "head/fieldpact.yml", sides=sides).exit_code == 0


@pytest.mark.parametrize("dump", [json.dumps, yaml.safe_dump])
def test_a_release_system_signs_through_a_file(folders, dump):
    fingerprint = json.loads(diff().stdout)["fingerprint"]
    approvals = [{"by": by, "fingerprint": fingerprint} for by in ("@data-owner", "finance-owner")]
    for document, code in ((approvals, 0), ({"author": "data-owner", "approvals": approvals}, 1)):
        (folders / "signed").write_text(dump(document), encoding="utf-8-sig")
        assert diff("--approvals", "signed").exit_code == code


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("polcy: {}", "unknown key `polcy`. Did you mean `policy`?"),
        ("policy: {rules: {meaning-chnged: warn}}", "Did you mean `meaning-changed`?"),
        ("policy: {mode: off}", "Choose from enforce, warn"),
        ("policy: {waivers: [{rule: renamed, reason: late}]}", "`expires`"),
        ("policy: {waivers: [{rule: renamed, expires: 2027-01-01}]}", "`reason`"),
        ("policy: {warn_until: 2027-02-30}", "write it as 2027-03-31"),
        ("policy: {mode: enforce}\npolicy: {mode: warn}", "line 2"),
        ("teams: {@acme/data: [a]}", "quote names that start with @"),
        ("a: &a [*a]", "values"),
        ("chat: {slack: 'https://chat.example/secret'}", "(an address)"),
    ],
)
def test_a_mistake_in_the_file_is_named(folders, text, said):
    (folders / "base/fieldpact.yml").write_text(text)
    result = diff()
    assert (result.exit_code, result.stdout) == (2, "")
    assert said in result.stderr
    assert "fieldpact.yml" in result.stderr
