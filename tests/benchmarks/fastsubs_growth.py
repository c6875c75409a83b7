"""How FASTSUBS's time and memory grow over a tenfold range of model size. Times are processor seconds."""

import tempfile
from pathlib import Path

from fastsubs_module import FastSubs
from tests.benchmarks.fastsubs_corpus import THINNINGS, held_out, model, text
from tests.benchmarks.fastsubs_search import POSITIONS, described, per_position
from tests.benchmarks.processes import PROGRAMS, cost_of


def main():
    print("words of text | model | train | first load | index | top 100")
    with tempfile.TemporaryDirectory() as name:
        folder, program = Path(name), PROGRAMS / "fastsubs-lm"
        cost_of(program, "index", FASTSUBS_CACHE=folder)  # compiles the reader
        for every in THINNINGS:
            sentences, cache = text("train.txt")[::every], folder / str(every)
            (folder / "text.txt").write_text("\n".join(sentences))
            training = cost_of(program, "train", folder / "text.txt", "--order", 4, "-o", folder / "lm.arpa")
            loading = cost_of(program, "index", model(every), FASTSUBS_CACHE=cache)
            (index,) = cache.glob("*.fastsubs")
            lm = FastSubs.from_pretrained(index)
            search = per_position(lm, held_out(POSITIONS), 100)
            words, size = (
                sum(len(sentence.split()) for sentence in sentences),
                repr(lm).rpartition(": ")[2][:-1],
            )
            print(
                f"{words:,}",
                size,
                described(training),
                described(loading),
                f"{index.stat().st_size / 1e6:.0f} MB",
                f"{search * 1e6:.1f} µs",
                sep=" | ",
            )


if __name__ == "__main__":
    main()
