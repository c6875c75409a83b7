"""The benchmarks' text and models, made once from Debian's dict-gcide and kept in the user's cache."""

import gzip
import re
from pathlib import Path

from fastsubs_module.formats.arpa.writer import save_arpa
from fastsubs_module.ngrams.training import train
from fastsubs_module.system.atomic import atomic_write

GCIDE = Path("/usr/share/dictd/gcide.dict.dz")
FOLDER = Path.home() / ".cache" / "polywer-fastsubs-benchmarks"
THINNINGS = (14, 4, 1)  # one sentence in so many: the models span a tenfold range of n-grams


def sentences():
    """The dictionary's prose in lower case, without its pronunciations, etymologies and source tags."""
    if not GCIDE.exists():
        raise SystemExit(f"{GCIDE} is missing: install Debian's dict-gcide")
    text = gzip.decompress(GCIDE.read_bytes()).decode(errors="replace")
    for paragraph in text.split("\n\n"):
        prose = re.sub(r"\\[^\\]*\\|\[[^\]]*\]", " ", paragraph).lower()
        for sentence in re.split(r"(?<=[.?!])\s", prose):
            words = re.findall(r"[a-z]+(?:'[a-z]+)?", sentence)
            if len(words) >= 4:
                yield " ".join(words)


def text(name):
    """`train.txt`, or `held_out.txt`, which has every 25th sentence."""
    if not (FOLDER / name).exists():
        everything = list(sentences())
        parts = {
            "held_out.txt": everything[::25],
            "train.txt": [s for i, s in enumerate(everything) if i % 25],
        }
        for part, lines in parts.items():
            with atomic_write(FOLDER / part) as file:
                file.write("\n".join([*lines, ""]).encode())
    return (FOLDER / name).read_text().splitlines()


def model(every=1):
    """An unpruned 4-gram model of the training text, or of one sentence in `every`."""
    path = FOLDER / ("gcide4.arpa" if every == 1 else f"gcide4_1_in_{every}.arpa")
    if not path.exists():
        save_arpa(train(text("train.txt")[::every], order=4), path)
    return path


def held_out(positions):
    """The first held-out sentences that have this many positions, their ends included."""
    chosen = []
    for sentence in text("held_out.txt"):
        if positions <= 0:
            break
        chosen.append(sentence)
        positions -= len(sentence.split()) + 1
    return chosen
