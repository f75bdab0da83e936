"""Artifacts of public projects. They are not ours to ship, so these tests skip without them."""

import gzip

import pytest

from comparisons import compared, flagged
from dbt_runs import ROOT
from fieldpact.artifacts.load import load_project

MANIFESTS = ROOT.parent / "shared/manifests"
FOLDERS = sorted(str(p.parent.relative_to(MANIFESTS)) for p in MANIFESTS.rglob("manifest.json.gz"))
pytestmark = pytest.mark.skipif(not FOLDERS, reason="the real manifests are not here")


@pytest.fixture
def real(tmp_path):
    def load(name):
        folder = tmp_path / name
        if not folder.exists():
            folder.mkdir(parents=True)
            for packed in (MANIFESTS / name).glob("*.json.gz"):
                (folder / packed.stem).write_bytes(gzip.decompress(packed.read_bytes()))
        return load_project(folder)

    return load


@pytest.mark.parametrize("name", FOLDERS)
def test_a_manifest_against_itself_reports_nothing(real, name):
    found = compared(real(name), real(name))
    assert found.models > 0
    assert (found.changes, found.impacts, found.notes) == ([], [], [])


def test_new_window_partitions_are_seen_and_a_longer_calendar_is_not(real):
    found = compared(real("zendesk_windows/base"), real("zendesk_windows/head"))
    hours, combined = "int_zendesk__reply_time_business_hours", "int_zendesk__reply_time_combined"
    assert {change.model for change in found.changes} == {hours, combined}
    assert flagged(found) >= {
        f"{hours}.sum_lapsed_business_minutes",
        f"{hours}.is_breached_during_schedule",
        f"{hours}.sla_breach_exact_time",
        f"{combined}.day_index",
        f"{combined}.first_sla_breach_at",
        f"{combined}.sum_lapsed_business_minutes_new",
    }
    assert any("int_zendesk__calendar_spine" in note for note in found.notes)


def test_one_cast_is_seen_and_a_new_schema_is_not(real):
    assert flagged(compared(real("netsuite_cast/base"), real("netsuite_cast/head"))) == {
        "stg_netsuite2__vendors.create_date_at",
        "netsuite2__transaction_details.vendor_create_date",
    }


def test_ctes_that_become_models_change_nothing(real):
    found = compared(real("jaffle_refactor/base"), real("jaffle_refactor/head"))
    assert (found.changes, found.impacts) == ([], [])
