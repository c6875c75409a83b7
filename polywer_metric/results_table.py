"""Systems by test sets: the table of a paper."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from polywer_metric.engine import Engine
from polywer_metric.integrations.batches import Source
from polywer_metric.integrations.systems import Lineup, by_column, in_system, line_up
from polywer_metric.io.columns import listing
from polywer_metric.messages import Message, SpellOption, counted, described, wrong_value
from polywer_metric.rendering import page, tables, terminal
from polywer_metric.report import Report
from polywer_metric.results.rates import RATES, rate_named
from polywer_metric.results.summary import Summary
from polywer_metric.segments import Segments
from polywer_metric.statistics.comparison import moved_most, summed_by
from polywer_metric.statistics.intervals import few_units, grouped_by
from polywer_metric.statistics.ranking import Cell, ranked

FORMATS = ("terminal", *tables.AS_TEXT, "html")
_MOVED_ROWS = 20
_NO_BASELINE = "The baseline, {baseline}, has no rows in {set}, so nothing is tested there."


class ResultsTable:
    """What `tabulate` gives. `print` shows it, and so does a notebook."""

    def __init__(self, grid: tables.Grid, lineup: Lineup, engine: Engine) -> None:
        self._grid, self._lineup, self._engine = grid, lineup, engine

    @property
    def cells(self) -> dict[tuple[str, str, str], Cell]:
        """By system, test set and figure. Where no column names the test sets, the only one is ""."""
        return {(of["system"], of["set"], of["figure"]): cell for of, cell in self._grid.records()}

    @property
    def signature(self) -> str:
        return self._grid.signature

    @property
    def notes(self) -> Sequence[str]:
        return self._grid.notes

    def to(self, format: str, *, decimals: int = 2, fragment: bool = False) -> str:
        """As terminal, markdown, latex, csv, json or html.

        The page has each system's analysis too. As a `fragment`, it is for putting inside another.
        """
        if format not in FORMATS:
            raise wrong_value("to", format, f"choose {', '.join(FORMATS)}.")
        grid = replace(self._grid, decimals=decimals)
        if format == "html":
            return page.render_systems(
                grid.signature, self._lineup.origins, grid.notes, self._sections, grid, whole=not fragment
            )
        return (
            terminal.as_text(terminal.systems(grid)) if format == "terminal" else tables.AS_TEXT[format](grid)
        )

    @cached_property
    def _sections(self) -> list[page.Section]:
        return list(self._analysed())

    def _analysed(self) -> Iterator[page.Section]:
        """The rows were not kept, as they take far more memory than their texts. So they are scored again."""
        figure, baseline = next(iter(self._grid.columns))[1], self._grid.baseline
        for test_set, systems in self._lineup.sets.items():
            cells = self._grid.columns[test_set, figure]
            order = sorted(cells, key=lambda name: cells[name].value, reverse=RATES[figure].higher_is_better)
            names = sorted(order, key=lambda name: name != baseline)[:2]
            analyses, figures, kept = {}, {}, dict[str, Report]()
            for name, summary in _scored(self._engine, systems):
                analyses[name], figures[name] = summary.analysis(), summary.totals.to_dict()
                kept |= {name: Report(summary)} if name in names else {}
            moved = moved_most(kept[names[0]], kept[names[1]], _MOVED_ROWS) if len(names) > 1 else []
            yield page.Section(test_set, analyses, figures, names, moved)

    def __str__(self) -> str:
        return self.to("terminal")

    def _repr_html_(self) -> str:
        return page.render_systems(self.signature, [], self.notes, [], self._grid, whole=False)


def tabulate(
    results: Any,
    *,
    system_column: str | None = None,
    set_column: str | None = None,
    prediction_column: str | Sequence[str] | None = None,
    figures: str | Sequence[str] = "polywer",
    baseline: str | None = None,
    by: str | None = None,
    on_unmatched: str = "raise",
    confidence: float = 0.95,
    seed: int = 0,
    **options: Any,
) -> ResultsTable:
    """Score several systems on some test sets, with intervals and paired tests.

    `results` is a `Dataset`, long (with a `system_column`) or wide (a `prediction_column` for each system); a
    `DatasetDict` of such, with a split for each test set; or a plain dict with a `Dataset` for each system.
    `by` names the column whose groups are tested in place of rows. The other keywords are `score_dataset`'s.
    """
    columns = [prediction_column] if isinstance(prediction_column, str) else list(prediction_column or ())
    groups = [by] if by else []
    sources: Mapping[str | None, Source]
    if isinstance(results, Mapping) and not type(results).__name__.endswith("DatasetDict"):
        if not results or len(columns) > 1 or system_column:
            raise ValueError("A dict gives each system its own Dataset, with one column of predictions.")
        arguments = [{**options, "prediction_column": columns[0] if columns else None} for _ in results]
        sources = {
            str(name): Source.of(dataset, own, groups)
            for (name, dataset), own in zip(results.items(), arguments, strict=True)
        }
        options = arguments[0]
    else:
        sources = by_column(Source.of(results, options, groups), columns, system_column)
    engine = next(iter(sources.values())).engine(options)
    figures = checked_figures([figures] if isinstance(figures, str) else figures)
    lineup = line_up(
        sources, engine, system_column=system_column, set_column=set_column, on_unmatched=on_unmatched
    )
    return table_of(lineup, engine, figures, baseline, by, confidence, seed)


def checked_figures(figures: Sequence[str]) -> list[str]:
    names = [figure.strip().lower().replace("-", "_") for figure in figures] or ["polywer"]
    for name in names:
        rate_named(name)
    return list(dict.fromkeys(names))


def table_of(
    lineup: Lineup,
    engine: Engine,
    figures: Sequence[str],
    baseline: str | None,
    by: str | None,
    confidence: float,
    seed: int,
    spell: SpellOption | None = None,
) -> ResultsTable:
    if baseline is not None and baseline not in lineup.systems:
        raise wrong_value("baseline", baseline, f"choose among {_as_template(listing(lineup.systems))}.")
    needed = {"rows", *(name for figure in figures for name in RATES[figure][1:3])}
    columns, sizes, whole = {}, [], Summary(engine.signature).noting(lineup.notes)
    for test_set, systems in lineup.sets.items():
        if baseline is not None and baseline not in systems:
            whole = whole.noting([Message("no-baseline", _NO_BASELINE, baseline=baseline, set=test_set)])
        counts = {}
        for name, summary in _scored(engine, systems):
            summary.check_figures(figures)
            counts[name] = {count: summary.column(count).astype(np.int32) for count in needed}
            whole = replace(whole, signature=whole.signature.shared_with(summary.signature))
            whole = whole.noting([*summary.notes, *_on_skipped(name, summary)])
        valid = np.all([own["rows"] for own in counts.values()], axis=0)
        labels = np.array(grouped_by(next(iter(systems.values())).labels, by), object)[valid] if by else None
        for figure in figures:
            rate = RATES[figure]
            units = {
                name: (
                    own[rate.numerator][valid].astype(np.int64),
                    own[rate.denominator][valid].astype(np.int64),
                )
                for name, own in counts.items()
            }
            if by and labels is not None:
                units = {name: summed_by(labels, by, *own) for name, own in units.items()}
            sizes.append(int(np.count_nonzero(next(iter(units.values()))[1])))
            columns[test_set, figure] = ranked(units, rate, baseline, confidence, seed)
    fewest = min(filter(None, sizes), default=0)
    whole = whole.noting(few_units(fewest, by))
    for note in whole.noted:
        if not note.quiet:
            warnings.warn(note, stacklevel=3)
    notes = [note.worded(spell) if spell else note for note in whole.noted]
    grid = tables.Grid(lineup.systems, columns, baseline, by, confidence, str(whole.signature), notes, fewest)
    return ResultsTable(grid, lineup, engine)


def _as_template(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def _scored(engine: Engine, systems: Mapping[str, Segments]) -> Iterator[tuple[str, Summary]]:
    parts = engine.score_each(list(systems.values()))
    for name in systems:
        try:
            part = next(parts)
        except ValueError as error:
            raise in_system(name, error) from None
        yield name, Summary(engine.signature).including(part)


def _on_skipped(system: str, summary: Summary) -> Iterator[Message]:
    if skipped := len({fault.row for fault in summary.faults}):
        template = "Skipped {rows} for every system, first {first}"
        first = Message(
            "in-system", "in {system}, {fault}", system=system, fault=described(summary.faults[0])
        )
        yield Message("skipped-rows", template, rows=counted(skipped, "invalid row"), first=first)
