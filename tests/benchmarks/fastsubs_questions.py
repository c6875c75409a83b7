"""Scores, next words and draws, beside loops over the kenlm package. Processor time, on one thread."""

import heapq
import time
import warnings

import numpy as np

from fastsubs_module import FastSubs
from fastsubs_module.commands.fastsubs_lm.verify import open_kenlm
from tests.benchmarks.fastsubs_corpus import held_out, model, text
from tests.benchmarks.processes import fastest

PREFIXES, LOOPED = 3_000, 20


def in_turns(*jobs, rounds=7):
    """So that a slow spell of the machine falls on all of them."""
    return np.min([[fastest(job, 1, time.process_time) for job in jobs] for _ in range(rounds)], axis=0)


def scoring(lm, peer):
    sentences = text("held_out.txt")
    totals = [sum(term[0] for term in peer.full_scores(sentence)) for sentence in sentences]
    np.testing.assert_allclose(lm.score_batch(sentences).scores, totals, atol=1e-4)
    ours, single, theirs = in_turns(
        lambda: lm.score_batch(sentences, threads=1),
        lambda: list(map(lm.score, sentences)),
        lambda: list(map(peer.score, sentences)),
    ) / len(sentences)
    print(
        f"score_batch of {len(sentences):,}: {ours * 1e6:.2f} µs a sentence, kenlm {theirs * 1e6:.2f} µs: "
        f"{theirs / ours:.1f} times as fast (target 2)\n"
        f"score: {single * 1e6:.1f} µs a call: {single / theirs:.1f} times kenlm's time"
    )


def kenlm_next_words(peer, vocabulary, prefix):
    """The quickest loop that the package allows: the prefix is scored once, and its state is reused."""
    import kenlm

    state, spare, score = kenlm.State(), kenlm.State(), peer.BaseScore
    peer.BeginSentenceWrite(state)
    for word in prefix:
        score(state, word, spare)
        state, spare = spare, state
    return heapq.nlargest(10, [score(state, word, spare) for word in vocabulary])


def next_words(lm, peer):
    random = np.random.default_rng(0)
    sentences = map(str.split, text("held_out.txt")[:PREFIXES])
    prefixes = [words[: random.integers(len(words))] for words in sentences]
    vocabulary = [word for word in lm.vocabulary if word not in ("</s>", "<unk>")]

    def loop():
        return [kenlm_next_words(peer, vocabulary, prefix) for prefix in prefixes[:LOOPED]]

    np.testing.assert_allclose(lm.next_words_batch(prefixes).scores[:LOOPED], loop(), atol=1e-4)
    single, batch, theirs = in_turns(
        lambda: list(map(lm.next_words, prefixes)), lambda: lm.next_words_batch(prefixes, threads=1), loop
    ) / [PREFIXES, PREFIXES, LOOPED]
    print(
        f"next_words: {single * 1e6:.0f} µs a call, kenlm {theirs * 1e6:,.0f} µs: "
        f"{theirs / single:.0f} times as fast (target 100)\n"
        f"next_words_batch: {batch * 1e6:.1f} µs a prefix: {theirs / batch:,.0f} times as fast"
    )


def sampling(lm):
    for name, positions, n in [("the best 100", 100_000, 100), ("all words", 1_000, None)]:
        sentences = held_out(positions)
        options = {"n": n, "exclude_original": True, "threads": 1}
        (seconds,) = in_turns(lambda s=sentences, o=options: lm.sample_batch(s, **o), rounds=3)
        words = sum(len(sentence.split()) for sentence in sentences)
        print(f"sample_batch from {name}: {seconds / words * 1e6:,.0f} µs a position")


def main():
    warnings.filterwarnings("ignore", "Most words")
    lm = FastSubs.from_pretrained(model())
    peer = open_kenlm(model(), model().name)
    scoring(lm, peer)
    next_words(lm, peer)
    sampling(lm)


if __name__ == "__main__":
    main()
