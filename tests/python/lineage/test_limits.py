"""A model past a limit is listed as unanalysed, and the rest goes on."""

import pytest

from comparisons import compared, flagged
from fieldpact.lineage.parse import MAX_CHARACTERS, MAX_NESTING
from projects import project

STAGED = "{{ ref('stg') }}"
DEEP = 20_000


def after_an_edit_above(sql):
    def version(value):
        models = {
            "stg": f"select {value} as a, 2 as b",
            "odd": sql,
            "below": "select a from {{ ref('odd') }}",
            "beside": f"select a, b from {STAGED}",
        }
        return project(models)

    return compared(version(1), version(3))


def nested(before, after, depth):
    return f"select {before * depth}a{after * depth} as a from {STAGED}"


def chained(step, length):
    ctes = (f"t{n + 1} as ({step.format(t=f't{n}')})" for n in range(length))
    return f"with t0 as (select a, b from {STAGED}), {', '.join(ctes)} select a, b from t{length}"


PAST = {
    "size": (f"select a from {STAGED}{' ' * MAX_CHARACTERS}", "4,000,000 characters"),
    "brackets": (nested("(", ")", MAX_NESTING + 1), "nested more than 200"),
    "calls": (nested("abs(", ")", DEEP), "nested more than 200"),
    "subqueries": (nested("(select ", ")", DEEP), "nested more than 200"),
    "cases": (nested("case when b then ", " end", DEEP), "nested more than 200"),
    "negations": (nested("not ", "", DEEP), "nested more than 200"),
    "a-long-sum": (nested("", " - b", DEEP), "chained too deeply"),
}
WITHIN = {
    "brackets": nested("(", ")", MAX_NESTING),
    "calls": nested("abs(", ")", MAX_NESTING),
    "subqueries": nested("(select ", ")", MAX_NESTING),
    "many-ctes": chained("select a + 1 as a, b from {t}", 500),
    "doubling-values": chained("select a + a as a, b from {t}", 60),
    "doubling-joins": chained("select x.a, y.b from {t} x join {t} y on x.b = y.b", 40),
    "doubling-unions": chained("select a, b from {t} union all select a, b from {t}", 40),
}


@pytest.mark.parametrize("name", PAST)
def test_past_a_limit(name):
    sql, reason = PAST[name]
    comparison = after_an_edit_above(sql)
    [unanalysed] = comparison.unanalysed
    assert unanalysed.model == "odd"
    assert reason in unanalysed.reason
    assert flagged(comparison) == {"stg.a", "odd.*", "below.*", "beside.a"}
    assert {each.confidence for each in comparison.impacts if each.model == "below"} == {"low"}


@pytest.mark.parametrize("name", WITHIN)
def test_within_the_limits(name):
    comparison = after_an_edit_above(WITHIN[name])
    assert comparison.unanalysed == []
    assert flagged(comparison) == {"stg.a", "odd.a", "below.a", "beside.a"}
