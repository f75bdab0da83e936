"""A killed process, a full disk and rival deliveries leave the zones whole."""

import errno
import multiprocessing
import os
import resource
import shutil
import signal
import sys
from itertools import count

import pytest

from front_door import SOURCE, Door

STEPS = ("os.rename", "os.link", "os.symlink")
NEVER_REACHED = 99
FORK = multiprocessing.get_context("fork")


def started(job):
    process = FORK.Process(target=lambda: os._exit(job()))
    process.start()
    return process


def exit_code(process):
    process.join(60)
    return process.exitcode


def kill():
    os.kill(os.getpid(), signal.SIGKILL)


def fill_disk():
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def failing_at(step, fail, command):
    """Fails just before the process's `step`th change to the zones, or just after its last."""
    seen = []

    def watch(event, arguments):
        is_after_commit = event == "shutil.rmtree" and seen and seen[-1].endswith("current")
        if event in STEPS or (is_after_commit and fail is kill):
            seen.append(str(arguments[1]) if event == "os.rename" else event)
            if len(seen) == step:
                fail()

    sys.addaudithook(watch)
    done = command()
    assert len(seen) < step or "is full" in done.stderr, done.stderr
    return NEVER_REACHED if len(seen) < step else done.exit_code


def first(door):
    path = door.file(1, "a")
    return lambda: door.accept(path, 1), ("", []), ("a", ["published"])


def replacement(door):
    door.send(1, "a")
    path = door.file(1, "b")
    new = ("b", ["replaced", "published"])
    return lambda: door.accept(path, 1, "--version", 2), ("a", ["published"]), new


def release(door):
    door.hold(1, "a")
    return lambda: door.decide("release", 1), ("", ["held"]), ("a", ["published"])


def rollback(door):
    door.send(1, "a")
    door.send(1, "b", flags=("--version", 2))
    old, new = ("b", ["replaced", "published"]), ("a", ["published", "rolled-back"])
    return lambda: door.decide("rollback", 1), old, new


@pytest.mark.parametrize(
    ("scene", "fail"),
    [
        (first, kill),
        (replacement, kill),
        (release, kill),
        (rollback, kill),
        (replacement, fill_disk),
    ],
)
def test_a_failure_at_any_step_leaves_old_or_new_and_a_rerun_finishes(tmp_path, scene, fail):
    door, saved = Door(tmp_path).contract(), tmp_path / "saved"
    door.zones.mkdir()
    command, old, new = scene(door)
    door.zones.rename(saved)
    left = []
    for step in count(1):
        shutil.copytree(saved, door.zones, symlinks=True)
        code = exit_code(started(lambda step=step: failing_at(step, fail, command)))
        if code == NEVER_REACHED:
            break
        assert code == (-signal.SIGKILL if fail is kill else 2)
        left.append((door.ids(), door.states()))
        assert left[-1] in (old, new)
        assert command().exit_code == 0
        assert (door.ids(), door.states()) == new
        assert not list(door.zones.glob(f"quarantine/{SOURCE}/*"))
        shutil.rmtree(door.zones)
    assert left.count(old) >= 4
    assert (new in left) == (fail is kill)


@pytest.mark.parametrize("room", [20, 400, 2000])
def test_a_write_that_the_system_refuses_is_not_blamed_on_the_supplier(tmp_path, room):
    door = Door(tmp_path).contract()
    door.send(1, "a")
    path = door.file(2, "b")

    def job():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
        done = door.accept(path, 2)
        assert "unexpectedly" not in done.stderr, done.stderr
        return done.exit_code

    assert exit_code(started(job)) == 2
    assert (door.ids(), door.states()) == ("a", ["published"])
    door.send(2, "b")
    assert door.ids() == "ab"


def test_deliveries_at_once_are_judged_one_after_another(tmp_path):
    door = Door(tmp_path).contract()
    jobs = [(door.file(date, key), date) for date, key in [(1, "a"), (2, "a"), (3, "b")]]
    jobs.append(jobs[-1])
    rivals = [started(lambda job=job: door.accept(*job).exit_code) for job in jobs]
    assert sorted(map(exit_code, rivals)) == [0, 0, 0, 1]
    assert (door.ids(), sorted(door.states())) == ("ab", ["published", "published", "rejected"])
