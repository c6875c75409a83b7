"""The tab for one utterance."""

import json
from functools import partial
from pathlib import Path
from typing import Any

import gradio as gr

import polywer_metric
from space import settings
from space.drawing import draw, draw_error
from space.tabs.controls import add_config, add_options, on, panel
from space.tabs.examples import EXAMPLES, OPENING, Example
from space.work import utterance
from space.work.messages import collecting_notes

# A hosted Space compiles its kernels at every start. So that its first visitor need not wait for that,
# the opening result is saved when the Space's folder is assembled.
_SAVED_OPENING = Path("space", "opening.json")


def add_tab(page: gr.Blocks) -> None:
    saved = settings.ROOT / _SAVED_OPENING
    html, python = json.loads(saved.read_text()) if saved.exists() else (draw("waiting"), "")
    with gr.Row(elem_classes="result-first"):
        with gr.Column(scale=2, min_width=300):
            with gr.Row(elem_classes="examples"):
                examples = {gr.Button(name, size="sm"): example for name, example in EXAMPLES.items()}
            texts = [
                _box("Reference", OPENING.reference, "What was said. [Brackets] mark the switched words."),
                _box("Prediction", OPENING.prediction, "What the recogniser wrote."),
                _box(
                    "Transliteration", OPENING.transliteration, "Optional: the brackets in the main script."
                ),
                _box("Translation", OPENING.translation, "Optional: the brackets translated."),
            ]
            with gr.Row():
                button = gr.Button("Score", variant="primary", scale=3)
                clear = gr.Button("Clear", min_width=90)
            options = add_options(add_config())
        with gr.Column(scale=3, min_width=300):
            result = panel("utterance", html, elem_classes="card")
            code = gr.Code(python, "python", label="The same in Python", elem_id="python", interactive=False)

    inputs, outputs = [*texts, *options], [result, code]
    waiting = {"show_progress": "minimal", "show_progress_on": result}
    changes = [options.config.input, options.cer_threshold.release, options.cosine_threshold.release]
    triggers = [*(box.submit for box in texts), *changes, options.model.input]
    triggers += [] if saved.exists() else [page.load]
    on(triggers, score, inputs, outputs, trigger_mode="always_last", **waiting)
    waiting["scroll_to_output"] = True  # on a phone the result is above the buttons
    on([button.click], score, inputs, outputs, **waiting)
    on([clear.click], _clear, None, [*texts, *outputs], show_progress="hidden")
    for choice, example in examples.items():
        on([choice.click], partial(_show, example), options.model, [*inputs[:-1], *outputs], **waiting)


def score(*values: Any) -> tuple[str, Any]:
    """The four texts and then the options, to the result and its Python."""
    try:
        with collecting_notes() as notes:
            arguments = utterance.columns_for(*values[:4]) | utterance.options_for(*values[4:])
            report = polywer_metric.score(**arguments)
    except Exception as error:
        return draw_error(error), gr.update(visible=False)
    story = next((example.story for example in EXAMPLES.values() if example[:4] == values[:4]), "")
    html = draw("utterance", report=report, story=story, notes=notes)
    return html, gr.update(value=utterance.as_python(arguments), visible=True)


def save_opening(root: Path) -> None:
    *_, html, code = _show(OPENING, "")
    (root / _SAVED_OPENING).write_text(json.dumps([html, code["value"]]))


def warm_up() -> None:
    """Compile the kernels before a visitor needs them, those of the opening example first."""
    for example in EXAMPLES.values():
        _show(example, "")


def _show(example: Example, model: str) -> tuple[Any, ...]:
    values = *example[:5], utterance.CER_THRESHOLD, utterance.COSINE_THRESHOLD
    return *values, *score(*values, model)


def _clear() -> tuple[Any, ...]:
    return "", "", "", "", draw("no_utterance"), gr.update(visible=False)


def _box(label: str, text: str, info: str) -> gr.Textbox:
    return gr.Textbox(text, label=label, info=info, max_lines=6, elem_classes="speech")
