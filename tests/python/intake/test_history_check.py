"""Gate 8 with nothing but history to go by."""

from datetime import timedelta

import pytest

from intake.row_batches import judged, rows_of, terms
from intake.simulated_suppliers import MONDAY, day_sql, trial


@pytest.mark.parametrize(
    ("kind", "size"),
    [("price list", 100), ("whole tens of cents", 2_000), ("any amount, with tax", 100)],
)
def test_a_fee_is_held_and_ordinary_days_are_not(tmp_path, kind, size):
    days = list(trial(tmp_path / "day.parquet", kind, size, 0, 8))
    assert [ordinary for ordinary, _ in days] == [()] * 5
    assert all("amount" in fault.column for _, (fault,) in days)


@pytest.fixture(scope="module")
def changed(tmp_path_factory):
    path = tmp_path_factory.mktemp("history") / "day.parquet"

    def judge(number, query="from sales", profiles=None, **delivery):
        day = MONDAY + timedelta(number)
        sales = day_sql("any amount, steady", 20_000, 0, day)
        rows = rows_of(path, f"with sales as (select *, '007' as store_id from ({sales})) {query}")
        return judged(rows, terms(delivery=delivery), day=day, profiles=profiles)

    past = {MONDAY + timedelta(number): judge(number).profile for number in range(7)}
    return lambda query, **delivery: judge(7, query, past, **delivery).totals


@pytest.mark.parametrize(
    ("query", "says"),
    [
        ("select * replace (amount * 1.04 as amount) from sales", "a typical value"),
        ("from sales limit 4000", "rows"),
        ("select * replace ('7' as store_id) from sales", "leading zeros"),
        ("select * replace (if(amount < 20, null, status) as status) from sales", "cells empty"),
        ("select * replace (if(amount < 20, 'PART', status) as status) from sales", "PART in 20%"),
    ],
)
def test_each_change_is_held_and_named(changed, query, says):
    [fault] = changed(query).faults
    assert (fault.level, says in fault.message) == ("hold", True)


def test_written_terms_take_the_place_of_learnt_ones(changed):
    dearer = "select * replace (amount * 1.1 as amount) from sales"
    assert changed(dearer, tolerances={"amount": 0.15}).status == "pass"
    assert changed(dearer, tolerances={"amount": 0.05}).status == "hold"
    assert changed(dearer, compare_with_history=False).status == "pass"
