"""The page's own HTML. Gradio escapes nothing, so all of it comes from templates that do."""

import math
import re
from pathlib import Path
from typing import Any

import jinja2

import polywer_metric
from space import settings
from space.work.wording import fault_sentence, sentence_for

TEMPLATES = Path(__file__).parent / "templates"
# Code reads left to right around a quoted text, whichever way that runs.
_QUOTED = re.compile(r'("(?:[^"\\\n]|\\.)*")')

_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(TEMPLATES),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters |= {
    "number": "{:,}".format,
    "percent": lambda rate, decimals=1: "n/a" if math.isnan(rate) else f"{rate:.{decimals}%}",
    "fault_sentence": fault_sentence,
    "isolated": _QUOTED.split,
}
_templates.globals |= {"polywer_metric": polywer_metric, "settings": settings}


def draw(template: str, **values: Any) -> str:
    return _templates.get_template(f"{template}.html").render(values)


def draw_error(error: Exception) -> str:
    return draw("error", sentence=sentence_for(error), faults=getattr(error, "faults", []))
