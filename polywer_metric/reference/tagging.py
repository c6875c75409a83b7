"""Dropping the tags of a reference, so that it and its annotations keep the same spans."""

from __future__ import annotations

from polywer_metric.messages import Message
from polywer_metric.text.noise import Census, NoiseTags

Columns = dict[str, list[str]]  # by role

_ANNOTATIONS = ("transliteration", "translation")


def without_tags(tags: NoiseTags, marked: bool, columns: Columns) -> tuple[Columns, list[Message]]:
    """The columns with their tags blanked, and notes on them. If `marked`, `(music)` is an optional word."""
    references, predictions = columns["reference"], columns["prediction"]

    def annotations(row: int) -> list[str]:
        return [columns[role][row] for role in _ANNOTATIONS]

    partners = {
        "reference": annotations,
        "prediction": lambda row: annotations(row) if predictions[row] == references[row] else [],
        **dict.fromkeys(_ANNOTATIONS, lambda row: [references[row]]),
    }
    census, blanked = Census(), dict(columns)
    for role, texts in columns.items():
        if any(texts):
            own, syntax = Census(), "(" if marked and role != "prediction" else ""
            blanked[role] = tags.blank(texts, own, partners.get(role, lambda _: []), syntax)
            if role not in _ANNOTATIONS:  # which only repeat the reference's
                census.dropped += own.dropped
                census.guessed |= own.guessed
            if role == "reference":
                census.spans = own.spans
    return blanked, list(census.notes())
