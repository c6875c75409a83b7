"""NIST's GLM files, whose rules rewrite text for sclite, read as the entries of a lexicon."""

from __future__ import annotations

import re
from collections import defaultdict
from itertools import product
from math import prod

_MOST_ALTERNATIVES = 100  # of one rule
_CONTEXT = re.compile(r"/([^/{}]*)__([^/{}]*)$")
_ALTERNATION = re.compile(r"\{([^{}]*)\}")


def is_glm(text: str) -> bool:
    return text.lstrip().startswith(";;") and "=>" in text


def parse_glm(text: str) -> tuple[list[list[str]], list[int]]:
    """The entries, and the lines whose rules depend on other words, delete words or cannot be read."""
    entries, unapplied = [], []
    rewritten_as: dict[str, list[str]] = defaultdict(list)
    for number, line in enumerate(text.split("\n"), 1):
        rule = line.partition(";;")[0].strip()
        if not rule or (rule.startswith("*") and "=>" not in rule):
            continue
        source, _, target = rule.partition("=>")
        context = _CONTEXT.search(target)
        source, targets = _unquoted(source), _expand(_unquoted(_CONTEXT.sub("", target)))
        if not (source and targets and all(targets)) or (context and any(map(_unquoted, context.groups()))):
            unapplied.append(number)
        elif len(targets) == 1:
            rewritten_as[targets[0].casefold()].append(source)
        else:  # he's may be he is or he has, but those two are not each other
            entries += [[source, target] for target in targets]
    # A class such as %hesitation makes its members equal, and is itself no word.
    entries += [sources + [target] * (target[0] != "%") for target, sources in rewritten_as.items()]
    return entries, unapplied


def _unquoted(field: str) -> str:
    field = field.strip()
    return field[1:-1].strip() if len(field) > 1 and field[0] + field[-1] in ("[]", "''") else field


def _expand(target: str) -> list[str]:
    """Each way to read a text with alternations, of which `@` is the empty one."""
    pieces = _ALTERNATION.split(target)
    choices = [piece.split("/") if index % 2 else [piece] for index, piece in enumerate(pieces)]
    if re.search("[{}]", "".join(pieces)) or prod(map(len, choices)) > _MOST_ALTERNATIVES:
        return []
    return [" ".join(word for word in " ".join(way).split() if word != "@") for way in product(*choices)]
