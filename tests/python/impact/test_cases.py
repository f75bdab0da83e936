"""Each labelled change, with and without a catalog of the sources."""

from pathlib import Path

import pytest
import yaml

from comparisons import compared, flagged
from projects import project

SPEC = yaml.safe_load(Path(__file__).with_name("cases.yml").read_text(encoding="utf-8"))


def version(case, models, with_catalog):
    tables = case.get("sources", SPEC["default_sources"])
    catalog = {f"raw.{name}": table["columns"] for name, table in tables.items()}
    return project(models, sources=list(catalog), catalog=catalog if with_catalog else None)


def result(case, with_catalog):
    base = version(case, case["models"], with_catalog)
    return compared(base, version(case, case["models"] | case["change"], False))


def is_flagged(label, found):
    model, _, column = label.partition(".")
    return f"{model}.*" in found or f"{model}.{column.encode().lower().decode()}" in found


def misses(case, found):
    # `model.*` may also be met column by column, which these cases never need.
    return [label for label in case["must_flag"] if not is_flagged(label, found)]


@pytest.mark.parametrize("case", SPEC["cases"], ids=lambda case: case["id"])
def test_exact_with_a_catalog(case):
    comparison = result(case, with_catalog=True)
    found = flagged(comparison)
    assert comparison.unanalysed == []
    assert misses(case, found) == []
    assert [label for label in case["must_not_flag"] if is_flagged(label, found)] == []


# Only the source's own columns show that these edits make a name mean something else.
NEED_A_CATALOG = {"added-makes-name-ambiguous"}


@pytest.mark.parametrize("case", SPEC["cases"], ids=lambda case: case["id"])
def test_nothing_missed_without_a_catalog(case):
    if case["id"] not in NEED_A_CATALOG:
        assert misses(case, flagged(result(case, with_catalog=False))) == []


@pytest.mark.parametrize("case", SPEC["cases"], ids=lambda case: case["id"])
def test_a_project_against_itself_reports_nothing(case):
    comparison = compared(*(version(case, case["models"], True) for _ in range(2)))
    assert (comparison.changes, comparison.impacts, comparison.unanalysed) == ([], [], [])
