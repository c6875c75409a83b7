"""Errors and warnings, as sentences for the one visitor whose request caused them."""

import logging
import re
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from space import settings

# The packages name their keywords, flags and files. A visitor has this page's boxes and their own names.
_REWORDING = {
    r"^row 0: the": "The",
    r"\n(To score the other rows|There are more).*": "",
    r"\nrow 0: the": " The",
    r', or normalizer="unicode", which keep ': ", which keeps ",
    r"(embedding model '.*?' could not be loaded).*": r"\1. Leave out the translation to score without it.",
    r"with (split|subset|sheet)=": r"in the \1 box",
    r"Leave out (\w+)=": r"Empty the \1 box",
    r"with --format lines, --format kaldi or --format trn": "in the format box",
    r"(add|use|choose another) --format( \w+)?": "change the format box",
    r"with --on-unmatched skip": "by ticking the box below the files",
    r"needs a token|(accept its terms|Load it with datasets\.load_dataset).*": "cannot be used here",
    re.escape(tempfile.gettempdir()) + r"/(?:[^/\s]+/)+": "",
}

_notes: ContextVar[list[str]] = ContextVar("notes")


def reworded(message: str) -> str:
    for pattern, replacement in _REWORDING.items():
        message = re.sub(pattern, replacement, message)
    return message


def sentence_for(error: Exception) -> str:
    """Both packages refuse bad input with a ValueError. Anything else is for the operator's log."""
    if isinstance(error, OSError) or not isinstance(error, ValueError):
        logging.getLogger("space").error("A request failed", exc_info=error)
    if not isinstance(error, ValueError):
        return "Something went wrong on the server. Please try again."
    return reworded(str(error)).rstrip(".") + "."


def checked_text(name: str, text: object) -> str:
    """The API passes on any JSON value, whatever a route's signature says."""
    if text is not None and not isinstance(text, str):
        raise ValueError(f"The {name} must be text.")
    if len(text or "") > settings.MAX_CHARACTERS:
        raise ValueError(
            f"The {name} is over the limit of {settings.MAX_CHARACTERS:,} characters. Shorten it."
        )
    return (text or "").encode(errors="replace").decode()


@contextmanager
def collecting_notes() -> Iterator[list[str]]:
    """This thread's warnings. `warnings.catch_warnings` would mix in those of other visitors."""
    notes: list[str] = []
    token = _notes.set(notes)
    try:
        yield notes
    finally:
        _notes.reset(token)


def route_warnings() -> None:
    """Call once, so that warnings reach `collecting_notes`, however often they are repeated.

    `warnings.showwarning` would not do. While numba compiles in one thread it sets that hook aside, records
    every thread's warnings, and then repeats them in its own: to the wrong visitor.
    """
    hooks = vars(warnings)
    log = hooks["_showwarnmsg"]

    def show(warning: warnings.WarningMessage) -> None:
        notes = _notes.get(None)
        if notes is None or not issubclass(warning.category, UserWarning):
            log(warning)
        elif (note := reworded(str(warning.message))) not in notes:
            notes.append(note)

    hooks["_showwarnmsg"] = show
    warnings.simplefilter("always", UserWarning)
