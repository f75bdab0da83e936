"""A rule breaks on as many rows at the front door as in `dbt build`."""

import json

from dbt_runs import ROOT, installing_project, run_dbt, write_files
from fieldpact.artifacts.load import load_project
from intake.row_batches import judged, rows_of, terms_of
from projects import meta

# Every combination, NULLs included.
ROWS = """
    from unnest(['done', 'Done', 'it''s', '', null]) a(state), unnest([true, false, null]) b(ok),
        unnest(['007', '7', '0071', e'007\\n', null]) c(code),
        unnest([-1, 0, 2.5, null]) d(amount)"""
COLUMNS = {
    "state": {"required": True, "allowed_values": ["done", "it's", None]},
    "code": {"pattern": r"\d{3}|x", "positive_examples": [{"when": "not ok", "value": None}]},
    "amount": {"allowed_values": [0, 2.5], "negative_examples": [{"when": "ok", "value": 0}]},
    "ok": {
        "positive_examples": [{"when": "state = 'done' -- finished"}, {"case": "prose"}],
        "negative_examples": [{"when": "amount < 0 or code = '7'"}],
    },
}
RULES = [{"when": "ok", "then": "amount > 0"}, {"then": "STATE <> code"}]
CONFIGS = {
    "plain": {},
    "narrowed": {"where": "code = '7'"},
    "mild": {"severity": "warn", "where": "code like '0%'"},
    "lenient": {"error_if": ">1000", "where": "code is not null"},
}


def test_same_rows_fail(tmp_path):
    rows = rows_of(tmp_path / "sales.parquet", ROWS)
    arguments = {"when": "state = 'done'", "then": "ok and amount >= 0"}
    table = {
        "name": "sales",
        "config": {
            "meta": {"fieldpact": {"rules": RULES}, "external_location": str(rows.parquet)},
        },
        "columns": [{"name": name, **meta(**own)} for name, own in COLUMNS.items()],
        "data_tests": [
            {"fieldpact.contract_holds": {"name": "holds"}},
            *(
                {"fieldpact.implies": {"name": n, "arguments": arguments, "config": c}}
                for n, c in CONFIGS.items()
            ),
        ],
    }
    project = installing_project(tmp_path / "shop", {"local": str(ROOT)})
    sources = {"sources": [{"name": "shop", "tables": [table]}]}
    write_files(project, {"models/sources.yml": json.dumps(sources)})
    run = run_dbt(project, "build", "--select", "source:shop")
    assert set(run.results) >= {"holds", *CONFIGS}, run.output

    rows.database.execute(f"attach '{project / 'shop.duckdb'}' as built (read_only)")
    levels = {"fail": "reject", "warn": "warn"}
    in_dbt = [
        (levels[run.status(name)], count)
        for name in ("holds", *CONFIGS)
        for (count,) in rows.database.execute(
            f"select failing_rows from built.main_dbt_test__audit.{name}"
        ).fetchall()
    ]
    rows.database.execute("detach built")
    found = judged(rows, terms_of(load_project(project / "target")))
    faults = found.meaning.faults + found.pattern_faults
    assert len(in_dbt) == 14
    assert sorted((fault.level, fault.rows) for fault in faults) == sorted(in_dbt)
