"""What scripts/demo and scripts/test are made of. None of it is in the wheel."""

import sys
from pathlib import Path

# Checked here because an older Python cannot even parse the other modules.
if sys.version_info < (3, 10):  # noqa: UP036
    sys.stderr.write(
        "error: this is Python " + sys.version.split()[0] + ", and fieldpact needs 3.10 or newer.\n"
        " next: name a newer one, as in `python3.12 " + sys.argv[0] + "`.\n"
    )
    sys.exit(2)

ROOT = Path(__file__).resolve().parents[2]
