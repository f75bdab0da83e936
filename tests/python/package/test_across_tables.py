"""The generic tests that look at another table, at the clock, or at an earlier run."""

import itertools
import json
from pathlib import Path

import pytest
import yaml
from packaging.specifiers import SpecifierSet

from fieldpact.contracts.validation import version_range

pytestmark = pytest.mark.engines

CASES = {
    name: case | {"test": test}
    for test, cases in yaml.safe_load(
        Path(__file__).with_name("across_cases.yml").read_bytes()
    ).items()
    for name, case in cases.items()
}
MISTAKES = {
    "bare_parent": ("traces_to", {"column_name": "id", "to": "parents"}, "`to` must be a ref"),
    "uneven_link": (
        "traces_to",
        {"column_name": "id", "to": "ref('parents')", "field": ["a", "b"]},
        "`field` must be as many names",
    ),
    "no_end": ("outside_windows", {"windows": "ref('parents')", "starts": "a"}, "`ends` must be"),
    "bare_sla": ("is_fresh", {"sla": 15}, "`sla` must be a duration"),
    "no_list": ("allowed_transitions", {"column_name": "id"}, "give `transitions`"),
    "log_of_what": ("allowed_transitions", {"column_name": "state", "order_by": "id"}, "`key`"),
    "half_a_day": ("append_only", {"retention_days": 0.5}, "`retention_days` must be"),
}
# The tests that remember, on `facts`.
WATCHES = {
    "facts_kept": ("append_only", {}),
    "facts_kept_a_week": ("append_only", {"retention_days": 7}),
    "notes_kept": ("append_only", {"columns": ["note"]}),
    "states_move_on": ("allowed_transitions", {"column_name": "state"}),
}
MOVES = [{"from": None, "to": "new"}, {"from": "new", "to": "paid"}, {"from": "paid", "to": "sent"}]
VERSIONS = ["1", "2", "2.0.1", "2.1.0", "2.9.0", "2.10.0", "3.0.0"]
RANGES = [
    ">=2.1,<3",
    ">2.9",
    "<=2",
    "2",
    "2.*",
    "!=2.1.*",
    "==2.10",
    "~=2.1",
    "~=2.0.0",
    " > 1 , != 3",
]
AS_OF = "fieldpact_as_of: '2030-01-31 06:00:00'"


def rows_sql(columns, rows):
    def cell(value, kind):
        kind = "{{ dbt.type_string() }}" if kind == "text" else kind
        return f"cast({'null' if value is None else repr(value)} as {kind})"

    return " union all ".join(
        "select "
        + ", ".join(
            f"{cell(value, kind)} as {{{{ adapter.quote('{name}') }}}}"
            for (name, kind), value in zip(columns.items(), row, strict=True)
        )
        for row in rows
    )


def at(hour):
    return f"2030-01-31 {hour:02}:00:00"


THINGS = rows_sql(
    {"id": "int", "order": "int", "Team Name": "text", "state": "text", "seen_at": "timestamp"},
    [
        (1, 1, "a", "new", at(2)),
        (2, 1, "b", "new", at(2)),
        (3, 2, "a", "sent", at(5)),
        (4, 9, "b", "new", at(9)),
        (5, None, "b", None, None),
    ],
)
PARENTS = rows_sql(
    {"id": "int", "good": "boolean", "Team Name": "text", "began": "timestamp", "end": "timestamp"},
    [
        (1, "false", "a", at(1), at(3)),
        (1, "true", "a", at(2), at(5)),
        (2, None, "a", at(1), at(1)),
        (3, "true", "b", at(8), None),
    ],
)
MOMENT = "{{ 'timestamp' if target.type == 'spark' else 'timestamptz' }}"
FACT = {"id": "int", "state": "text", "note": "text", "seen_at": MOMENT}
OLD, RECENT = "2029-06-01 00:00:00+00:00", f"{at(1)}+00:00"
FIRST = [(1, "new", "a", OLD), (2, "new", None, RECENT), (3, "sent", "c", RECENT)]
BROKEN = [(2, "sent", "", RECENT), (3, "paid", "c", RECENT), (4, "paid", "d", RECENT)]


def declared(name, test, arguments, **config):
    return {f"fieldpact.{test}": {"name": name, "arguments": arguments, "config": config}}


def contract(**keys):
    return {"meta": {"fieldpact": keys}}


def models():
    tests = {"things": [], "parents": []}
    tests["things"] += [declared(name, *mistake[:2]) for name, mistake in MISTAKES.items()]
    for name, case in CASES.items():
        config = {"severity": "warn", "where": case.get("where")}
        test = declared(name, case["test"], case["arguments"], **config)
        tests[case.get("model", "things")].append(test)
    config = {"materialized": "table"} | contract(
        version="2.10.0",
        key="id",
        time_field="seen_at",
        freshness_sla="1 hour",
        migration="Read state.",
    )
    columns = [{"name": "state", "config": contract(allowed_transitions=MOVES)}]
    watches = [declared(name, *watch) for name, watch in WATCHES.items()]
    return [
        {"name": "things", "config": config, "columns": columns, "data_tests": tests["things"]},
        {"name": "facts", "config": config, "columns": columns, "data_tests": watches},
        {"name": "parents", "config": {"materialized": "table"}, "data_tests": tests["parents"]},
        {"name": "current", "config": contract(requires={"facts": ">=2.9"})},
        {"name": "lagging", "config": contract(requires={"facts": "<2.9"})},
    ]


