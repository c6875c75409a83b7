"""The Python or the command that gives the figure on the page."""

import json
import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from space.work.reading import Reading, as_typed

_IN_PYTHON = "The same in Python"
_SINGULAR = {"tiers": "tier", "figures": "figure"}


class Recipe(NamedTuple):
    title: str
    code: str


def literal(value: Any) -> str:
    """As `repr`, with the double quotes that most code has."""
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else repr(value)


def scoring_script(arguments: Mapping[str, Any]) -> Recipe:
    lines = "".join(f"    {name}={literal(value)},\n" for name, value in arguments.items())
    call = f"report = polywer_metric.score(\n{lines})"
    return Recipe(
        _IN_PYTHON, f"import polywer_metric\n\n{call}\nprint(report.polywer, report.polycer, report.wer)"
    )


def table_script(systems: Mapping[str, Reading], keywords: Mapping[str, Any]) -> Recipe:
    """The references that the systems' readings share are read once."""
    shared = next(iter(systems.values())).arguments[0]
    lines = [
        "import polywer_metric\n",
        *([f"rows = {_written(shared)}"] if isinstance(shared, Reading) else []),
    ]
    entries = (f"    {literal(name)}: {_written(reading, shared)}," for name, reading in systems.items())
    arguments = "".join(f", {name}={literal(as_typed(value))}" for name, value in keywords.items())
    lines += ["systems = {", *entries, "}", f"print(polywer_metric.tabulate(systems{arguments}))"]
    return Recipe(_IN_PYTHON, "\n".join(lines))


def _written(argument: Any, rows: Any = None) -> str:
    if isinstance(argument, tuple):
        return f"[{', '.join(_written(each, rows) for each in argument)}]"
    if not isinstance(argument, Reading):
        return literal(as_typed(argument))
    parts = [_written(each, rows) for each in argument.arguments]
    parts += [f"{name}={_written(value)}" for name, value in argument.options]
    return "rows" if argument == rows else f"polywer_metric.{argument.function}({', '.join(parts)})"


def substitutes_script(source: Sequence[str], words: Sequence[str], calls: Sequence[str]) -> Recipe:
    lines = [
        "from fastsubs_module import FastSubs\n",
        f"lm = FastSubs.from_pretrained({', '.join(literal(part) for part in source if part)})",
        f"sentence = {literal(' '.join(words))}",
        *(f"print({call})" for call in calls),
    ]
    return Recipe(_IN_PYTHON, "\n".join(lines))


def command(name: str, reading: Reading, keywords: Mapping[str, Any]) -> Recipe:
    """`polywer NAME`, with each of the library's keywords as its flag. A list repeats the flag."""
    files = as_typed(reading.arguments)
    flags = {option: as_typed(value) for option, value in (*reading.options, *keywords.items())}
    flags.pop("text_columns", None)  # the command knows them by its other flags
    if reading.function == "read_paired":
        files, flags = [], {"ref": files[0], "hyp": files[1], **flags}
    files = [f"./{file}" if file.startswith("-") else file for file in files]
    line = " ".join([shlex.join(["polywer", name, *files]), *_flags(flags)])
    return Recipe("The same on the command line", line)


def _flags(options: Mapping[str, Any]) -> Iterator[str]:
    for name, given in options.items():
        flag = "--" + _SINGULAR.get(name, name).replace("_", "-")
        for value in given if isinstance(given, list) else [given]:
            joint = "=" if str(value).startswith("-") else " "
            yield flag if value is True else flag + joint + shlex.quote(str(value))
