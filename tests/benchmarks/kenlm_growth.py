"""How the recovery of a probing model grows with its vocabulary, beside trying every pair of words.

The texts are all of one length, with words drawn by Zipf's law, so that only the vocabulary changes. The
dictionary's own text follows, at three lengths. Times are processor seconds, summed over the threads.
"""

import time
import warnings

import numpy as np

from fastsubs_module.formats.arpa.writer import save_arpa
from fastsubs_module.formats.kenlm import bloom, recovery
from fastsubs_module.formats.kenlm.probing import SUFFIX_FACTOR, bucket_keys, word_terms
from fastsubs_module.ngrams.training import train
from tests.benchmarks import fastsubs_corpus
from tests.benchmarks.kenlm_models import converted, open_binary

TOKENS = 3_000_000
RANKS = [25_000, 100_000, 400_000, 1_600_000]
SAMPLED_PAIRS = 30_000_000


def zipf_model(ranks):
    path = fastsubs_corpus.FOLDER / f"zipf3_{ranks}.arpa"
    if not path.exists():
        weights = 1 / np.arange(3, ranks + 3)
        words = np.random.default_rng(0).choice(ranks, (TOKENS // 20, 20), p=weights / weights.sum())
        with warnings.catch_warnings(action="ignore"):  # that such text needs the fallback discounts
            save_arpa(train((" ".join(map(str, row)) for row in words.tolist()), order=3), path)
    return path


def timed(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def every_pair(keys, size):
    """Seconds to put all pairs of words through the join's own filter, scaled up from a sample."""
    words, rows = np.arange(size), min(SAMPLED_PAIRS // size, size)
    runs = word_terms(words[:rows]), np.zeros(rows, np.int64), np.full(rows, size)
    last = words.astype(np.uint64) * SUFFIX_FACTOR
    return timed(bloom.sift_pairs, bloom.make_filter(keys, len(keys)), *runs, last) * size / rows


def main():
    texts = [("Zipf", zipf_model, ranks) for ranks in RANKS]
    texts += [("dictionary", fastsubs_corpus.model, every) for every in fastsubs_corpus.THINNINGS]
    open_binary(
        converted(fastsubs_corpus.model(fastsubs_corpus.THINNINGS[0]), "probing")
    ).tables()  # compiles the kernels
    print(f"{'text':12}{'words':>9}{'n-grams':>11}{'bigrams':>10}{'every pair':>12}{'all orders':>12}")
    for text, make, size in texts:
        model = open_binary(converted(make(size), "probing")).store
        keys = bucket_keys(model.tables[2])
        keys = keys[keys != 0]
        bigrams, square = timed(recovery._recover_bigrams, model, keys), every_pair(keys, model.counts[0])
        print(
            f"{text:12}{model.counts[0]:9,}{sum(model.counts):11,}{bigrams:8.2f} s{square:10.0f} s"
            f"{timed(recovery.recover, model):10.1f} s",
            flush=True,
        )


if __name__ == "__main__":
    main()
