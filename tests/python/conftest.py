import os
import signal

import pytest

import engines


@pytest.fixture(scope="session")
def engine():
    """The engine that FIELDPACT_ENGINE names; see engines.py."""
    # Python skips all clean-up on SIGTERM, which would leave the server running.
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    with engines.running(os.environ.get("FIELDPACT_ENGINE", "duckdb")) as running:
        yield running
    signal.signal(signal.SIGTERM, previous)
