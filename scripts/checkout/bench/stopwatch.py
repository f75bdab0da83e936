"""Run a command, and print its exit code, seconds, CPU seconds and peak bytes.

A child's peak memory is never less than its parent's, so the parent is this small process.
"""

import os
import sys
import time

started = time.perf_counter()
discard_output = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=discard_output)
_, status, usage = os.wait4(child, 0)
print(
    os.waitstatus_to_exitcode(status),
    time.perf_counter() - started,
    usage.ru_utime + usage.ru_stime,
    usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024),
)
