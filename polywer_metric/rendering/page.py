"""Results as HTML with no scripts: a whole page, or a fragment whose styles stay inside it."""

from __future__ import annotations

from collections import Counter
from functools import cache
from typing import Any

from polywer_metric.messages import counted
from polywer_metric.rendering import direction, recordings
from polywer_metric.results.counts import LISTED
from polywer_metric.results.rows import Row
from polywer_metric.results.summary import Summary
from polywer_metric.statistics.intervals import interval_of

SHOWN_GROUPS = 30
SHOWN_CONFUSIONS = 12
SHOWN_FAULTS = 100
# A fragment is stored in a notebook, or sent to a browser, each time it is shown.
FRAGMENT_ROWS = 20
FRAGMENT_STEPS = 500

KINDS = {kind.name: kind for kind in LISTED}


def render(summary: Summary) -> str:
    """A self-contained page."""
    return _fill("page.html", **_contents(summary, summary.highlights.worst), longest=None)


def render_for_notebook(summary: Summary) -> str:
    """The page's contents with fewer rows, in the colours of whatever page they are put in."""
    rows = summary.highlights.worst[:FRAGMENT_ROWS]
    return _fill("report.html", **_contents(summary, rows), longest=FRAGMENT_STEPS)


def draw_alignment(row: Row, *, legend: bool = True) -> str:
    """One row's alignment as HTML to put in a page or a notebook, with what its kinds of step mean."""
    return _fill("one_row.html", row=row, explained=_kinds_in(row) if legend else [])


def _contents(summary: Summary, rows: list[Row]) -> dict[str, Any]:
    return {
        "summary": summary,
        "config": summary.signature.config,
        "figures": summary.totals.to_dict(),
        "interval": interval_of(summary),
        "breakdowns": {
            column: sorted(groups.items(), key=lambda group: (-group[1].words, group[0]))
            for column, groups in summary.groups.items()
        },
        "confusions": summary.highlights.commonest(SHOWN_CONFUSIONS),
        "rows": rows,
        "rows_with": Counter(kind for row in rows for kind in _kinds_in(row)),
    }


def _kinds_in(row: Row) -> list[str]:
    used = {step.kind for step in row.alignment} - {"hit"}
    return [kind for kind in KINDS if kind in used]


def _cost(cost: float) -> str:
    return f"{cost:,.2f}".removesuffix(".00")


def _fill(template: str, **values: Any) -> str:
    return str(_templates().get_template(template).render(values))


@cache
def _templates() -> Any:
    import jinja2  # here, as most runs draw no page

    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("polywer_metric.rendering"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {
        "counted": counted,
        "kinds": _kinds_in,
        "number": "{:,}".format,
        "percent": "{:.2%}".format,
        "points": lambda rate: f"{100 * rate:.2f}",
        "cost": _cost,
        "errors": lambda errors: f"{_cost(errors)} error{'' if errors == 1 else 's'}",
        "share_of": lambda part, whole: f"{part / whole if whole else 0:.2%}",
    }
    templates.globals |= {
        "direction": direction,
        "recordings": recordings,
        "KINDS": KINDS,
        "SHOWN_GROUPS": SHOWN_GROUPS,
        "SHOWN_FAULTS": SHOWN_FAULTS,
    }
    return templates
