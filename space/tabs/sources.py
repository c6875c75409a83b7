"""The controls that name a dataset."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import gradio as gr

from space import settings
from space.tabs.controls import on
from space.work.sources import OnHub, Paired, Source, Uploaded

EXAMPLE = settings.ROOT / "examples" / "arabic_english.csv"
_KINDS = _FILE, _PAIR, _HUB = "One file", "Two files", "The Hub"
_FORMATS = [("Find out", ""), ("A line each", "lines"), ("Kaldi text", "kaldi"), ("sclite trn", "trn")]


class SourceControls:
    def __init__(self) -> None:
        self.kind = gr.Radio(list(_KINDS), value=_FILE, label="Score", container=False)
        with gr.Column() as file:
            self.files = gr.File(
                label="Results file", file_count="multiple", height=170, elem_id="results-file"
            )
            self.sheet = gr.Textbox(label="Sheet", placeholder="Its name, then Enter", visible=False)
            example = gr.Button("Try the example", size="md")
        with gr.Column(visible=False) as pair:
            self.references = gr.File(label="References", height=140, elem_id="references-file")
            self.hypotheses = gr.File(label="Hypotheses", height=140, elem_id="hypotheses-file")
            self.format = gr.Dropdown(_FORMATS, value="", label="Format")
            self.skip_unmatched = gr.Checkbox(label="Leave out references that have no hypothesis")
        with gr.Column(visible=False) as hub:
            self.name = gr.Textbox(label="Public dataset", placeholder="owner/name")
            with gr.Row():
                self.split = gr.Textbox(label="Split", placeholder="test", min_width=100)
                self.subset = gr.Textbox(label="Subset", placeholder="default", min_width=100)
            read = gr.Button("Read the dataset")

        uploads = [self.files, self.references, self.hypotheses]
        boxes = [self.sheet, self.name, self.split, self.subset]
        self.inputs = {self.kind, *uploads, *boxes, self.format, self.skip_unmatched}
        self.changes = [self.kind.change, self.format.input, self.skip_unmatched.input, read.click]
        self.changes += [upload.change for upload in uploads] + [box.submit for box in boxes]
        on([self.kind.change], _show_only, self.kind, [file, pair, hub], show_progress="hidden")
        on([self.files.change], _fit_controls, self.files, [self.sheet, example], show_progress="hidden")
        on([example.click], lambda: [str(EXAMPLE)], None, self.files)

    def is_empty(self, values: Mapping[Any, Any]) -> bool:
        needed = {_PAIR: [self.references, self.hypotheses], _HUB: [self.name]}
        return not all(values[control] for control in needed.get(values[self.kind], [self.files]))

    def source(self, values: Mapping[Any, Any], other_system: Any = None) -> Source:
        """With another system's upload, that file in place of the one that holds the predictions."""
        if values[self.kind] == _PAIR:
            files = _path(values[self.references]), _path(other_system or values[self.hypotheses])
            return Paired(*files, values[self.format], values[self.skip_unmatched])
        if values[self.kind] == _HUB and not other_system:
            return OnHub(values[self.name], values[self.split], values[self.subset])
        if other_system:
            return Uploaded((Path(other_system["path"]),))
        uploads = values[self.files] or []
        sheet = values[self.sheet] if _is_workbook(uploads) else ""
        return Uploaded(tuple(Path(upload["path"]) for upload in uploads), sheet)


def _path(upload: Any) -> Path | None:
    return Path(upload["path"]) if upload else None


def _is_workbook(uploads: Any) -> bool:
    return any(upload["path"].lower().endswith((".xlsx", ".xlsm")) for upload in uploads or ())


def _fit_controls(uploads: Any) -> list[Any]:
    return [gr.update(visible=_is_workbook(uploads)), gr.update(visible=not uploads)]


def _show_only(kind: str) -> list[Any]:
    return [gr.update(visible=kind == each) for each in _KINDS]
