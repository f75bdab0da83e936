"""The installed `fieldpact` command, run as a process."""

import json
import subprocess
import sys
from pathlib import Path


def json_report(*arguments):
    """The exit code and the parsed output."""
    command = [Path(sys.executable).with_name("fieldpact"), *arguments, "--format", "json"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.stdout, done.stderr
    return done.returncode, json.loads(done.stdout)
