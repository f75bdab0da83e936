"""`dt` gains a time of day in the source. No file differs, so only the data shows it."""

import json

from dbt_runs import copy_checkout, query, run_dbt
from fieldpact_runs import json_report


def test_compare_catches_it_and_names_the_report(tmp_path, only_pipeline):
    project = only_pipeline("orders", copy_checkout(tmp_path))
    outputs = {
        name: {"type": "duckdb", "path": "fieldpact.duckdb", "schema": name}
        for name in ("prod", "ci")
    }
    profile = {"fieldpact": {"target": "ci", "outputs": outputs}}
    (project / "profiles.yml").write_text(json.dumps(profile))
    for target in outputs:
        options = ("--target", target, "--target-path", target)
        assert run_dbt(project, "seed", *options).returncode == 0
        if target == "ci":
            late = "update ci.raw_orders set dt = dt || ' 12:00:00'"
            query(project / "fieldpact.duckdb", late, read_only=False)
        assert run_dbt(project, "run", "--select", "+ads_order_region_d", *options).returncode == 0
        assert run_dbt(project, "compile", *options).returncode == 0
    sides = (project / "prod", project / "ci")
    assert json_report("diff", *sides)[1]["changes"] == []

    code, evidence = json_report("compare", *sides, "--project-dir", project)

    assert (code, evidence["verdict"], evidence["not_compared"]) == (1, "differs", [])
    found = {(f["model"], f["column"], f["kind"]): f["message"] for f in evidence["findings"]}
    assert found["ads_order_d", "dt", "lengths"] == "length 10 → 19"
    assert "`9999-99-99 99:99:99` 0% → 100%" in found["ads_order_d", "dt", "shapes"]
    assert found["first_of_june_orders", None, "rows"].endswith("→ 0")
    assert {column for _, column, _ in found} == {"dt", None}
    consumers = {each["name"]: each for each in evidence["consumers"]}
    report = consumers["first_of_june_orders"]
    assert (report["usage"], report["fields"]) == ("where", ["ads_order_d.dt"])
    assert "orders_by_status" not in consumers
