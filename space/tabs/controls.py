"""What the tabs have in common."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import gradio as gr

from space.work import utterance


class Options(NamedTuple):
    """In the order of `utterance.options_for`."""

    config: gr.Radio
    cer_threshold: gr.Slider
    cosine_threshold: gr.Slider
    model: gr.Dropdown


def add_config() -> gr.Radio:
    return gr.Radio(
        ["published", "robust"],
        value="published",
        label="Config",
        info="published: the paper's metric, for Arabic and English. "
        "robust: any languages, and no annotation needed.",
    )


def add_options(config: gr.Radio) -> Options:
    with gr.Accordion("Thresholds", open=False):
        cer = gr.Slider(
            0,
            1,
            utterance.CER_THRESHOLD,
            step=0.01,
            label="CER threshold",
            info="The share of a transliteration's letters that may differ.",
        )
        cosine = gr.Slider(
            0,
            1,
            utterance.COSINE_THRESHOLD,
            step=0.01,
            label="Cosine threshold",
            info="How close in meaning a word must be to the translation.",
        )
        models = [(model or "The config's own", model) for model in utterance.offered_models()]
        model = gr.Dropdown(models, value=models[0][1], label="Embedding model", interactive=len(models) > 1)
    return Options(config, cer, cosine, model)


def panel(name: str, html: str = "", **more: Any) -> gr.HTML:
    return gr.HTML(html, elem_id=name, apply_default_css=False, padding=False, **more)


def on(triggers: Sequence[Any], action: Callable[..., Any], inputs: Any, outputs: Any, **more: Any) -> Any:
    """Inputs reach the action unchecked by Gradio, so that a refusal is our sentence and not a pop-up."""
    return gr.on(triggers, action, inputs, outputs, preprocess=False, api_visibility="private", **more)
