"""Scoring options as a visitor may set them."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple

import regex

import polywer_metric
from space import settings
from space.work.wording import LABELS, checked_text

AUTOMATIC = "automatic"
# What each control holds until the visitor changes it. Those values are left for the library to fill in.
UNCHANGED: dict[str, Any] = {
    "config": AUTOMATIC,
    "language": [],
    "alternatives": False,
    "optional_fillers": False,
    "find_translations": False,
    "translation_threshold": "",
    "normalizer": "",
    "cer_threshold": 0.25,
    "cosine_threshold": 0.85,
    "model": "",
}
_ROBUST_ONLY = ("language", "alternatives", "optional_fillers", "find_translations", "translation_threshold")
_ARABIC = regex.compile(r"\p{Arabic}")
_NEITHER_ARABIC_NOR_ENGLISH = regex.compile(r"(?V1)[\p{L}--[A-Za-z\u0621-\u064a]]")


class Chosen(NamedTuple):
    options: dict[str, Any]  # as the library's keywords
    reason: str  # why the page chose that config; empty if the visitor did


def chosen(
    values: Mapping[str, Any], references: Iterable[str], *, annotated: bool, needs: str = ""
) -> Chosen:
    """The options that the controls hold. `needs` names anything else in use that only `robust` has."""
    options = {name: values[name] for name in UNCHANGED if values.get(name) not in (UNCHANGED[name], None)}
    needs = needs or next((LABELS[name] for name in _ROBUST_ONLY if name in options), "")
    config, reason = (
        (options["config"], "") if "config" in options else _fitting(references, annotated, needs)
    )
    return Chosen(checked({"config": config} | options), reason)


def _fitting(references: Iterable[str], annotated: bool, needs: str) -> tuple[str, str]:
    if needs:
        return "robust", f"only it has “{needs}”"
    if not annotated:
        return "robust", "there is no transliteration or translation"
    text = " ".join(references)
    if not _ARABIC.search(text) or _NEITHER_ARABIC_NOR_ENGLISH.search(text):
        return "robust", "the reference is not just Arabic and English"
    return "published", "this is annotated Arabic and English"


def offered_models() -> list[str]:
    """The operator's list, the default first. "" is each config's own model."""
    return list(dict.fromkeys([settings.POLYWER_MODEL or "", *settings.OTHER_POLYWER_MODELS]))


def checked(options: Mapping[str, Any]) -> dict[str, Any]:
    """The same with the operator's model. A visitor cannot make the server load any other."""
    offered, options = offered_models(), dict(options)
    model = checked_text("model", options.pop("model", "")) or offered[0]
    if model not in offered:
        choices = ", ".join(filter(None, offered)) or "the config's own"
        raise ValueError(f"That embedding model is not offered here. Choose from: {choices}.")
    _keep_model(checked_text("config", options["config"]), model)
    return options | ({"model": model} if model else {})


@cache
def _keep_model(config: str, model: str) -> object:
    """A model loads on first need, and stays loaded for as long as some scorer refers to it."""
    return polywer_metric.Scorer(config, model=model or None)
