"""The tab for a whole dataset."""

import re
import uuid
from typing import Any

import gradio as gr

import polywer_metric
from space import settings
from space.drawing import draw, draw_error
from space.tabs.card import Card, Updates
from space.tabs.controls import Values, add_config, add_options
from space.tabs.sources import SourceControls, box, uploader
from space.work import dataset, downloads, sources, systems
from space.work.jobs import Tell
from space.work.reading import as_typed
from space.work.systems import ROLES, THEIR_LABELS
from space.work.wording import LABELS, notes_of

_NONE = ("(none)", "")
_ONE_OF_SEVERAL = re.compile(r"(system|hyp|hypothesis|pred|prediction)[ _-]([a-z]|\d+)", re.IGNORECASE)
_OF_A_LONG_TABLE = {
    "system_column": "If a column names each row's.",
    "set_column": "For a table of systems by sets.",
}


class DatasetTab:
    def __init__(self) -> None:
        with gr.Row():
            with gr.Column(scale=2, min_width=300):
                source = SourceControls()
                with gr.Column(visible=False) as self._choices:
                    with gr.Row():
                        self._columns = {role: _column(role.capitalize()) for role in ROLES}
                        self._columns["by"] = _column("Break down by")
                    options = {**add_config()}
                    button = gr.Button("Score the dataset", variant="primary")
                    with gr.Accordion("Compare with more systems", open=False):
                        self._columns["their_columns"] = _columns("Their columns")
                        theirs = {
                            "their_files": uploader("Or their own files", "their-files"),
                            "their_column": box(THEIR_LABELS["prediction_column"]),
                            "their_sheet": box(THEIR_LABELS["sheet"]),
                        }
                        with gr.Row():
                            self._columns |= {
                                name: _column(LABELS[name], info) for name, info in _OF_A_LONG_TABLE.items()
                            }
                    with gr.Accordion("More options", open=False):
                        self._columns["more_references"] = _columns(LABELS["more_references"])
                        options |= add_options()
                        options["key_terms"] = gr.File(
                            label=f"{LABELS['key_terms']}: a text file, one a line",
                            height=170,
                            elem_id="key-terms-file",
                        )
            with gr.Column(scale=4, min_width=300):
                card = Card("dataset", draw("no_dataset"))

        controls = {**source.controls, **self._columns, **options, **theirs}
        card.watch(controls)
        card.answer([card.panel.submit], score, controls, concurrency_limit=8)
        card.ask_on([button.click], reveal=True)
        source.read_into(card, theirs | {"their_columns": self._columns["their_columns"]})
        updated = [self._choices, *self._columns.values()]
        card.answer([card.panel.upload], self.preview, source.controls, updated, concurrency_limit=3)

    def preview(self, values: Values, tell: Tell) -> tuple[str, Updates]:
        """Show the first rows, and offer the columns. A choice among them stands until they change."""
        hidden, memory = {self._choices: gr.update(visible=False)}, values["memory"]
        try:
            if not (source := sources.source_of(values)):
                return draw("no_dataset"), hidden
            tell("Reading")
            rows = systems.read(source, _visitor(values))
        except Exception as error:
            return draw_error(error), hidden
        names, is_paired = rows.column_names, source.function == "read_paired"
        guesses: dict[str, Any] = polywer_metric.guess_columns(names)
        if not guesses["prediction"] and (numbered := list(filter(_ONE_OF_SEVERAL.fullmatch, names))):
            guesses |= {"prediction": numbered[0], "their_columns": numbered[1 : settings.MAX_SYSTEMS]}
        updates = {self._choices: gr.update(visible=True)}
        if memory.get("offered") != (offered := (source.arguments, names)):
            memory["offered"] = offered
            for name, select in self._columns.items():
                choice = {"choices": names, "value": guesses.get(name, [])}
                if not select.multiselect:
                    choice = {"choices": [_NONE, *names], "value": guesses.get(name) or ""}
                updates[select] = gr.update(**choice, visible=name in ("by", "set_column") or not is_paired)
        return draw("preview", files=as_typed(source.arguments), rows=rows, guesses=guesses), updates


def score(values: Values, tell: Tell) -> str:
    if not (source := sources.source_of(values)):
        return draw("no_dataset")
    tell("Reading")
    found = systems.systems_of(source, values, _visitor(values))
    scored = dataset.score(found, values, tell)
    tell("Writing the report")
    return draw(
        "dataset",
        files=as_typed(source.arguments),
        scored=scored,
        notes=_notes(scored),
        downloads={name: downloads.of_report(report) for name, report in scored.reports.items()},
        table_downloads=scored.table and downloads.of_table(scored.table),
    )


def _notes(scored: dataset.Scored) -> list[str]:
    """The table has its systems' notes too."""
    [result] = [scored.table] if scored.table else scored.reports.values()
    return notes_of(result.notes)


def _visitor(values: Values) -> str:
    return str(values["memory"].setdefault("visitor", uuid.uuid4()))


def _column(label: str, info: str | None = None) -> gr.Dropdown:
    return gr.Dropdown([_NONE], value="", label=label, info=info, min_width=150, interactive=True)


def _columns(label: str) -> gr.Dropdown:
    return gr.Dropdown([], value=[], label=label, multiselect=True, interactive=True)
