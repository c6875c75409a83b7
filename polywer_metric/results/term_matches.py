"""Key terms that were written where nobody said them, and in another form than the one listed.

The alignment cannot show these, so each wrong stretch of the predictions is offered to the matchers beside
every term.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from unicodedata import normalize

import numpy as np

from polywer_metric.matchers.costs import WHOLE
from polywer_metric.matchers.meanings import Meanings
from polywer_metric.matchers.protocol import Matcher, Windows
from polywer_metric.matchers.sound.matcher import Sound
from polywer_metric.reference.corpus import Corpus
from polywer_metric.reference.lattice import Lattice
from polywer_metric.reference.windows import LONG_ROW
from polywer_metric.segments import Segments
from polywer_metric.text.orthography import Phrase

Found = tuple[int, int, int, int]  # a stretch, the start and end of some of its words, and their term

# Every term is tried against every wrong word, which gives chance many tries. So a match must be closer,
# and a short word, which sounds like too many, is no term.
MAX_COST = WHOLE // 20
FEWEST_LETTERS = 4
_BETWEEN = "qxq"  # a word that keeps the phrases of a row apart
_HEARD_AT_ONCE = 1_000  # words


@dataclass(frozen=True)
class TermMatcher:
    matchers: Sequence[Matcher]
    read: Callable[[Segments], Corpus]

    def find(self, terms: Sequence[Phrase], stretches: Sequence[Phrase]) -> list[Found]:
        """The closest first."""
        if not (self.matchers and stretches):
            return []
        heard, found = _in_groups(stretches, _HEARD_AT_ONCE), list[tuple[int, Found]]()
        predictions = [_joined(stretches, group) for group in heard]
        for listed in _in_groups(terms, LONG_ROW // 2):  # so that no row is cut into windows
            corpus = self.read(Segments.of(predictions, [_joined(terms, listed)] * len(heard)))
            found += self._in(corpus, terms, listed, stretches, heard)
        return [each for _, each in sorted(found)]

    def _in(
        self,
        corpus: Corpus,
        terms: Sequence[Phrase],
        listed: range,
        stretches: Sequence[Phrase],
        heard: list[range],
    ) -> Iterator[tuple[int, Found]]:
        in_terms = _places(corpus.lattice, terms, [listed] * len(heard))
        in_stretches = _places(corpus.hypothesis, stretches, heard)
        windows = Windows(corpus, corpus.windows, Meanings.unknown(corpus, None), {})
        arcs = defaultdict(list)
        for matches in (each for matcher in self.matchers for each in matcher.propose(windows)):
            for ours, our_end, theirs, their_end, cost in matches.table.tolist():
                if cost > MAX_COST or ours not in in_terms or theirs not in in_stretches:
                    continue
                (stretch, at), taken = in_stretches[theirs], their_end - theirs
                letters = normalize("NFD", "".join(stretches[stretch][at : at + taken]))
                if matches.kind != Sound.kind or len(letters) >= FEWEST_LETTERS:
                    arcs[ours, theirs].append((our_end - ours, taken, cost))

        def ends(term: Phrase, ours: int, heard: Phrase, theirs: int) -> Iterator[tuple[int, int]]:
            """How many of the words heard can make up the term, and at what cost."""
            if not term:
                yield 0, 0
                return
            for said, taken, cost in [*[(1, 1, 0)] * (term[:1] == heard[:1]), *arcs.get((ours, theirs), ())]:
                if 0 < said <= len(term) and 0 < taken <= len(heard):
                    for more, dearer in ends(term[said:], ours + said, heard[taken:], theirs + taken):
                        yield taken + more, cost + dearer

        for ours, theirs in list(arcs):
            (term, before), (stretch, at) = in_terms[ours], in_stretches[theirs]
            if (start := at - before) >= 0:  # the words before the first match are written as listed
                words = stretches[stretch][start:]
                for taken, cost in ends(terms[term], ours - before, words, theirs - before):
                    yield cost, (stretch, start, start + taken, term)


def _in_groups(phrases: Sequence[Phrase], words: int) -> list[range]:
    group_of = np.cumsum([len(phrase) + 1 for phrase in phrases]) // words
    starts = [0, *(np.flatnonzero(np.diff(group_of)) + 1).tolist(), len(phrases)]
    return [range(start, end) for start, end in pairwise(starts)]


def _joined(phrases: Sequence[Phrase], group: range) -> str:
    return " ".join(word for number in group for word in (_BETWEEN, *phrases[number]))


def _places(
    lattice: Lattice, phrases: Sequence[Phrase], groups: Sequence[range]
) -> dict[int, tuple[int, int]]:
    """For the node before each word, its phrase and its place there.

    A phrase has none if normalising it again gave other words.
    """
    places: dict[int, tuple[int, int]] = {}
    for (first, end), group in zip(pairwise(lattice.starts.tolist()), groups, strict=True):
        words = lattice.words[lattice.entering[first] : lattice.entering[end]]
        starts = [*(first + np.flatnonzero(words == words[:1])).tolist(), end - 1]
        for number, (start, stop) in zip(group, pairwise(starts), strict=False):
            if len(starts) == len(group) + 1 and stop - start - 1 == len(phrases[number]):
                places |= {start + 1 + at: (number, at) for at in range(len(phrases[number]))}
    return places
