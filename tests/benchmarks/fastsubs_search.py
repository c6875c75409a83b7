"""FASTSUBS beside the upstream C program, whose `fastsubs` executable is named by FASTSUBS_PEER.

The C program takes minutes for 100,000 positions, so it answers the first 3,000 and the rest is scaled.
Times are processor seconds, except where threads are compared.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil

from fastsubs_module import FastSubs
from tests.benchmarks.fastsubs_corpus import held_out, model
from tests.benchmarks.processes import PROGRAMS, Cost, cost_of, fastest

POSITIONS, PEER_POSITIONS = 100_000, 3_000
_OPEN = """
import sys, time
from fastsubs_module import FastSubs
start = time.process_time()
FastSubs.from_pretrained(sys.argv[1])
print(time.process_time() - start)
"""


class Peer(NamedTuple):
    load: Cost
    per_position: float
    scores: np.ndarray


def run_peer(program, n, folder):
    """One process: it says on standard error when it has loaded, and when it has answered."""
    text, output = folder / "peer_in.txt", folder / "peer_out.txt"
    text.write_text("\n".join([*held_out(PEER_POSITIONS), ""]))
    start, command = time.perf_counter(), [program, "-n", str(n), model()]
    with (
        text.open() as source,
        output.open("w") as sink,
        subprocess.Popen(command, stdin=source, stdout=sink, stderr=subprocess.PIPE, text=True) as peer,
    ):
        next(line for line in peer.stderr if "Enter sentences" in line)
        loaded, loading = time.perf_counter(), processor_seconds(peer)
        peak = int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{peer.pid}/status").read_text())[1])
        next(line for line in peer.stderr if "free lm" in line)
        answering = processor_seconds(peer) - loading
        peer.stderr.read()
    lines = output.read_text().splitlines()
    scores = np.array([[float(field.split(" ")[1]) for field in line.split("\t")[1:]] for line in lines])
    return Peer(Cost(loaded - start, peak * 1024 / 1e6, loading), answering / len(lines), scores)


def processor_seconds(process):
    return sum(psutil.Process(process.pid).cpu_times()[:2])


def described(cost):
    return f"{cost.processor_seconds:.1f} s, {cost.megabytes:,.0f} MB"


def per_position(lm, sentences, n, threads=1, clock=time.process_time):
    positions = sum(len(sentence.split()) + 1 for sentence in sentences)
    return fastest(lambda: lm.batch(sentences, n, threads, special_tokens=True), 5, clock) / positions


def loading(peer):
    first = cost_of(PROGRAMS / "fastsubs-lm", "index", model())
    print(f"first load: {described(first)}")
    if peer:
        print(
            f"  C: {described(peer.load)}; we take "
            f"{first.processor_seconds / peer.load.processor_seconds:.2f} of its time (target 1) and "
            f"{first.megabytes / peer.load.megabytes:.2f} of its memory (target 2)"
        )
    opened = float(subprocess.check_output([sys.executable, "-c", _OPEN, model()]))
    print(f"opening the cached index: {opened:.2f} s (target 1)")


def searching(lm, peers):
    for n in (100, 10):
        ours, few = (per_position(lm, held_out(size), n) for size in (POSITIONS, PEER_POSITIONS))
        print(f"top {n}, one thread: {ours * 1e6:.1f} µs a position; {few * 1e6:.1f} µs on the sample")
        if peer := peers.get(n):
            scores = lm.batch(held_out(PEER_POSITIONS), n, special_tokens=True).scores
            print(
                f"  C: {peer.per_position * 1e6:,.0f} µs; we are {peer.per_position / ours:.0f} and "
                f"{peer.per_position / few:.0f} times as fast{' (target 50, aim 200)' * (n == 100)}; "
                f"scores differ by at most {np.abs(scores - peer.scores).max():.0e}"
            )
    # In turns, so that a slow spell of the machine falls on both.
    turns = [per_position(lm, held_out(POSITIONS), 100, threads, time.perf_counter) for threads in (1, 2) * 2]
    one, two = min(turns[::2]), min(turns[1::2])
    print(f"two threads: {two * 1e6:.1f} µs, {one / two:.2f} times one (target 1.7)")


def single_calls(lm, peer):
    """At the very positions that the C program answered, each asked once of a model just opened."""
    places = [(line, i) for line in held_out(PEER_POSITIONS) for i in range(len(line.split()) + 1)]

    def per_call(ask, places):
        def ask_all():
            fresh = FastSubs.from_pretrained(lm._search.index.path)
            fresh.substitutes("the", 0)  # makes its table of words
            start = time.process_time()
            for place in places:
                ask(fresh, *place)
            return time.process_time() - start

        return min(ask_all() for _ in range(5)) / len(places)

    ours = per_call(lambda lm, *place: lm.substitutes(*place, 100, special_tokens=True), places)
    beside = f": {peer.per_position / ours:.0f} times as fast as C (target 40)" if peer else ""
    print(f"substitutes(n=100): {ours * 1e6:.0f} µs a call{beside}")
    lazy = per_call(
        lambda lm, *place: list(islice(lm.iter_substitutes(*place, special_tokens=True), 10)), places[:300]
    )
    print(f"the first 10 of iter_substitutes: {lazy * 1e6:,.0f} µs")


def whole_command(folder, peer):
    text = folder / "text.txt"
    for times in (1, 10):
        text.write_text("\n".join([*held_out(POSITIONS) * times, ""]))
        output = folder / "out.txt" if times == 1 else os.devnull
        cost = cost_of(PROGRAMS / "fastsubs", "-n", 100, "-m", 1, model(), stdin=text, stdout=output)
        print(f"the command on {POSITIONS * times:,} positions, one thread, into {Path(output).name}:")
        print(f"  {described(cost)}")
        if peer and times == 1:
            theirs = peer.load.processor_seconds + POSITIONS * peer.per_position
            ratio = theirs / cost.processor_seconds
            print(f"  C, scaled: {theirs:.0f} s; we are {ratio:.0f} times as fast (target 20)")


def main():
    with tempfile.TemporaryDirectory() as name:
        folder, program = Path(name), os.environ.get("FASTSUBS_PEER")
        os.environ["FASTSUBS_CACHE"] = str(folder / "cache")
        if not program:
            print("FASTSUBS_PEER is not set: skipping the C program")
        elif Path(program).is_dir():
            program = Path(program) / "fastsubs"
        peers = {n: run_peer(program, n, folder) for n in (100, 10) if program}
        loading(peers.get(100))
        lm = FastSubs.from_pretrained(model())
        print(lm)
        searching(lm, peers)
        single_calls(lm, peers.get(100))
        whole_command(folder, peers.get(100))


if __name__ == "__main__":
    main()
