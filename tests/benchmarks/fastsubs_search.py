"""FASTSUBS beside the upstream C program, whose `fastsubs` executable is named by FASTSUBS_PEER.

The C program takes minutes for 100,000 positions, so it answers the first 3,000 and the rest is scaled.
"""

import heapq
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

from fastsubs_module import FastSubs
from tests.benchmarks.fastsubs_corpus import held_out, model
from tests.benchmarks.processes import PROGRAMS, Cost, cost_of, fastest

POSITIONS, PEER_POSITIONS = 100_000, 3_000
_OPEN = """
import sys, time
from fastsubs_module import FastSubs
start = time.perf_counter()
FastSubs.from_pretrained(sys.argv[1])
print(time.perf_counter() - start)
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
        loaded = time.perf_counter()
        peak = int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{peer.pid}/status").read_text())[1])
        next(line for line in peer.stderr if "free lm" in line)
        answered = time.perf_counter()
        peer.stderr.read()
    lines = output.read_text().splitlines()
    scores = np.array([[float(field.split(" ")[1]) for field in line.split("\t")[1:]] for line in lines])
    return Peer(Cost(loaded - start, peak * 1024 / 1e6), (answered - loaded) / len(lines), scores)


def per_position(lm, sentences, n, threads=1):
    positions = sum(len(sentence.split()) + 1 for sentence in sentences)
    return fastest(lambda: lm.batch(sentences, n, threads, special_tokens=True)) / positions


def loading(folder, peer):
    (line := folder / "line.txt").write_text("the cat\n")
    cold, warm = (
        cost_of(
            PROGRAMS / "fastsubs",
            "-n",
            5,
            stdin=line,
            NUMBA_CACHE_DIR=folder / "kernels",
            FASTSUBS_CACHE=cache,
        )
        for cache in (folder / "cold", folder / "warm")
    )
    print(f"one-time kernel compilation: {cold.seconds - warm.seconds:.1f} s")
    cached = cost_of(PROGRAMS / "fastsubs", "-n", 5, stdin=line, FASTSUBS_CACHE=folder / "warm")
    print(f"one line on the bundled model, all cached: {cached}")
    first = cost_of(PROGRAMS / "fastsubs-lm", "index", model())
    print(f"first load: {first}")
    if peer:
        ratios = (
            f"{first.seconds / peer.load.seconds:.2f} (target 1), {first.megabytes / peer.load.megabytes:.2f}"
        )
        print(f"  C: {peer.load}; our share of its time and memory: {ratios} (target 2)")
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
    turns = [[per_position(lm, held_out(POSITIONS), 100, threads) for threads in (1, 2)] for _ in range(2)]
    one, two = np.min(turns, axis=0)
    print(f"two threads: {two * 1e6:.1f} µs, {one / two:.2f} times one (target 1.7)")
    sample = held_out(PEER_POSITIONS)
    for name, ask in {
        "substitutes(n=100)": lambda sentence: lm.substitutes(sentence, 2, 100),
        "the first 10 of iter_substitutes": lambda sentence: list(
            islice(lm.iter_substitutes(sentence, 2), 10)
        ),
        "sample": lambda sentence: lm.sample(sentence, 2),
    }.items():
        print(
            f"{name}: {fastest(lambda ask=ask: list(map(ask, sample)), 2) / len(sample) * 1e3:.2f} ms a call"
        )


def whole_command(folder, peer):
    text = folder / "text.txt"
    for times in (1, 10):
        text.write_text("\n".join([*held_out(POSITIONS) * times, ""]))
        output = folder / "out.txt" if times == 1 else os.devnull
        cost = cost_of(PROGRAMS / "fastsubs", "-n", 100, "-m", 1, model(), stdin=text, stdout=output)
        print(f"the command on {POSITIONS * times:,} positions, one thread, into {Path(output).name}: {cost}")
        if peer and times == 1:
            theirs = peer.load.seconds + POSITIONS * peer.per_position
            print(
                f"  C, scaled: {theirs:.0f} s; we are {theirs / cost.seconds:.0f} times as fast (target 20)"
            )


def kenlm_loop(lm):
    try:
        import kenlm
    except ImportError:
        return print("kenlm is not installed: skipping the vocabulary loop")
    config = kenlm.Config()
    config.show_progress, config.arpa_complain = False, kenlm.ARPALoadComplain.NONE
    peer = kenlm.Model(str(model()), config)
    windows = [words[:7] for words in map(str.split, held_out(300)) if len(words) >= 7][:10]

    def loop():
        for words in windows:
            left, right = " ".join(words[:3]), " ".join(words[4:])
            scored = ((peer.score(f"{left} {word} {right}", False, False), word) for word in lm.vocabulary)
            heapq.nlargest(100, scored)

    print(f"a vocabulary loop over kenlm: {fastest(loop, 1) / len(windows) * 1e3:.0f} ms a position")
    return None


def main():
    with tempfile.TemporaryDirectory() as name:
        folder, program = Path(name), os.environ.get("FASTSUBS_PEER")
        os.environ["FASTSUBS_CACHE"] = str(folder / "cache")
        if not program:
            print("FASTSUBS_PEER is not set: skipping the C program")
        elif Path(program).is_dir():
            program = Path(program) / "fastsubs"
        peers = {n: run_peer(program, n, folder) for n in (100, 10) if program}
        FastSubs.from_pretrained().batch(["compiled"])
        loading(folder, peers.get(100))
        lm = FastSubs.from_pretrained(model())
        print(lm)
        searching(lm, peers)
        whole_command(folder, peers.get(100))
        kenlm_loop(lm)


if __name__ == "__main__":
    main()
