"""The tab for substitutes."""

from typing import Any

import gradio as gr

from space import settings
from space.drawing import draw, draw_error
from space.tabs.controls import on, panel
from space.work import substitutes
from space.work.messages import collecting_notes
from space.work.shelf import Shelf

_OPENING = "he drank a ___ of water before going to bed"
_PROGRESS = gr.Progress()
_REPORT_CLICKS = """
element.addEventListener("click", (event) => {
    const word = event.target.closest("[data-index]");
    if (word) trigger("select", {index: Number(word.dataset.index)});
});
"""


def add_tab(opened: Any, shelf: Shelf) -> None:
    """`opened` is the event on which a visitor first sees this tab. No model is loaded before it."""
    with gr.Row():
        with gr.Column(scale=2, min_width=300):
            sentence = gr.Textbox(
                _OPENING,
                label="Sentence",
                info="Mark a blank with underscores, or click a word in the result.",
                max_lines=6,
                elem_classes="speech",
            )
            n = gr.Slider(1, settings.MAX_SUBSTITUTES, 10, step=1, label="How many")
            with gr.Accordion("Use another model", open=False):
                repo = gr.Textbox(
                    label="Hub repository",
                    placeholder="owner/name",
                    info=f"A public ARPA or KenLM model of up to {settings.MAX_MODEL_BYTES // 10**6:,} MB. "
                    "Empty for the default.",
                )
                filename = gr.Textbox(label="Filename", info="Needed only if the repository holds several.")
                load = gr.Button("Load the model")
        with gr.Column(scale=3, min_width=300):
            result = panel("substitutes", draw("waiting"), elem_classes="card", js_on_load=_REPORT_CLICKS)
    loaded = gr.State(("", ""))  # so that a half-typed name is not looked up at each keystroke

    def show(text: str, count: int, name: tuple[str, str], chosen: int | None = None) -> str:
        try:
            with collecting_notes() as notes:
                model = shelf.model(*name)
                found = substitutes.answer(model, text, count, chosen)
        except Exception as error:
            return draw_error(error)
        return draw("substitutes", answer=found, model=model, notes=notes, blank=substitutes.BLANK)

    def show_word(text: str, count: int, name: tuple[str, str], click: gr.EventData) -> str:
        return show(text, count, name, getattr(click, "index", None))

    def change_model(text: str, count: int, repo: str, file: str, progress: gr.Progress = _PROGRESS) -> Any:
        try:
            shelf.model(repo, file, tell=progress)
        except Exception as error:
            return draw_error(error), gr.skip()
        return show(text, count, (repo, file)), (repo, file)

    inputs, quiet = [sentence, n, loaded], {"trigger_mode": "always_last", "show_progress": "hidden"}
    on([opened], show, inputs, result)
    # Gradio's `input` event comes only from keys, so it would miss pasted and dictated text.
    on([sentence.change, sentence.submit, n.change], show, inputs, result, **quiet)
    on([result.select], show_word, inputs, result, **quiet)
    on(
        [load.click, repo.submit, filename.submit],
        change_model,
        [sentence, n, repo, filename],
        [result, loaded],
    )
