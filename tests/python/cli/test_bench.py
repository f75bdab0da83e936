import subprocess
import sys

import pytest

from checkout import ROOT
from checkout.bench.race import VERDICTS, Race, Runner, run
from fieldpact.errors import UserError


@pytest.mark.skipif(sys.platform == "win32", reason="the benchmarks need wait4")
def test_the_chosen_benchmarks_run_on_a_generated_project():
    arguments = ["diff", "startup", "--models", "10", "--runs", "1"]
    command = [sys.executable, "-m", "checkout.bench", *arguments]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    titles = [block.split()[0] for block in done.stdout.split("\n\n")[1:]]
    assert titles == ["diff", "--help"]
    assert done.stdout.count("× this") == 2


@pytest.mark.skipif(sys.platform == "win32", reason="the benchmarks need wait4")
def test_a_shut_gate_is_timed_and_a_crash_is_not():
    def race(code):
        return run(Race("gate", [Runner("gate", [sys.executable, "-c", code], VERDICTS)]), 1)

    assert len(race("raise SystemExit(1)")) == 1
    with pytest.raises(UserError, match="No module named 'absent'"):
        race("import absent")
