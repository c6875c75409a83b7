"""Running a program, and reading what it cost."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

PROGRAMS = Path(sys.executable).parent

# A child's own `ru_maxrss` starts at its parent's, so a small parent stands between.
_METER = """
import os, subprocess, sys
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:]).pid, 0)
print(usage.ru_maxrss, usage.ru_utime + usage.ru_stime, file=sys.stderr)
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak of resident memory, mapped files included
    processor_seconds: float  # which other work on the machine disturbs less

    def __str__(self):
        return f"{self.seconds:.1f} s, {self.megabytes:,.0f} MB"


def cost_of(*command, stdin=os.devnull, stdout=os.devnull, **environment):
    with Path(stdin).open("rb") as source, Path(stdout).open("wb") as sink:
        start = time.perf_counter()
        done = subprocess.run(
            [sys.executable, "-S", "-c", _METER, *map(str, command)],
            stdin=source,
            stdout=sink,
            stderr=subprocess.PIPE,
            env=os.environ | {name: str(value) for name, value in environment.items()},
            text=True,
        )
    if done.returncode:
        raise SystemExit(done.stderr)
    kibibytes, processor_seconds = map(float, done.stderr.split()[-2:])
    return Cost(time.perf_counter() - start, kibibytes * 1024 / 1e6, processor_seconds)


def fastest(function, repeats=5, clock=time.perf_counter):
    times = []
    for _ in range(repeats):
        start = clock()
        function()
        times.append(clock() - start)
    return min(times)
