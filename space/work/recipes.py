"""The Python or the command that gives the figure on the page."""

import json
import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import Any


def literal(value: Any) -> str:
    """As `repr`, with the double quotes that most code has."""
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else repr(value)


def scoring_script(arguments: Mapping[str, Any]) -> str:
    lines = "".join(f"    {name}={literal(value)},\n" for name, value in arguments.items())
    call = f"report = polywer_metric.score(\n{lines})"
    return f"import polywer_metric\n\n{call}\nprint(report.polywer, report.wer)"


def systems_script(first: str, calls: Mapping[str, tuple[str, Mapping[str, Any]]]) -> str:
    """`first` reads the `rows`. `calls` has each system's dataset, as Python, and its keywords."""
    lines = ["import polywer_metric\n", f"rows = {first}", "reports = {"]
    for system, (dataset, keywords) in calls.items():
        arguments = ", ".join([dataset, *(f"{name}={literal(value)}" for name, value in keywords.items())])
        lines.append(f"    {literal(system)}: polywer_metric.score_dataset({arguments}),")
    return "\n".join([*lines, "}", "print({system: report.polywer for system, report in reports.items()})"])


def substitutes_script(source: Sequence[str], words: Sequence[str], calls: Sequence[str]) -> str:
    lines = [
        "from fastsubs_module import FastSubs\n",
        f"lm = FastSubs.from_pretrained({', '.join(literal(part) for part in source if part)})",
        f"sentence = {literal(' '.join(words))}",
        *(f"print({call})" for call in calls),
    ]
    return "\n".join(lines)


def command(name: str, files: Sequence[str], options: Mapping[str, Any]) -> str:
    """`polywer NAME`, with each of the library's keywords as its flag. A list repeats the flag."""
    files = [f"./{file}" if file.startswith("-") else file for file in files]
    return " ".join([shlex.join(["polywer", name, *files]), *_flags(options)])


def _flags(options: Mapping[str, Any]) -> Iterator[str]:
    for name, given in options.items():
        flag = "--" + name.replace("_", "-")
        for value in given if isinstance(given, list) else [given]:
            joint = "=" if str(value).startswith("-") else " "
            yield flag if value is True else flag + joint + shlex.quote(str(value))
