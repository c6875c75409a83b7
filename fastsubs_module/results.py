"""What searches return."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsubs_module.search.base import Best
from fastsubs_module.tables import END
from fastsubs_module.vocabulary import Positions, Vocabulary


class Substitute(NamedTuple):
    word: str
    score: float  # log10 probability of the n-grams that the word would be part of
    probability: float  # among all candidates for this position, shown or not


class Batch:
    """Substitutes for many positions: one row of each array a position, in the text's order.

    `batch[row]` is that row's list of `Substitute`.

    Attributes:
        ids, words, scores, probabilities: [positions, n], best first. `ids` are places in the model's
            `vocabulary`. A row that `p` ended early is padded with -1, "", -inf and 0.
        sentence_indices, word_indices: where each position is, both from 0.
        actual_words: the word that stands there, as it was given.
        actual_scores, actual_probabilities: its score and probability; those of `<unk>` if it is unknown.
        actual_ranks: its place, from 1, in the full list of which `words` is the start; 0 if it is unknown.
        unknown: whether the model lacks it.
        entropies: of the distribution over all candidates, in bits.
    """

    def __init__(self, vocabulary: Vocabulary, sentences: list[list[str]], positions: Positions, best: Best):
        self._vocabulary, self._sentences, self._at, self._totals = (
            vocabulary,
            sentences,
            positions.at,
            best.total,
        )
        begins = np.flatnonzero(positions.tokens == vocabulary.begin)
        self.ids = best.ids
        self.scores = best.scores
        self.sentence_indices = np.searchsorted(begins, positions.at) - 1
        self.word_indices = positions.at - begins[self.sentence_indices] - 1
        self.unknown = positions.tokens[positions.at] == vocabulary.unknown
        self.actual_scores = best.own_score
        self.actual_probabilities = 10 ** (best.own_score - best.total)
        self.actual_ranks = np.where(self.unknown, 0, best.own_rank)
        self.entropies = best.entropy

    @cached_property
    def words(self) -> NDArray[np.object_]:
        return self._vocabulary.spellings[self.ids]

    @cached_property
    def probabilities(self) -> NDArray[np.float64]:
        return np.exp((self.scores - self._totals[:, None]) * np.log(10))

    @cached_property
    def actual_words(self) -> NDArray[np.object_]:
        tokens = chain.from_iterable(["", *sentence, END] for sentence in self._sentences)
        return np.array(list(tokens), dtype=object)[self._at]

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, row: int) -> list[Substitute]:
        words, scores = self._vocabulary.words, self.scores[row]
        entries = self.ids[row].tolist(), scores.tolist(), (10 ** (scores - self._totals[row])).tolist()
        return [Substitute(words[i], score, p) for i, score, p in zip(*entries, strict=True) if i >= 0]

    def __iter__(self) -> Iterator[list[Substitute]]:
        return map(self.__getitem__, range(len(self)))

    def __repr__(self) -> str:
        return f"<Batch of {len(self):,} positions with up to {self.ids.shape[1]:,} substitutes each>"
