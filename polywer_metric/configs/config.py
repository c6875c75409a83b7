"""What a config is: its text steps, its matchers and its aligner, and the settings that it signs."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from polywer_metric.alignment.edits import Aligner
from polywer_metric.configs.callables import identity_of
from polywer_metric.configs.signature import Signature
from polywer_metric.matchers.protocol import Kind, Matcher
from polywer_metric.options import Options
from polywer_metric.reference import advice
from polywer_metric.reference.reading import Adviser, Reader
from polywer_metric.text import markup
from polywer_metric.text.normalizers import BY_NAME, Normalizer
from polywer_metric.text.words import RowStep


@dataclass(frozen=True)
class Config:
    reader: Reader
    aligner: Aligner
    signature: Signature
    takes_more_references: bool
    matchers: Sequence[Matcher] = ()


def normalizer_of(options: Options) -> tuple[list[RowStep], Normalizer]:
    """The normaliser's steps for whole rows, and those for tokens."""
    if callable(options.normalizer):
        return [partial(markup.apply_between_brackets, options.normalizer)], Normalizer()
    return [], BY_NAME[options.normalizer]


def advisers_of(options: Options) -> list[Adviser]:
    folds_case = options.normalizer in ("published", "unicode")
    return [advice.on_encodings, *([advice.on_buckwalter] if folds_case else [])]


def signature_of(
    metric: str, options: Options, kinds: Sequence[Kind], own: Mapping[str, object]
) -> Signature:
    """The settings that both configs have, and then a config's `own`."""
    settings = {
        "config": options.config,
        "cer": options.cer_threshold,
        "cosine": options.cosine_threshold,
        "normalizer": identity_of(options.normalizer) if callable(options.normalizer) else options.normalizer,
        **own,
        **({"speakers": "paired"} if options.speakers else {}),
        **({"terms": _digest(options.key_terms)} if options.key_terms else {}),
    }
    written = "|".join(f"{name}:{'off' if value is None else value}" for name, value in settings.items())
    model = options.model if options.cosine_threshold is not None or options.find_translations else None
    return Signature(metric, options.config, tuple(kind.name for kind in kinds), written, model)


def _digest(terms: Sequence[str]) -> str:
    return hashlib.sha256(ascii(terms).encode()).hexdigest()[:8]
