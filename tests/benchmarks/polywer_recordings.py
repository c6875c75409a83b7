"""A one-hour meeting beside MeetEval, and the memory of many recordings.

MeetEval is optional: MEETEVAL_PYTHON names a Python that has it, and simplejson.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

from polywer_metric import read_paired, score_dataset
from tests.benchmarks.processes import cost_of
from tests.polywer.io import recordings
from tests.polywer.meetings import meeting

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
    if done.returncode:
        print("MeetEval is not installed, so nothing is compared with it.")
    return list(map(json.loads, done.stdout.splitlines()))


def ours(paths, repeats):
    """From the two files to the figures, on one core."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        report = score_dataset(read_paired(*paths, speakers=True), config="robust", speakers=True, num_proc=1)
        times.append(time.process_time() - start)
    return round(report.wer * report.words), report.words, min(times)


def agreement(folder):
    chance = random.Random(0)
    sizes = ((chance.randint(20, 1_500), chance.randint(1, 8), chance.randint(1, 10)) for _ in range(200))
    meetings = (meeting(seed, *size, confused=chance.random() / 2) for seed, size in enumerate(sizes))
    pairs = [saved(folder, f"small{seed}", sides) for seed, sides in enumerate(meetings)]
    if theirs := meeteval(pairs, 1):
        same = sum(list(ours(paths, 1)[:2]) == their[:2] for paths, their in zip(pairs, theirs, strict=True))
        print(f"cpWER has MeetEval's errors and words on {same} of {len(pairs)} meetings")


def one_hour(folder):
    for name, confused in ("8% of turns misattributed", 0.08), ("half misattributed", 0.5):
        paths = saved(folder, "hour", meeting(0, confused=confused))
        errors, words, seconds = ours(paths, 5)
        print(f"An hour, 8 speakers, {name}: {errors:,} errors in {words:,} words, {seconds:.2f} s")
        for their_errors, _, their_seconds in meeteval([paths], 5):
            ratio = seconds / their_seconds
            print(f"  MeetEval: {their_errors:,} errors, {their_seconds:.2f} s; {ratio:.2f}× its time")


def many_recordings(folder):
    """Ten minutes each, as a subtitle file a side."""
    for side in "ref", "hyp":
        (folder / side).mkdir()
    for start, end in (0, 250), (250, 1_000):
        for seed in range(start, end):
            for side, turns in zip(("ref", "hyp"), meeting(seed, 1_700, 3), strict=True):
                spoken = [turn for turn in turns if turn.text]
                (folder / side / f"talk{seed}.vtt").write_text(recordings.vtt(spoken), encoding="utf-8")
        command = "-m", "polywer_metric", "score", "--ref", folder / "ref", "--hyp", folder / "hyp"
        for flags in (), ("--speakers",):
            cost = cost_of(sys.executable, *command, "--config", "robust", *flags)
            print(f"{end:,} recordings {' '.join(flags)}: {cost}")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as temporary:
        for measure in one_hour, agreement, many_recordings:
            measure(Path(temporary))
