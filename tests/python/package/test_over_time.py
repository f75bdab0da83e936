"""The generic tests that judge rates, counts, distributions and drift, in one run of dbt."""

import json
from pathlib import Path

import pytest
import yaml

pytestmark = pytest.mark.engines

HERE = Path(__file__).parent
CASES = {
    name: case | {"test": test}
    for test, cases in yaml.safe_load((HERE / "over_time_cases.yml").read_bytes()).items()
    for name, case in cases.items()
}
JUMP = {"condition": "n > 0", "explained_by": [{"condition": "n > 1", "direction": "falls"}]}
# A test, its arguments, and what its error must say.
MISTAKES = {
    "no_explanation": ("rate_jump_explained", {"condition": "n > 0"}, "`explained_by` must be"),
    "bad_direction": ("rate_jump_explained", JUMP | {"direction": "up"}, "`direction` must be"),
    "half_explanation": (
        "rate_jump_explained",
        JUMP | {"explained_by": [{"condition": "n > 1"}]},
        "`explained_by[0].direction` must be rises or falls, but is missing",
    ),
    "points": ("ratio_steady", {"condition": "n > 0", "max_change": 10}, "`max_change` must be"),
    "years": ("min_count_per_day", {"at_least": 1, "days": 400}, "`days` must be at most 366"),
    "bare_name": ("matches_distribution", {"column_name": "n", "to": "events"}, "`to` must be"),
    "bad_check": ("no_profile_drift", {"column_name": "n", "checks": ["shape"]}, "`checks` must"),
    "no_column": ("no_profile_drift", {}, "`column_name` must be"),
}
# A case that finds something, for each test. It is run again as an error that stores nothing.
FAILING = [
    "jump_across_a_gap",
    "null_group_moves",
    "days_are_utc",
    "sample_lacks_nulls",
    "new_value",
]
CONTRACT = {"version": "2.1.0", "time_field": "created_at", "owners": {"semantic": "@acme/data"}}


def declared(name, test, arguments, **config):
    return {f"fieldpact.{test}": {"name": name, "arguments": arguments, "config": config}}


@pytest.fixture(scope="module")
def shop(engine, tmp_path_factory):
    tests = [declared(name, test, arguments) for name, (test, arguments, _) in MISTAKES.items()]
    for name, case in CASES.items():
        config = {"severity": "warn", "where": case.get("where")}
        tests.append(declared(name, case["test"], case["arguments"], **config))
        if name in FAILING:
            config = config | {"severity": "error", "store_failures": False}
            tests.append(declared(f"strict_{name}", case["test"], case["arguments"], **config))
    config = {"materialized": "table", "meta": {"fieldpact": CONTRACT}}
    models = [{"name": "events", "config": config, "data_tests": tests}]
    shop = engine.installing_project(tmp_path_factory.mktemp("shop"))
    shop.write(
        {
            "models/events.sql": (HERE / "over_time_events.sql").read_text(encoding="utf-8"),
            "models/events.yml": json.dumps({"models": models}),
        }
    )
    return shop


@pytest.fixture(scope="module")
def build(shop):
    with shop.engine.in_zone("Pacific/Auckland"):  # on which no answer may depend
        return shop.dbt(
            "build",
            *["--select", "events", "data_quality_rules"],
            *["--vars", "{fieldpact_as_of: '2030-01-31 12:00:00'}"],
        )


@pytest.mark.parametrize("name", CASES)
def test_case(shop, build, name):
    expected = CASES[name].get("finds", [])
    assert name in build.results, build.output
    assert build.status(name) in ("pass", "warn"), build.results[name]["message"]
    found = sorted(
        f"{row['sample_key'] or row['sample_value'] or ''} | {row['detail']}".strip().replace(
            "`", '"'
        )
        for row in shop.stored_failures(name)
    )
    assert len(found) == len(expected), found
    assert all(map(str.startswith, found, expected)), found
    assert build.status(name) == ("warn" if expected else "pass")


@pytest.mark.parametrize("name", MISTAKES)
def test_a_bad_argument_is_named(build, name):
    assert build.status(name) == "error"
    assert MISTAKES[name][2] in build.results[name]["message"]


def test_a_failure_is_printed_with_owner_and_version(build):
    assert (
        'events.gains_value: 10 rows break no_profile_drift "values: 5.0% of values on 2030-01-30'
        ' are new". Value: HELD. Owner: @acme/data. Contract 2.1.0.'
    ) in build.output


@pytest.mark.parametrize("name", FAILING)
def test_severity_and_store_failures_are_the_users_to_set(shop, build, name):
    assert (build.status(name), build.status(f"strict_{name}")) == ("warn", "fail")
    assert build.results[f"strict_{name}"]["failures"] == len(CASES[name]["finds"])
    with pytest.raises(Exception, match=r"does not exist|cannot be found"):
        shop.stored_failures(f"strict_{name}")


@pytest.mark.parametrize("name", FAILING)
def test_the_registry_holds_the_same_query_and_it_reads_each_table_once(shop, build, name):
    [(sql,)] = shop.query(f"select rule_sql from data_quality_rules where rule_name = '{name}'")
    stored = [row["detail"] for row in shop.stored_failures(name)]
    assert sorted(row[3] for row in shop.query(sql)) == sorted(stored)
    reads = sql.count('"events"') + sql.count(".events") + sql.count("`events`")
    assert reads == (2 if "to" in CASES[name]["arguments"] else 1)
