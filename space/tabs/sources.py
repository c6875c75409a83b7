"""The controls that name a dataset."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import gradio as gr

from space import settings
from space.tabs.card import Card
from space.tabs.controls import Controls, in_browser, on
from space.work.sources import KINDS, ONE_FILE, TWO_FILES
from space.work.systems import PAIRED_LABELS
from space.work.wording import LABELS

EXAMPLES = {
    "Try the example": settings.ROOT / "examples" / "hindi_english.csv",  # it needs no embedding model
    "Or an annotated one": settings.ROOT / "examples" / "arabic_english.csv",
}
_FORMATS = [
    ("Find out", ""),
    ("lines: no ids", "lines"),
    ("kaldi: an id, then the words", "kaldi"),
    ("trn: the words, then (an id)", "trn"),
    ("kaldi,lines: ids in the references only", "kaldi,lines"),
]
_SAID_OF = {
    "results": ("sheet", "header"),
    "references": ("more_reference_files", "references_column", "paired_sheet", "tiers"),
    "hypotheses": ("hypotheses_column",),
}
# Gradio adds an upload to those that the control already has.
_KEEP_THE_NEW = """(files) => {{
    const added = (files ?? []).filter((file) => !(window[{name!r}] ?? []).includes(file.path));
    const kept = added.length ? added : files;
    window[{name!r}] = kept?.map((file) => file.path);
    return [kept];
}}"""


class SourceControls:
    def __init__(self) -> None:
        kind = gr.Radio(list(KINDS), value=ONE_FILE, label="Source", container=False)
        self.controls: dict[str, Any] = {"kind": kind}
        self._panes = [self._add_one_file(), self._add_two_files(), self._add_hub()]
        self.controls |= {
            "on_unmatched": gr.Checkbox(label=LABELS["on_unmatched"], container=False, visible=False),
            "on_invalid": gr.Checkbox(label=LABELS["on_invalid"], container=False),
        }

    def _add_one_file(self) -> gr.Column:
        with gr.Column() as pane:
            self.controls["results"] = uploader("Results file", "results-file", 170)
            with gr.Row(visible=False) as self._layout:
                self.controls |= {name: box(LABELS[name]) for name in ("sheet", "header")}
            with gr.Row(elem_classes="examples") as self._example_row:
                self._examples = {gr.Button(label, size="md"): path for label, path in EXAMPLES.items()}
        return pane

    def _add_two_files(self) -> gr.Column:
        with gr.Column(visible=False) as pane:
            for side in ("references", "hypotheses"):
                self.controls[side] = uploader(side.capitalize(), f"{side}-file")
            self.controls["speakers"] = gr.Checkbox(label=LABELS["speakers"], container=False)
            with gr.Accordion("How to read them", open=False):
                self.controls |= {
                    "more_reference_files": uploader("More reference files", "more-references-file"),
                    "format": gr.Dropdown(_FORMATS, value="", label=LABELS["format"]),
                    "references_column": box(
                        PAIRED_LABELS["reference_column"], "One or several, with commas between"
                    ),
                    "hypotheses_column": box(PAIRED_LABELS["prediction_column"]),
                    "paired_sheet": box(PAIRED_LABELS["sheet"]),
                    "tiers": box(LABELS["tiers"], "Of Praat or ELAN, with commas between"),
                }
        return pane

    def _add_hub(self) -> gr.Column:
        with gr.Column(visible=False) as pane:
            self.controls["name"] = box("Public dataset", "owner/name, or its address")
            with gr.Row():
                self.controls |= {"split": box("Split", "test"), "subset": box("Subset", "default")}
            self._read = gr.Button("Read the dataset")
        return pane

    def read_into(self, card: Card, of_other_systems: Controls) -> None:
        """Have the card read the source whenever it changes. New data ends what was said of the old."""
        controls = self.controls
        for name, said_of_it in _SAID_OF.items():
            upload = controls[name]
            in_browser([upload.upload], _KEEP_THE_NEW.format(name=f"uploaded {name}"), upload, upload)
            card.ask_on([_empty([upload.change], [controls[each] for each in said_of_it]).then], "upload")
        _empty([controls[name].change for name in ("kind", "name", *_SAID_OF)], [*of_other_systems.values()])
        boxes = [control for control in controls.values() if isinstance(control, gr.Textbox)]
        others = [
            control for name, control in controls.items() if name not in _SAID_OF and control not in boxes
        ]
        card.ask_on(
            [self._read.click, *(each.submit for each in boxes), *(each.change for each in others)], "upload"
        )
        card.ask_on([each.blur for each in boxes], "upload", if_outdated=True)

        joins = [controls["kind"], of_other_systems["their_files"]]
        panes = [*self._panes, controls["on_unmatched"]]
        on([each.change for each in joins], _show_only, joins, panes, trigger_mode="always_last")
        results, shown = controls["results"], [self._layout, controls["sheet"], self._example_row]
        on([results.change], _fit_controls, results, shown, trigger_mode="always_last")
        for button, path in self._examples.items():
            on([button.click], partial(_as_upload, path), None, results)


def uploader(label: str, name: str, height: int = 140) -> gr.File:
    return gr.File(label=label, file_count="multiple", height=height, elem_id=name)


def box(label: str, placeholder: str = "Find out") -> gr.Textbox:
    return gr.Textbox(label=label, placeholder=placeholder, min_width=100, max_lines=1)


def _empty(triggers: Sequence[Any], controls: Sequence[Any]) -> Any:
    nothing = {gr.File: "null", gr.Dropdown: "[]", gr.Textbox: "''"}
    values = ", ".join(nothing[type(each)] for each in controls)
    return in_browser(triggers, f"() => [{values}]", None, controls)


def _as_upload(path: Path) -> list[str]:
    return [str(path)]


def _fit_controls(uploads: Any) -> list[Any]:
    is_workbook = any(upload["path"].lower().endswith((".xlsx", ".xlsm")) for upload in uploads or ())
    return [gr.update(visible=shown) for shown in (bool(uploads), is_workbook, not uploads)]


def _show_only(kind: str, other_files: Any) -> list[Any]:
    shown = [*(kind == each for each in KINDS), kind == TWO_FILES or bool(other_files)]
    return [gr.update(visible=each) for each in shown]
