"""A supplier's file is on time and has changed its meaning, and `fieldpact accept` keeps it out."""

from datetime import date
from pathlib import Path
from subprocess import CompletedProcess
from tempfile import TemporaryDirectory

from checkout.data.store_sales import (
    CHANGES,
    DATASET,
    NEXT_DAY,
    WEEK,
    accept_arguments,
    write_delivery,
)
from checkout.narration import conclude, heading, say, show
from checkout.project import Project
from fieldpact.errors import UserError

STORIES = {
    "unpadded_store_id": "store_id has lost its leading zeros, so no store would join:",
    "new_status": "Or a new status would take away a fifth of the completed orders:",
    "fee_in_amount": "Or amount now includes the service fee, and the slip's total agrees with it:",
}


def play(project: Project) -> bool:
    heading("A supplier's file is on time")
    say("A till operator sends each day's store sales as a CSV file. A good one is published:")
    with TemporaryDirectory(prefix="fieldpact-demo-") as name:
        folder = Path(name)
        good = _accept(project, folder, WEEK[-1])
        show(f"$ fieldpact accept {DATASET} store_sales_{WEEK[-1]:%Y%m%d}.csv ...\n{good.stdout}")
        before = _published(folder)
        say("The next night's file is punctual, of the usual size, and true to its slip.")
        exits = []
        for change in CHANGES:
            say(STORIES[change])
            done = _accept(project, folder, NEXT_DAY, change)
            show(_faults_only(done.stdout))
            exits.append(done.returncode)
        untouched = _published(folder) == before
    return conclude(
        good.returncode == 0 and all(exits) and untouched,
        if_stopped="Each change is named for the supplier, and readers keep yesterday's data.",
        if_not="The good file was refused." if good.returncode else "A bad file was published.",
    )


def _accept(
    project: Project, folder: Path, day: date, change: str | None = None
) -> CompletedProcess[str]:
    file = write_delivery(folder / (change or "good"), day, change)
    done = project.run("fieldpact", *accept_arguments(file, day, folder / "zones", Path("target")))
    if done.returncode not in (0, 1) or not done.stdout:
        raise UserError("`fieldpact accept` could not run.", why=done.stderr[-3000:])
    return done


def _published(folder: Path) -> dict[str, bytes]:
    files = folder.glob(f"zones/published/{DATASET}/*.parquet")
    return {file.name: file.read_bytes() for file in files}


def _faults_only(report: str) -> str:
    return "\n".join(line for line in report.splitlines() if line.split()[2:3] != ["pass"])
