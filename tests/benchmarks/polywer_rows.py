"""The rows that PolyWER is timed on: Mixat's, kept beside the checkout, and variants of them."""

import json
import random
from itertools import cycle, islice
from pathlib import Path

GOLDEN = Path(__file__).parents[3] / "shared" / "data" / "polywer" / "mixat_golden.jsonl"
MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
COLUMNS = ("prediction", "transcript", "transliteration", "translation")
_LETTERS = "بتجحدرسعفقكلمنو"


def golden():
    if not GOLDEN.exists():
        print("Skipped: there is no ../shared/data beside the checkout.")
        raise SystemExit
    return list(map(json.loads, GOLDEN.read_text(encoding="utf-8").splitlines()))


def as_columns(rows, names=COLUMNS):
    return [[row[name] for row in rows] for name in names]


def distinct_rows(count):
    """Each is a golden row behind a made-up word, so the vocabulary grows at least as real text's does."""
    generator, seen = random.Random(0), set()

    def varied(row):
        while True:
            word = "".join(generator.choices(_LETTERS, k=5))
            if (word, row["transcript"]) not in seen:
                seen.add((word, row["transcript"]))
                return {name: f"{word} {row[name]}" for name in COLUMNS[:3]}

    return map(varied, islice(cycle(golden()), count))


def long_row(words):
    """Golden rows end to end, until the transcript has that many words."""
    chosen = []
    for row in golden():
        if words > 0:
            chosen.append(row)
            words -= row["words"]
    return [" ".join(column) for column in as_columns(chosen, COLUMNS[:3])]
