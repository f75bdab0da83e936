"""The macros behind the failure behaviours, in a project that has installed the package."""

import pytest

pytestmark = pytest.mark.engines


def at(hour):
    return f"cast('2030-01-01 {hour:02}:00:00' as timestamp)" if hour else "cast(null as timestamp)"


CALLS = [(1, "a", 1), (2, "a", 2), (3, "a", 3), (4, "a", 5), (5, "b", 3), (6, "b", 9), (7, "b", 0)]
WINDOWS = [("a", 2, 4), ("a", 3, 5), ("b", 8, 0)]  # two that overlap, and one still open
IN_WINDOWS = "{{ fieldpact.keys_in_windows(ref('calls'), %s, 'called_at', ref('down'), %s) }}"
PUBLISH = "{{ config(materialized='%s') }} {{ fieldpact.publish(%s) }}"
MODELS = {
    "calls": " union all ".join(
        f"select {id} as id, '{group}' as {{{{ adapter.quote('group') }}}}, {at(hour)} as called_at"
        for id, group, hour in CALLS
    ),
    "down": " union all ".join(
        f"select '{group}' as {{{{ adapter.quote('group') }}}}, {at(start)} as began, "
        f"{at(end)} as {{{{ adapter.quote('end') }}}}"
        for group, start, end in WINDOWS
    ),
    "in_own_window": IN_WINDOWS % ("'id'", "'began', 'end', match='group'"),
    "in_any_window": IN_WINDOWS % ("['id', 'group']", "'began', 'end'"),
    "without_an_end": IN_WINDOWS % ("'id'", "'began'"),
    "published": PUBLISH % ("table", "ref('calls')"),
    "published_as_view": PUBLISH % ("view", "ref('calls')"),
    "published_by_name": PUBLISH % ("table", "'calls'"),
}


@pytest.fixture(scope="module")
def shop(engine, tmp_path_factory):
    shop = engine.installing_project(tmp_path_factory.mktemp("shop"))
    shop.write({f"models/{name}.sql": sql for name, sql in MODELS.items()})
    return shop


@pytest.fixture(scope="module")
def run(shop):
    return shop.dbt("run", "--select", "package:shop")


def test_a_window_holds_its_start_and_not_its_end_and_may_be_open(shop, run):
    assert sorted(shop.query("select id from in_own_window")) == [(2,), (3,), (6,)]
    assert sorted(shop.query("select id from in_any_window")) == [(2,), (3,), (5,), (6,)]


def test_publishing_without_tests_warns(shop, run):
    assert len(shop.rows("published")) == len(CALLS)
    assert "published is published unchecked. Use `dbt build`." in run.output


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("published_as_view", "Set `materialized: table`"),
        ("published_by_name", "`candidate` must be a ref()"),
        ("without_an_end", "`ends`"),
    ],
)
def test_a_mistake_is_named(run, model, message):
    assert run.status(model) == "error"
    assert message in run.results[model]["message"]
