import json

import pytest
from click.testing import CliRunner

from fieldpact.cli.main import main
from projects import manifest, meta, write


@pytest.mark.parametrize(
    ("readers", "tests", "criticality", "points"),
    [
        (1, 0, "low", [4, 1, 1, 0]),
        (2, 1, "medium", [4, 2, 3, 1]),
        (5, 3, "high", [4, 3, 5, 3]),
        (15, 9, "high", [4, 4, 5, 4]),
        (50, 10, "high", [4, 5, 5, 5]),
    ],
)
def test_each_part_follows_its_bands(tmp_path, readers, tests, criticality, points):
    reader = "select id from {{ ref('stg') }} where code = 1"
    document = manifest(
        {"stg": "select 1 as id, 2 as code", **{f"m{n}": reader for n in range(readers)}},
        exposures={"board": {"depends_on": ["m0"], **meta(criticality=criticality)}},
    )
    for number in range(tests + 1):
        document["nodes"][f"test.shop.t{number}"] = {
            "resource_type": "test",
            "name": f"t{number}",
            "column_name": "code" if number else "id",
            "attached_node": "model.shop.stg",
            "test_metadata": {"name": "not_null"},
            "depends_on": {"nodes": ["model.shop.stg"]},
        }
    folder = write(tmp_path, document)
    result = CliRunner().invoke(main, f"impact stg.code --format json --artifacts '{folder}'")
    (change,) = json.loads(result.stdout)["changes"]
    assert [part["points"] for part in change["score_parts"].values()] == points
    assert change["score"] == sum(points)


def test_a_test_counts_for_a_column_that_starts_a_line_of_its_condition(tmp_path):
    document = manifest({"stg": "select 1 as id, 2 as code"})
    document["nodes"]["test.shop.positive"] = {
        "resource_type": "test",
        "name": "positive",
        "attached_node": "model.shop.stg",
        "test_metadata": {"name": "holds", "kwargs": {"condition": "id > 0 and\ncode > 0"}},
        "depends_on": {"nodes": ["model.shop.stg"]},
    }
    folder = write(tmp_path, document)
    result = CliRunner().invoke(main, f"impact stg.code --format json --artifacts '{folder}'")
    (change,) = json.loads(result.stdout)["changes"]
    assert change["score_parts"]["tests"]["points"] == 1
