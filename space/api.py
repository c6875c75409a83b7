"""The named routes, for `gradio_client` and HTTP."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import gradio as gr

import polywer_metric
from space.work import substitutes, utterance
from space.work.messages import collecting_notes, sentence_for
from space.work.shelf import Shelf


def add_routes(shelf: Shelf) -> None:
    def polywer(
        reference: str,
        prediction: str,
        transliteration: str = "",
        translation: str = "",
        config: str = "published",
        cer_threshold: float = utterance.CER_THRESHOLD,
        cosine_threshold: float = utterance.COSINE_THRESHOLD,
        model: str = "",
    ) -> dict[str, float]:
        """Score one utterance. Returns PolyWER, WER, CER and the count of each kind of match."""
        with _refusing():
            columns = utterance.columns_for(reference, prediction, transliteration, translation)
            options = utterance.options_for(config, cer_threshold, cosine_threshold, model)
            return polywer_metric.score(**columns, **options).to_dict()

    def fastsubs(
        sentence_with_blank: str, n: int = 10, model: str = "", filename: str = ""
    ) -> list[dict[str, Any]]:
        """The likeliest words for the ___ in a sentence, each with its log10 score and its probability."""
        with _refusing():
            found = substitutes.for_blank(shelf.model(model, filename), sentence_with_blank, n)
            return [substitute._asdict() for substitute in found]

    gr.api(polywer, api_name="polywer")
    gr.api(fastsubs, api_name="fastsubs")


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        with collecting_notes():  # they quote the caller's text, which does not belong in the log
            yield
    except Exception as error:
        raise gr.Error(sentence_for(error), print_exception=False) from None
