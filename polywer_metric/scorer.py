"""Scoring lists of texts."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from polywer_metric.engine import Engine
from polywer_metric.options import Options
from polywer_metric.report import Report, finish
from polywer_metric.results.summary import Summary
from polywer_metric.segments import Segments


class Scorer:
    """Scores with fixed options, keeping its model and embeddings between calls. Threads may share one."""

    def __init__(self, config: str = "published", **options: Any) -> None:
        self._engine = Engine(Options.parse({"config": config, **options}))

    def score(
        self,
        predictions: Any,
        references: Any,
        transliterations: Any = None,
        translations: Any = None,
        *,
        more_references: Any = None,
    ) -> Report:
        """Score columns of equal length. Past the first two, each column and each entry is optional."""
        segments = Segments.of(predictions, references, transliterations, translations, more_references)
        part = self._engine.score(segments)
        return finish(Summary(self._engine.signature).including(part))

    # Only the options travel, so `Dataset.map` can hash a scorer and send it to its workers.
    def __getstate__(self) -> Options:
        return self._engine.options

    def __setstate__(self, options: Options) -> None:
        self._engine = Engine(options)


def score(
    predictions: Any,
    references: Any,
    transliterations: Any = None,
    translations: Any = None,
    *,
    more_references: Any = None,
    **options: Any,
) -> Report:
    """Score predictions against references, with optional transliterations and translations of those."""
    return Scorer(**options).score(
        predictions, references, transliterations, translations, more_references=more_references
    )


def polywer(
    r: Sequence[str], h: str, cer_threshold: float = 0.25, cosine_threshold: float = 0.85, **options: Any
) -> float:
    """Upstream's call for one row: `r` is its transcript, transliteration and translation."""
    return polywer_multi([r], [h], cer_threshold, cosine_threshold, **options)


def polywer_multi(
    r_list: Sequence[Sequence[str]],
    h_list: Sequence[str],
    cer_threshold: float = 0.25,
    cosine_threshold: float = 0.85,
    **options: Any,
) -> float:
    """Upstream's call for a corpus. Like upstream it scores text whose letters are erased, but it warns."""
    engine = Engine(
        Options.parse({"cer_threshold": cer_threshold, "cosine_threshold": cosine_threshold, **options})
    )
    part = engine.score(Segments.of(h_list, r_list), allow_erasure=True)
    return finish(Summary(engine.signature).including(part)).polywer
