"""One utterance, checked and scored."""

from collections.abc import Mapping
from typing import Any

import polywer_metric
from space.work.wording import checked_text, fault_sentence

ROLES = ("reference", "prediction", "transliteration", "translation")


def columns_for(texts: Mapping[str, Any]) -> dict[str, list[Any]]:
    """The texts by role, and `more_references` a line each, as arguments of `score`."""
    checked = {role: checked_text(role, texts.get(role)) for role in ROLES}
    if not checked["reference"].strip():
        raise ValueError("Type a reference: the words that were said.")
    columns = {f"{role}s": [text] for role, text in checked.items() if text.strip() or role == "prediction"}
    lines = checked_text("list of more references", texts.get("more_references")).splitlines()
    more = [line for line in lines if line.strip()]
    return {**columns, "more_references": [more]} if more else columns


def score(arguments: Mapping[str, Any]) -> "polywer_metric.Report":
    """A refusal says what is wrong with the texts, and nothing of rows."""
    try:
        return polywer_metric.score(**arguments)
    except ValueError:
        references = {name: value for name, value in arguments.items() if name != "predictions"}
        if faults := polywer_metric.check(**references):
            raise ValueError(" ".join(map(fault_sentence, faults))) from None
        raise
