"""The tab for a whole dataset."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gradio as gr

import polywer_metric
from space.drawing import draw, draw_error
from space.tabs.controls import add_config, add_options, on, panel
from space.tabs.sources import SourceControls
from space.work import dataset, utterance
from space.work.messages import collecting_notes
from space.work.sources import table_of

Values = dict[Any, Any]  # by control

_ROLES = ("reference", "prediction", "transliteration", "translation", "id")
_NONE = ("(none)", "")
_DOWNLOADS = {
    "rows.csv": "Per-row results (CSV)",
    "report.html": "Full report (HTML)",
    "second_rows.csv": "Second system's rows",
    "second_report.html": "Second system's report",
}
_PROGRESS = gr.Progress(track_tqdm=True)


class DatasetTab:
    def __init__(self) -> None:
        with gr.Row():
            with gr.Column(scale=2, min_width=300):
                self.sources = SourceControls()
                with gr.Column(visible=False) as self.choices:
                    with gr.Row():
                        self.columns = {role: _column(role.capitalize()) for role in _ROLES}
                        self.by = _column("Break down by")
                    config = add_config()
                    button = gr.Button("Score the dataset", variant="primary")
                    self.skip = gr.Checkbox(label="Skip invalid rows", container=False)
                    with gr.Accordion("Compare with a second system", open=False):
                        self.second = _column("Second prediction")
                        self.second_file = gr.File(label="Or its own file", height=140, elem_id="second-file")
                    self.options = add_options(config)
            with gr.Column(scale=4, min_width=300):
                with gr.Row(visible=False, elem_classes="downloads") as self.download_row:
                    self.downloads = {
                        name: gr.DownloadButton(label, size="md") for name, label in _DOWNLOADS.items()
                    }
                self.result = panel("dataset", draw("no_dataset"), elem_classes="card")

        selects = {*self.columns.values(), self.by, self.second}
        shown = {self.result, self.download_row, *self.downloads.values()}
        read_to = [self.choices, config, *selects, *shown]
        waiting = {"show_progress_on": self.result, "trigger_mode": "always_last"}
        on(self.sources.changes, self.read, self.sources.inputs, read_to, concurrency_limit=3, **waiting)
        inputs = self.sources.inputs | selects | {self.second_file, self.skip, *self.options}
        # One job at a time, on one core, leaves the rest of the machine to single requests.
        on(
            [button.click],
            self.score,
            inputs,
            shown,
            concurrency_limit=1,
            show_progress_on=self.result,
            scroll_to_output=True,
        )

    def read(self, values: Values, request: gr.Request) -> Values:
        """Show the table's first rows, and offer its columns, with a guess at each and at the config."""
        hidden = {self.choices: gr.update(visible=False)}
        if self.sources.is_empty(values):
            return self._showing(draw("no_dataset")) | hidden
        try:
            rows, notes = table_of(self.sources.source(values), request.session_hash)
        except Exception as error:
            return self._showing(draw_error(error)) | hidden
        names = rows.column_names
        guesses = polywer_metric.guess_columns(names)
        return self._showing(draw("preview", rows=rows, guesses=guesses, notes=notes)) | {
            self.choices: gr.update(visible=True),
            self.options.config: dataset.likely_config(guesses),
            self.by: _offering(dataset.groupable(names)),
            self.second: _offering(names),
            **{select: _offering(names, guesses[role]) for role, select in self.columns.items()},
        }

    def score(
        self, values: Values, request: gr.Request, progress: gr.Progress = _PROGRESS
    ) -> Iterator[Values]:
        """Yields once. Gradio copies the downloads at that moment, so their folder can then be deleted."""
        with tempfile.TemporaryDirectory() as folder:
            try:
                progress(0, "Reading")
                with collecting_notes():  # each report holds its own
                    reports, notes = self._reports(values, request.session_hash)
                comparison = polywer_metric.compare(*reports, moved=3) if len(reports) == 2 else None
                progress(1, "Writing the report")
                for prefix, report in zip(("", "second_"), reports, strict=False):
                    report.write_rows(Path(folder, f"{prefix}rows.csv"))
                    report.to_html(Path(folder, f"{prefix}report.html"))
                html = draw("dataset", report=reports[0], comparison=comparison, notes=notes)
                shown = self._showing(html, *Path(folder).iterdir())
            except Exception as error:
                shown = self._showing(draw_error(error))
            yield shown

    def _reports(self, values: Values, visitor: str | None) -> tuple[list[Any], list[str]]:
        options = utterance.options_for(*(values[control] for control in self.options))
        columns = {role: values[select] for role, select in self.columns.items()}
        systems = [(table_of(self.sources.source(values), visitor), columns)]
        if values[self.second] or values[self.second_file]:
            table = table_of(self.sources.source(values, values[self.second_file]), visitor)
            systems.append((table, columns | {"prediction": values[self.second] or columns["prediction"]}))
        reports = [
            dataset.score_system(table.rows, named, values[self.by], values[self.skip], options)
            for table, named in systems
        ]
        return reports, list(dict.fromkeys(note for table, _ in systems for note in table.notes))

    def _showing(self, html: str, *files: Path) -> Values:
        """Downloads go with the result that they belong to."""
        paths = {file.name: str(file) for file in files}
        return {self.result: html, self.download_row: gr.update(visible=bool(files))} | {
            button: gr.update(value=paths.get(name), visible=name in paths)
            for name, button in self.downloads.items()
        }


def _column(label: str) -> gr.Dropdown:
    return gr.Dropdown([_NONE], value="", label=label, min_width=150, interactive=True)


def _offering(names: list[str], chosen: str | None = None) -> Any:
    return gr.update(choices=[_NONE, *names], value=chosen or "")
