"""The demo's running order. Exit 0: every incident was stopped. 1: one was not. 2: no run."""

import sys

from checkout import ROOT
from checkout.project import Project
from checkout.scenes import explore, healthy, producer_change, sql_edit, supplier_file
from fieldpact.errors import UserError

INCIDENTS = (sql_edit, producer_change, supplier_file)


def main() -> int:
    project = Project(ROOT)
    try:
        healthy.play(project)
        stopped = [incident.play(project) for incident in INCIDENTS]
    except UserError as error:
        print(error, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    explore.play(project)
    return 0 if all(stopped) else 1


if __name__ == "__main__":
    sys.exit(main())
