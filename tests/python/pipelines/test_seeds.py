from checkout import ROOT
from checkout.data import tool_call_seeds


def seeds_in(project):
    files = (project / tool_call_seeds.FOLDER).glob("*.csv")
    return {file.name: file.read_text(encoding="utf-8").splitlines() for file in files}


def test_the_committed_seeds_are_what_the_generator_writes(tmp_path):
    tool_call_seeds.write(tmp_path)
    generated, committed = seeds_in(tmp_path), seeds_in(ROOT)
    assert generated.keys() == committed.keys()
    stale = [name for name in generated if generated[name] != committed[name]]
    assert stale == [], "run `.venv/bin/python -m checkout.data`"


def test_the_seeds_stay_under_a_megabyte():
    assert sum(file.stat().st_size for file in (ROOT / tool_call_seeds.FOLDER).iterdir()) < 10**6
