"""The direct scan beside a loop over the vocabulary with the kenlm package. One thread, top 100."""

import heapq
import time

import numpy as np

from fastsubs_module import FastSubs
from fastsubs_module.commands.fastsubs_lm.verify import open_kenlm
from tests.benchmarks import fastsubs_corpus
from tests.benchmarks.kenlm_models import ARGUMENTS, converted, verdict

POSITIONS, LOOPED = 300, 15


def kenlm_loop(peer, vocabulary, words, index):
    """The quickest loop that the package allows: the left context is scored once, and states are reused."""
    import kenlm

    left, one, other = kenlm.State(), kenlm.State(), kenlm.State()
    peer.BeginSentenceWrite(left)
    for word in words[:index]:
        peer.BaseScore(left, word, one)
        left, one = one, left
    following, score, scores = [*words, "</s>"][index + 1 : index + peer.order], peer.BaseScore, []
    for candidate in vocabulary:
        total = score(left, candidate, one)
        for word in following:
            total += score(one, word, other)
            one, other = other, one
        scores.append(total)
    return heapq.nlargest(100, scores)


def main():
    sentences = [sentence.split() for sentence in fastsubs_corpus.held_out(POSITIONS)]
    places = [(words, index) for words in sentences for index in range(len(words))]
    for kind in ARGUMENTS:
        path = converted(fastsubs_corpus.model(), kind)
        lm, peer = FastSubs.from_pretrained(path, method="scan"), open_kenlm(path, path.name)
        vocabulary = [word for word in lm.vocabulary if word not in ("</s>", "<unk>")]
        lm.batch(sentences[:2], threads=1)

        start = time.process_time()
        batch = lm.batch(sentences, n=100, threads=1)
        ours = (time.process_time() - start) / len(places)
        rows = range(0, len(places), len(places) // LOOPED)
        start = time.process_time()
        looped = [kenlm_loop(peer, vocabulary, *places[row]) for row in rows]
        theirs = (time.process_time() - start) / len(rows)

        np.testing.assert_allclose(batch.scores[rows], looped, atol=1e-4)
        print(
            f"{kind}: {ours * 1e3:.1f} ms a position, kenlm {theirs * 1e3:.0f} ms: "
            f"{theirs / ours:.1f} times as fast; target 10: {verdict(theirs / ours >= 10)}"
        )


if __name__ == "__main__":
    main()