@pytest.fixture(scope="module")
def shop(engine, tmp_path_factory):
    exposure = {"name": "board", "type": "dashboard", "owner": {"name": "bi"}}
    exposure |= {"depends_on": ["ref('facts')"], "config": contract(requires={"facts": "1.*"})}
    verdicts = ", ".join(
        f"fieldpact.version_in_range('{version}', '{range_}')"
        for version, range_ in itertools.product(VERSIONS, RANGES)
    )
    reader = "{{ fieldpact.require_versions() }} select id from {{ ref('facts') }}"
    shop = engine.installing_project(tmp_path_factory.mktemp("shop"))
    shop.write(
        {
            "models/things.sql": THINGS,
            "models/parents.sql": PARENTS,
            "models/facts.sql": rows_sql(FACT, FIRST),
            "models/current.sql": reader,
            "models/lagging.sql": reader,
            "models/flags.sql": "select {{ fieldpact.is_stale(ref('facts')) }} as by_contract, "
            "{{ fieldpact.is_stale(ref('facts'), sla='1 day') }} as by_day",
            "models/ranges.sql": f"select '{{{{ tojson([{verdicts}]) }}}}' as verdicts",
            "models/all.yml": json.dumps({"models": models(), "exposures": [exposure]}),
        }
    )
    return shop


def found(shop, test):
    return sorted(
        f"{row['failing_rows']} | {row['sample_key'] or ''} | {row['detail']}"
        for row in shop.stored_failures(test)
    )


def built(shop, *arguments, accept=()):
    return shop.dbt("build", *arguments, "--vars", f"{{{AS_OF}, fieldpact_accept: {list(accept)}}}")


@pytest.fixture(scope="module")
def build(shop):
    run = built(shop, "--exclude", "data_contract_consumers")
    assert run.results, run.output
    run.flags = shop.query("select by_contract, by_day from flags")
    return run


@pytest.fixture(scope="module")
def later(shop, build):
    """What each test that remembers says, as the facts change from run to run."""

    def run(columns, rows, accept=()):
        shop.write({"models/facts.sql": rows_sql(columns, rows)})
        with shop.engine.in_zone("Pacific/Auckland"):  # which must change no fingerprint
            done = built(shop, "--select", "facts", accept=accept)
        assert {done.status(name) for name in WATCHES} <= {"pass", "fail"}, done.output
        return {name: found(shop, name) for name in WATCHES if done.status(name) == "fail"}

    wider = {"extra": "int"} | FACT
    grown = [*FIRST, (4, "new", "d", RECENT)]
    broken = [(0, *row) for row in BROKEN]
    return {
        "grown": run(wider, [(0, *row) for row in grown]),
        "broken": run(wider, broken),
        "one accepted": run(wider, broken, accept=["facts_kept_a_week"]),
    }


@pytest.mark.parametrize("name", CASES)
def test_case(shop, build, name):
    expected = sorted(CASES[name].get("finds", []))
    assert build.status(name) == ("warn" if expected else "pass"), build.results[name]["message"]
    lines = found(shop, name)
    assert len(lines) == len(expected) and all(map(str.startswith, lines, expected)), lines


@pytest.mark.parametrize("name", MISTAKES)
def test_a_bad_argument_is_named(build, name):
    assert build.status(name) == "error"
    assert MISTAKES[name][2] in build.results[name]["message"]


def test_a_first_run_says_that_it_had_nothing_to_compare(build):
    assert {build.status(name) for name in WATCHES} == {"pass"}
    assert "facts_kept has no earlier run to compare with" in build.output


def test_new_rows_a_new_column_and_another_zone_are_no_change(later):
    assert later["grown"] == {}


def test_changed_and_lost_rows_and_barred_moves_are_found(later):
    changed, lost = "changed since the test last passed", "lost since the test last passed"
    assert later["broken"] == {
        "facts_kept": [f"1 | id=1 | {lost}", f"3 | id=2 | {changed}"],
        "facts_kept_a_week": [f"3 | id=2 | {changed}"],
        "notes_kept": [f"1 | id=1 | {lost}", f"1 | id=2 | {changed}"],  # NULL became ''
        "states_move_on": ["1 | id=3 | went from 'sent' to 'paid'"],  # new to sent takes two steps
    }


def test_a_failure_stays_until_it_is_accepted(later):
    still = {name: lines for name, lines in later["broken"].items() if name != "facts_kept_a_week"}
    assert later["one accepted"] == still


def test_the_stale_flag_follows_the_sla(build):
    assert build.flags == [(True, False)]


def test_a_reader_of_another_version_fails_and_its_producer_does_not(build):
    assert [build.status(name) for name in ("facts", "current", "lagging")] == [
        *("success", "success", "error")
    ]
    note = "of facts, which is now 2.10.0. Migration note: Read state."
    assert note in build.results["lagging"]["message"]
    assert build.results["fieldpact_requirements_are_met"]["failures"] == 2
    assert f"exposure board requires 1.* {note}" in build.output


def test_dbt_and_the_cli_read_a_range_alike(shop, build):
    [(verdicts,)] = shop.query("select verdicts from ranges")
    assert json.loads(verdicts) == [
        version in SpecifierSet(version_range(range_))
        for version, range_ in itertools.product(VERSIONS, RANGES)
    ]


def test_the_registry_shows_an_sla_that_no_test_runs(shop, build):
    unrun = "select rule_name from data_quality_rules where dataset_name = 'facts' and not enabled"
    assert sorted(shop.query(unrun)) == [("freshness_sla",), ("key_present",), ("key_unique",)]
