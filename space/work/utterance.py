"""Scoring options as a visitor may set them, and one utterance scored by those."""

import json
from functools import cache
from typing import Any

import polywer_metric
from space import settings
from space.work.messages import checked_text

CER_THRESHOLD, COSINE_THRESHOLD = 0.25, 0.85
_ROLES = ("reference", "prediction", "transliteration", "translation")


def offered_models() -> list[str]:
    """The operator's list, the default first. "" is each config's own model."""
    return list(dict.fromkeys([settings.POLYWER_MODEL or "", *settings.OTHER_POLYWER_MODELS]))


def options_for(config: str, cer_threshold: Any, cosine_threshold: Any, model: str) -> dict[str, Any]:
    offered = offered_models()
    model = checked_text("model", model) or offered[0]
    if model not in offered:
        choices = ", ".join(filter(None, offered)) or "the config's own"
        raise ValueError(f"That embedding model is not offered here. Choose from: {choices}.")
    _keep_model(checked_text("config", config), model)
    options = {"config": config, "cer_threshold": cer_threshold, "cosine_threshold": cosine_threshold}
    return options | ({"model": model} if model else {})


@cache
def _keep_model(config: str, model: str) -> object:
    """A model loads on first need, and stays loaded for as long as some scorer refers to it."""
    return polywer_metric.Scorer(config, model=model or None)


def columns_for(*texts: str) -> dict[str, list[str]]:
    """A reference, a prediction, a transliteration and a translation, as arguments of `score`."""
    checked = {role: checked_text(role, text) for role, text in zip(_ROLES, texts, strict=True)}
    if not checked["reference"].strip():
        raise ValueError("Type a reference: the words that were said.")
    return {f"{role}s": [text] for role, text in checked.items() if text.strip() or role == "prediction"}


def as_python(arguments: dict[str, Any]) -> str:
    """A script that makes the same call."""
    lines = (f"    {name}={json.dumps(value, ensure_ascii=False)},\n" for name, value in arguments.items())
    call = "".join(lines).replace("=null,\n", "=None,\n")
    return (
        f"import polywer_metric\n\nreport = polywer_metric.score(\n{call})\nprint(report.polywer, report.wer)"
    )
