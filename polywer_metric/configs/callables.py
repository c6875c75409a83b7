"""Signing a user's normaliser by what it does.

It is tried on a fixed text, and on the constants that it holds, which are the words that it singles out.
Bytecode is left out, so that the signature is the same in every version of Python.
"""

from __future__ import annotations

import dis
import hashlib
import re
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any
from weakref import WeakKeyDictionary

_SAMPLE = (
    "The Colour of Mr. O’Neil's 2nd café isn't well-known, um, (laughs) <unk> [Music]: twenty one, "
    "$1,250.50, -4% & C++ at 7:30!  İı ß ё ＡＢ① أَحْمَد إلى مدرسةٍ ـ ٣؟ "
    "کیا ज़रा हूँ। 我們，コーヒー 회의 ดีมาก שָׁלוֹם 👍 "
    + " ".join(f"a{chr(code)}b" for code in range(0x21, 0x250) if chr(code).isprintable())
)
_MOST_OBJECTS = 200_000

# As first seen: a normaliser that counts its calls or caches its results must keep one signature.
_constants_of: WeakKeyDictionary[Any, list[str]] = WeakKeyDictionary()


def identity_of(normalizer: Callable[[str], Any]) -> str:
    constants = None
    with suppress(TypeError):  # it may not be hashable, or take a weak reference
        constants = _constants_of.get(normalizer)
    if constants is None:
        constants = list(_constants(normalizer))
        with suppress(TypeError):
            _constants_of[normalizer] = constants
    results = [_tried(normalizer, text) for text in (_SAMPLE, " ".join(constants)[:20_000])]
    return f"{_name(normalizer)}#{hashlib.sha256(ascii([constants, results]).encode()).hexdigest()[:12]}"


def _name(normalizer: Any) -> str:
    if steps := getattr(normalizer, "transforms", None):  # jiwer.Compose
        return "+".join(map(_name, steps))
    return getattr(normalizer, "__qualname__", type(normalizer).__name__)


def _tried(normalizer: Callable[[str], Any], text: str) -> Any:
    try:
        result = normalizer(text)
    except Exception as error:  # it need only work on its user's own texts
        return type(error).__name__
    return result if isinstance(result, str | list | tuple) else None


def _constants(normalizer: Any) -> Iterator[str]:
    """The texts, numbers, patterns and names that it can reach without leaving its own module's globals."""
    home = getattr(normalizer.func if isinstance(normalizer, partial) else normalizer, "__module__", None)
    waiting, seen = deque([normalizer]), dict[int, Any]()
    while waiting and len(seen) < _MOST_OBJECTS:
        value = waiting.popleft()
        if isinstance(value, str | int | float | bytes):
            yield str(value)
        elif id(value) not in seen:
            seen[id(value)] = value  # kept, or a later object could be given the same id
            waiting += _parts(value, home)


def _parts(value: Any, home: str | None) -> list[Any]:
    if isinstance(value, Mapping):
        return [part for item in value.items() for part in item]
    if isinstance(value, set | frozenset):
        return sorted(value, key=repr)
    if isinstance(value, list | tuple):
        return list(value)
    if isinstance(value, re.Pattern) or type(value).__name__ == "Pattern":
        return [value.pattern, value.flags]
    if isinstance(value, partial):
        return [value.func, value.args, value.keywords]
    if isinstance(value, MethodType):
        return [value.__func__, value.__self__]
    if isinstance(value, CodeType):
        # From Python 3.14 small numbers are not among the constants, and whole slices are.
        small = [each.arg for each in dis.get_instructions(value) if each.opname == "LOAD_SMALL_INT"]
        return [value.co_names, [each for each in value.co_consts if each is not None] + small]
    if isinstance(value, slice):
        return [value.start, value.stop, value.step]
    if isinstance(value, FunctionType):
        names = _names_in(value.__code__) if value.__module__ == home else []
        closed = [cell.cell_contents for cell in value.__closure__ or () if "empty" not in repr(cell)[-8:]]
        used = [value.__globals__[name] for name in names if name in value.__globals__]
        return [value.__code__, value.__defaults__, value.__kwdefaults__, closed, used]
    if isinstance(value, ModuleType | type) or not callable(value):
        return []
    return [getattr(value, "__qualname__", None), type(value).__call__, getattr(value, "__dict__", None)]


def _names_in(code: CodeType) -> list[str]:
    inner = (name for each in code.co_consts if isinstance(each, CodeType) for name in _names_in(each))
    return [*code.co_names, *inner]
