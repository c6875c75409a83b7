"""Dropping the tags of a reference, so that it and its annotations keep the same spans."""

from __future__ import annotations

from polywer_metric.messages import Message
from polywer_metric.text.noise import Census, NoiseTags

Columns = dict[str, list[str]]  # by role
Systems = list[list[str]]  # a column of predictions for each

_ANNOTATIONS = ("transliteration", "translation")


def without_tags(
    tags: NoiseTags, marked: bool, columns: Columns, systems: Systems
) -> tuple[Columns, Systems, list[Message]]:
    """The texts with their tags blanked, and notes on them. If `marked`, `(music)` is an optional word."""
    references, census = columns["reference"], Census()

    def annotations(row: int) -> list[str]:
        return [columns[role][row] for role in _ANNOTATIONS]

    def blanked(role: str, texts: list[str]) -> list[str]:
        if not any(texts):
            return texts
        partners = {
            "reference": annotations,
            "prediction": lambda row: annotations(row) if texts[row] == references[row] else [],
            **dict.fromkeys(_ANNOTATIONS, lambda row: [references[row]]),
        }
        own, syntax = Census(), "(" if marked and role != "prediction" else ""
        spoken = tags.blank(texts, own, partners.get(role, lambda _: []), syntax)
        if role not in _ANNOTATIONS:  # which only repeat the reference's
            census.dropped += own.dropped
            census.guessed |= own.guessed
        if role == "reference":
            census.spans = own.spans
        return spoken

    spoken = {role: blanked(role, texts) for role, texts in columns.items()}
    return spoken, [blanked("prediction", texts) for texts in systems], list(census.notes())
