"""The dbt runs that the pipelines' tests share."""

import shutil

import pytest

from checkout import incidents
from dbt_runs import copy_checkout, run_dbt

DATABASE = "fieldpact.duckdb"


@pytest.fixture(scope="session")
def healthy(tmp_path_factory):
    project = copy_checkout(tmp_path_factory.mktemp("healthy project"))
    return project, run_dbt(project, "build")


@pytest.fixture(scope="session")
def branch(healthy, tmp_path_factory):
    def edited(*edits):
        project = copy_checkout(tmp_path_factory.mktemp("branch"))
        shutil.copy(healthy[0] / DATABASE, project)
        for edit in edits:
            edit(project)
        return project

    return edited


@pytest.fixture(scope="session")
def producer_changed(branch):
    """Both pipelines' sources change. They share no model, so one build shows both."""
    project = branch(incidents.change_producer_logic, incidents.add_time_to_dt)
    return project, run_dbt(project, "build", "--exclude", "path:models/registry")


@pytest.fixture(scope="session")
def compiled(healthy):
    """Gives the artifacts of the project after some edits, in a folder of their own.

    Compiling in place, and undoing the edits, lets dbt parse only the files that changed.
    """
    project = healthy[0]

    def artifacts(name, *edits):
        originals = {file: file.read_bytes() for file in project.glob("models/*/*")}
        folder = project / name
        folder.mkdir()
        shutil.copy(project / "target/partial_parse.msgpack", folder)
        try:
            for edit in edits:
                edit(project)
            run = run_dbt(project, "compile", "--target-path", name)
        finally:
            for file, content in originals.items():
                file.write_bytes(content)
        assert run.returncode == 0, run.output
        return folder

    return artifacts


@pytest.fixture(scope="session")
def base(compiled):
    """`dbt build` leaves analyses uncompiled."""
    return compiled("base")
