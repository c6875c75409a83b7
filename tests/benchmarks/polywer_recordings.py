"""A one-hour meeting beside MeetEval, and the memory of many recordings.

MeetEval is optional: MEETEVAL_PYTHON names a Python that has it.
"""

import json
import os
import subprocess
import sys

from tests.polywer.io import recordings

PEER = """
import json, logging, sys, time, meeteval
logging.disable()
for line in sys.stdin:
    times = []
    for _ in range(int(sys.argv[1])):
        start = time.process_time()
        (result,) = meeteval.wer.cpwer(*json.loads(line)).values()
        times.append(time.process_time() - start)
    print(json.dumps([result.errors, result.length, min(times)]))
"""


def saved(folder, name, sides):
    paths = [folder / f"{name}.{side}.stm" for side in ("ref", "hyp")]
    for path, turns in zip(paths, sides, strict=True):
        path.write_text(recordings.stm(turns).replace(" <o,f0,male>", ""), encoding="utf-8")
    return list(map(str, paths))


def meeteval(pairs, repeats):
    command = [os.environ.get("MEETEVAL_PYTHON", sys.executable), "-c", PEER, str(repeats)]
    done = subprocess.run(command, input="\n".join(map(json.dumps, pairs)), capture_output=True, text=True)
    if "No module named 'meeteval'" not in done.stderr and done.returncode:
        raise SystemExit(done.stderr)
    return list(map(json.loads, done.stdout.splitlines()))
