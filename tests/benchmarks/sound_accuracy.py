"""The sound distance on Arabic and English, and its speed: `python -m tests.benchmarks.sound_accuracy`.

The peer is a consonant skeleton over anyascii.
"""

import json
import random
import re
import time
import timeit
from collections import Counter
from functools import cache
from itertools import pairwise, product
from pathlib import Path
from statistics import mean

import numpy as np
from anyascii import anyascii

from polywer_metric.jit import Jitted
from polywer_metric.matchers.sound.distance import NO_MATCH, may_match, sketch, sound_cost
from polywer_metric.matchers.sound.spelling import pronounce_all
from tests.polywer.sound import samples
from tests.polywer.sound.samples import accepted, codes, cost, mismatched, normalise, share_accepted

DATA = Path(__file__).parents[3] / "shared" / "data"
RANDOM_PAIRS = 200_000


@cache
def skeleton(word):
    letters = anyascii(word).lower().replace("ph", "f").replace("x", "ks")
    consonants = re.sub("[^a-z]|[aeiouywh]", "", letters).translate(str.maketrans("pvcqgjz", "bfkkkks"))
    return re.sub(r"(.)\1+", r"\1", consonants)


def share_by_skeleton(pairs):
    return mean(skeleton(one) == skeleton(other) != "" for one, other in pairs)


def mean_cost(pairs):
    return mean(cost(*pair) for pair in accepted(pairs)) / 100


def show(label, pairs, target=""):
    ours, peer = share_accepted(pairs), share_by_skeleton(pairs)
    print(f"  {label:48} {len(pairs):7,} pairs {ours:8.3%}   skeleton {peer:8.3%}   {target}")


def read_mixat():
    """The transcripts as lists of words, and the distinct word pairs of their rule-made transliterations."""
    transcripts, pairs = [], set()
    for line in (DATA / "polywer" / "mixat_golden.jsonl").read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        transcripts.append(words_of(row["transcript"]))
        spans = [re.findall(r"\[(.*?)\]", row[column]) for column in ("transcript", "transliteration")]
        for english, arabic in zip(*(map(words_of, side) for side in spans), strict=False):
            if len(english) == len(arabic):
                pairs.update(pair for pair in zip(english, arabic, strict=True) if pair[0].isascii())
    return transcripts, sorted(pairs)


def words_of(text):
    return re.findall("[a-z][a-z']*|[ء-ي]+", normalise(text))


def measure_names():
    print("Arabic and English names, held-back half")
    pairs = samples.names(DATA, held_back=True)
    wrong = mismatched(pairs, RANDOM_PAIRS)
    show("true pairs", pairs, "target: at least 90%")
    show("random pairs", wrong, "target: at most 0.3%")
    print(f"  mean cost of a match {mean_cost(pairs):.3f}")
    print(f"  random pairs past the prefilter {samples.share_past_prefilter(wrong):.2%}")


def measure_mixat(transcripts, pairs):
    print("Mixat")
    held_back = samples.split_by_spelling(pairs, held_back=True)
    show("rule-made transliterations, held-back half", held_back)
    english = [word for words in transcripts for word in words if word.isascii()]
    arabic = [word for words in transcripts for word in words if not word.isascii()]
    commonest = [[word for word, _ in Counter(words).most_common(200)] for words in (english, arabic)]
    show("commonest 200 English x 200 Arabic words", list(product(*commonest)))
    draw = random.Random(0)
    running = draw.choices(english, k=RANDOM_PAIRS)
    single = list(zip(running, draw.choices(arabic, k=RANDOM_PAIRS), strict=True))
    show("random words of running speech", single)
    joins = [
        " ".join(two) for words in transcripts for two in pairwise(words) if not max(map(str.isascii, two))
    ]
    joined = list(zip(running, draw.choices(joins, k=RANDOM_PAIRS), strict=True))
    show("an English word, two running Arabic words", joined)
    nouns = draw.choices([word for word in arabic if word.startswith("ال")], k=RANDOM_PAIRS)
    show(
        "ال + an English word, an Arabic word in ال",
        [(f"ال {a}", b) for a, b in zip(running, nouns, strict=True)],
    )
    padded = []
    for (latin, native), extra in product(
        accepted(held_back), ["a", "i", "the", "oh", "is", "و", "ا", "ال", "يا", "اه"]
    ):
        word, other = (latin, native) if extra.isascii() else (native, latin)
        padded += [(f"{word} {extra}", other), (f"{extra} {word}", other)]
    show("a true match with a little word added", padded)
    print(f"  past the prefilter: words {samples.share_past_prefilter(single):.2%},", end=" ")
    print(f"joins {samples.share_past_prefilter(joined):.2%}")
    return single


def uncached(function):
    return Jitted(function).compiled


@uncached
def count_past_prefilter(sketches_a, sketches_b):
    count = 0
    for at in range(len(sketches_a)):
        count += may_match(sketches_a[at], sketches_b[at])
    return count


@uncached
def count_matches(flat, bounds):
    count = 0
    for at in range(0, len(bounds) - 1, 2):
        count += (
            sound_cost(flat[bounds[at] : bounds[at + 1]], flat[bounds[at + 1] : bounds[at + 2]]) < NO_MATCH
        )
    return count


def nanoseconds_each(count, function, *arguments):
    times = timeit.repeat(lambda: function(*arguments), timer=time.process_time, number=1, repeat=30)
    return min(times) / count * 1e9


def measure_speed(true, wrong):
    print("CPU time, best of 30")
    for label, words in zip(("Latin", "Arabic"), zip(*true, strict=True), strict=True):
        ours = nanoseconds_each(len(words), pronounce_all, "\n".join(words) + "\n") / 1000
        peer = (
            nanoseconds_each(len(words), lambda words: list(map(skeleton.__wrapped__, words)), words) / 1000
        )
        print(f"  spelling to sounds, {label:6} {ours:5.1f} µs   skeleton {peer:4.1f} µs")
    sketches = [np.array([sketch(codes(word)) for word in side]) for side in zip(*wrong, strict=True)]
    print(f"  may_match {nanoseconds_each(len(wrong), count_past_prefilter, *sketches):.1f} ns")
    past = [pair for pair, a, b in zip(wrong, *sketches, strict=True) if may_match(a, b)]
    for label, pairs in (("true pairs", true), ("random pairs past the prefilter", past)):
        parts = [codes(word) for pair in pairs for word in pair]
        each = nanoseconds_each(
            len(pairs), count_matches, np.concatenate(parts), np.cumsum([0, *map(len, parts)])
        )
        print(f"  sound_cost, {label} {each:.0f} ns   target: under 1000 ns")


def main():
    if not DATA.is_dir():
        print("Skipped: there is no ../shared/data beside the checkout.")
        return
    measure_names()
    transcripts, pairs = read_mixat()
    measure_speed(pairs, measure_mixat(transcripts, pairs))


if __name__ == "__main__":
    main()
