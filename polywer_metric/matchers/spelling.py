"""A misspelt word, which costs its CER."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from polywer_metric.matchers.costs import OFF, highest_cer
from polywer_metric.matchers.letters import letters_in, spelled_alike
from polywer_metric.matchers.phrases import WORD
from polywer_metric.matchers.protocol import Kind, Matches, Windows
from polywer_metric.options import Options
from polywer_metric.text.words import Tokenizer


class Spelling:
    kind = Kind(
        "spelling",
        "near spelling",
        "Misspelt within the spelling threshold. It costs the share of letters that differ.",
    )

    def __init__(self, options: Options, tokenizer: Tokenizer) -> None:
        self._highest = highest_cer(options.spelling_threshold)
        self.signature = {"spelling": options.spelling_threshold}

    def propose(self, windows: Windows) -> Iterator[Matches]:
        if self._highest != OFF:
            letters = windows.corpus.cached(letters_in)
            ours, theirs = windows.phrases(letters.widest(1))
            pairs = spelled_alike(letters, ours, theirs, np.ones(len(ours.table), np.bool_), self._highest, 2)
            differ = ours.table[pairs[:, 0], WORD] != theirs.table[pairs[:, 1], WORD]  # the rest are hits
            yield Matches.of_phrases(self.kind, ours, theirs, pairs[differ])
