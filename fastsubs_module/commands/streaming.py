"""The work of the `fastsubs` command: answer each block of input as it comes, in constant memory."""

import io
import json
from dataclasses import dataclass
from typing import Any, BinaryIO

import numpy as np

from fastsubs_module.commands.formatting import format_rows, pack
from fastsubs_module.commands.reading import Target, line_blocks, parse_target
from fastsubs_module.progress import progress
from fastsubs_module.results import Batch
from fastsubs_module.search.base import Best, Search
from fastsubs_module.search.running import Options, find_best
from fastsubs_module.search.sampling import draw
from fastsubs_module.tables import END
from fastsubs_module.vocabulary import Positions, split_words

_RESULTS_AT_ONCE = 1 << 22
_RESULTS_A_WRITE = 1 << 16
_SMALLEST_SHOWN = 1e-8  # by -z, as upstream


@dataclass(frozen=True)
class Style:
    targets: bool
    normalize: bool
    json: bool
    sample: int | None
    seed: int | None


class Answerer:
    def __init__(self, search: Search, options: Options, style: Style, out: BinaryIO) -> None:
        self.search, self.options, self.style, self.out = search, options, style, out
        self.words = pack(search.vocabulary.words)
        self.random = np.random.default_rng(style.seed)

    def answer_all(self, text: io.BufferedIOBase) -> None:
        self._warm_up()
        for number, lines in line_blocks(text, "standard input"):
            if self.style.targets:
                self._answer_targets(number, lines)
            else:
                self._answer_sentences(number, lines)

    def _warm_up(self) -> None:
        """Compiling takes a while the first time, and should not look like a hang after the first line."""
        with progress("Loading the search (slow only on first use)", None):
            best = find_best(
                self.search, self.search.vocabulary.encode([[]], ends=True), Options(1, None, True)
            )
            format_rows(pack([""]), self.words, best.ids, best.scores)

    def _answer_sentences(self, number: int, lines: list[str]) -> None:
        sentences = [split_words(line) for line in lines]
        positions = self.search.vocabulary.encode(sentences, ends=True)
        if self.style.json:
            places = (
                (line, *word)
                for line, words in enumerate(sentences, number)
                for word in enumerate([*words, END])
            )
            self._answer(
                sentences, positions, [{"line": n, "index": i, "word": word} for n, i, word in places]
            )
        else:
            self._answer(sentences, positions, [f"{word}\t" for words in sentences for word in [*words, END]])

    def _answer_targets(self, first: int, lines: list[str]) -> None:
        targets: dict[int, Target] = {}
        for number, line in enumerate(lines, first):
            try:
                if line.strip():
                    targets[number] = parse_target(line)
            except ValueError as error:
                self._answer_parsed(targets)  # the lines above it are not lost
                raise ValueError(f"standard input, line {number}: {error}") from None
        self._answer_parsed(targets)

    def _answer_parsed(self, targets: dict[int, Target]) -> None:
        vocabulary, sentences = self.search.vocabulary, [target.words for target in targets.values()]
        tokens = vocabulary.encode(sentences, ends=True).tokens
        at = np.flatnonzero(tokens == vocabulary.begin) + np.array(
            [t.place + 1 for t in targets.values()], int
        )
        heads = [
            {"line": number, "name": t.name, "id": t.id, "index": t.place, "word": [*t.words, END][t.place]}
            if self.style.json
            else f"{t.line}\n"
            for number, t in targets.items()
        ]
        self._answer(sentences, Positions(tokens, at), heads)

    def _answer(self, sentences: list[list[str]], positions: Positions, heads: list[Any]) -> None:
        search, options, sample = self.search, self.options, self.style.sample
        search.vocabulary.warn_of_mismatch(sentences)
        width = max(min(options.n or search.vocabulary.candidates, search.vocabulary.candidates), sample or 0)
        at_once = max(min(_RESULTS_AT_ONCE // width, 2 * search.positions_at_once), 1)
        for start in range(0, len(heads), at_once):
            part = positions._replace(at=positions.at[start : start + at_once])
            if sample:
                best = draw(search, part, sample, options, self.random)
            else:
                best = find_best(search, part, options, statistics=self.style.json)
            if self.style.json:
                self._write_json(
                    heads[start : start + at_once], Batch(search.vocabulary, sentences, part, best)
                )
            else:
                self._write_text(heads[start : start + at_once], best)
            self.out.flush()

    def _write_text(self, heads: list[str], best: Best) -> None:
        rows = max(_RESULTS_A_WRITE // best.ids.shape[1], 1)
        for start in range(0, len(heads), rows):
            ids, values = best.ids[start : start + rows], best.scores[start : start + rows]
            if self.style.normalize:
                values = np.exp((values - values[:, :1]) * np.log(10))
                values /= values.sum(axis=1, keepdims=True)
                ids = np.where(values < _SMALLEST_SHOWN, np.int32(-1), ids)
            self.out.write(format_rows(pack(heads[start : start + rows]), self.words, ids, values))

    def _write_json(self, heads: list[dict[str, Any]], batch: Batch) -> None:
        for row, head in enumerate(heads):
            facts = {
                "unknown": bool(batch.unknown[row]),
                "probability": float(batch.actual_probabilities[row]),
                "rank": int(batch.actual_ranks[row]) or None,
                "entropy": float(batch.entropies[row]),
                "substitutes": [substitute._asdict() for substitute in batch[row]],
            }
            # A byte that was not UTF-8 becomes a JSON escape.
            self.out.write(
                json.dumps(head | facts, ensure_ascii=False).encode(errors="backslashreplace") + b"\n"
            )
