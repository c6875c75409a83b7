"""The wait of a first use, with no kernels cached. Times are processor seconds, the least of five runs."""

import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.processes import cost_of

ROOT = Path(__file__).parents[2]
RELEASE = "d7e481b"  # the last commit in which every job waited for the compiler
RUNS = 5
SENTENCE = "the cat sat on the mat\n"


def first_and_second(source, text, keep_index):
    """Two runs of `fastsubs -n 5` in a row. Python's bytecode is cached, as after `pip install`."""
    script = f"import sys; sys.path.insert(0, {str(source)!r}); import fastsubs_module.commands.fastsubs as c"
    with tempfile.TemporaryDirectory() as name:
        folder, runs = Path(name), []
        (folder / "text.txt").write_text(text)
        for run in range(1 + RUNS):  # the first writes the bytecode
            caches = {
                "NUMBA_CACHE_DIR": folder / f"kernels{run}",
                "FASTSUBS_CACHE": folder / f"indexes{0 if keep_index else run}",
            }
            command = sys.executable, "-c", f"{script}; c.main()", "-n", 5, "-m", 1
            costs = [cost_of(*command, stdin=folder / "text.txt", **caches) for _ in range(2)]
            runs.append([cost.processor_seconds for cost in costs])
    return map(min, zip(*runs[1:], strict=True))


def compiling(source):
    first, second = first_and_second(source, SENTENCE * 2000, keep_index=True)
    return first - second


def main():
    for caches, keep_index in {"no kernels": True, "no kernels and no index": False}.items():
        first, second = first_and_second(ROOT, SENTENCE, keep_index)
        print(f"one sentence, {caches}: {first:.2f} s, then {second:.2f} s: {first / second:.2f} (target 2)")
    ours = compiling(ROOT)
    print(f"a large job compiles for {ours:.1f} s")
    archive = subprocess.run(["git", "archive", RELEASE, "fastsubs_module"], cwd=ROOT, capture_output=True)
    if archive.returncode:
        return print(f"commit {RELEASE} is not here: skipping the comparison with it")
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["tar", "x"], input=archive.stdout, cwd=folder, check=True)
        theirs = compiling(folder)
    return print(f"  at {RELEASE}: {theirs:.1f} s; we take {ours / theirs:.2f} of that (target 0.5)")


if __name__ == "__main__":
    main()
