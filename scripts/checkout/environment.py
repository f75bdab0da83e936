"""The checkout's .venv: made on first use, and brought up to date when the pins change.

This runs before anything is installed, so it needs the standard library only.
"""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

from checkout import ROOT
from fieldpact.errors import UserError

VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = BIN / ("python.exe" if os.name == "nt" else "python")
STAMP = VENV / "fieldpact-installed.txt"
REQUIREMENTS = ("pyproject.toml", "constraints.txt")


def run_module(module: str, *arguments: str) -> NoReturn:
    """Run `python -m module` in .venv, from the checkout's root, and exit as it does."""
    try:
        _prepare()
        sys.exit(subprocess.call([PYTHON, "-m", module, *arguments], cwd=ROOT))
    except UserError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)


def _prepare() -> None:
    digest = hashlib.sha256(b"".join((ROOT / name).read_bytes() for name in REQUIREMENTS))
    location = f"{ROOT}\n"
    wanted = location + digest.hexdigest()
    installed = STAMP.read_text(encoding="utf-8") if STAMP.exists() else location
    # A venv holds absolute paths, so it does not survive a move of the checkout.
    if not PYTHON.exists() or not installed.startswith(location):
        _create()
    elif installed == wanted:
        return
    _install()
    STAMP.write_text(wanted, encoding="utf-8")


def _create() -> None:
    print("Creating .venv", file=sys.stderr)
    if subprocess.call([sys.executable, "-m", "venv", "--clear", VENV]) != 0:
        shutil.rmtree(VENV, ignore_errors=True)  # half a venv would be reused next time
        raise UserError(
            f"could not create {VENV}.",
            why="Python's venv module failed; its message is above.",
            remedy="check that the folder is writable. On Debian or Ubuntu, install python3-venv.",
        )


def _install() -> None:
    print("Installing dbt, DuckDB and fieldpact into .venv (a minute or two)", file=sys.stderr)
    pip: list[str | Path] = [PYTHON, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "install", "-c", "constraints.txt", "-e", ".[dev]"], cwd=ROOT) != 0:
        raise UserError(
            f"could not install the packages of constraints.txt into {VENV}.",
            why="pip failed; its message is above.",
            remedy="check that pip can reach its index and run this again, "
            "or delete .venv to start afresh.",
        )
