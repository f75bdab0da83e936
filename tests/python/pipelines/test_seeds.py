import pytest

from checkout import ROOT
from checkout.data import order_seeds, store_sales, tool_call_seeds


def seeds_in(folder):
    files = folder.glob("*.csv")
    return {file.name: file.read_text(encoding="utf-8").splitlines() for file in files}


@pytest.mark.parametrize("generator", [tool_call_seeds, order_seeds, store_sales])
def test_the_committed_seeds_are_what_the_generator_writes(generator, tmp_path):
    generator.write(tmp_path)
    generated, committed = seeds_in(tmp_path / generator.FOLDER), seeds_in(ROOT / generator.FOLDER)
    assert generated.keys() == committed.keys()
    stale = [name for name in generated if generated[name] != committed[name]]
    assert stale == [], "run `.venv/bin/python -m checkout.data`"


def test_the_seeds_stay_small_enough_to_load_quickly():
    assert sum(file.stat().st_size for file in ROOT.glob("seeds/*/*")) < 1_500_000
