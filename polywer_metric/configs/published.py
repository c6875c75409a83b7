"""PolyWER as Kadaoui et al. (2024) define it. Its rate never moves."""

from __future__ import annotations

from polywer_metric.alignment.published_distance import PublishedAligner
from polywer_metric.configs.config import Config, advisers_of, normalizer_of, signature_of
from polywer_metric.configs.robust import KINDS
from polywer_metric.matchers.costs import highest_cer
from polywer_metric.matchers.translation import Translation
from polywer_metric.matchers.transliteration import Transliteration
from polywer_metric.options import Options
from polywer_metric.reference import pairing_by_unit, switching
from polywer_metric.reference.reading import Reader
from polywer_metric.text.words import Tokenizer

MAX_WORDS = 20_000  # a row is aligned whole, in memory that grows with the square of its length


def published(options: Options) -> Config:
    row_steps, normalizer = normalizer_of(options)
    tokenizer = Tokenizer(
        blank_tags=list,
        row_steps=[],
        users_steps=row_steps,
        token_steps=[normalizer.spell, normalizer.fold],
        losses=normalizer.losses,
        splits_characters=normalizer.splits_characters,
    )
    kinds = Transliteration.kind, Translation.kind
    return Config(
        Reader(tokenizer, pairing_by_unit.pair, switching.in_spans, MAX_WORDS, advisers_of(options)),
        PublishedAligner(highest_cer(options.cer_threshold), *map(KINDS.index, kinds)),
        signature_of("polywer", options, kinds, {}),
        takes_more_references=False,
    )
