"""Which column plays which part."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from polywer_metric.segments import ROLES

MORE_REFERENCES = "more_references"
# Ids are in order of preference.
USUAL_NAMES = {
    "prediction": ("prediction", "hypothesis", "hyp", "pred_text", "pred"),
    "reference": ("reference", "transcript", "transcription", "ref", "text", "sentence"),
    "transliteration": ("transliteration",),
    "translation": ("translation",),
    "id": ("id", "utt_id", "utterance_id", "segment_id", "audio_id", "audio_filepath", "file_name", "path"),
}


@dataclass(frozen=True)
class Columns:
    """The name of the column in each role, or None where there is none."""

    prediction: str | None = None
    reference: str | None = None
    transliteration: str | None = None
    translation: str | None = None
    id: str | None = None


def fold(name: str) -> str:
    """What is left of a name without its case, spaces, hyphens and invisible marks."""
    return re.sub(r"[\s_\-\ufeff\u200b-\u200f]+", "", name).casefold()


_ROLE_AND_RANK = {
    fold(form): (role, rank)
    for role, names in USUAL_NAMES.items()
    for rank, name in enumerate(names)
    for form in (name, "hypotheses" if name == "hypothesis" else name + "s")
}


def role_of(name: str) -> str | None:
    return _ROLE_AND_RANK.get(fold(name), (None, 0))[0]


def is_scored(name: str, named: Sequence[str]) -> bool:
    """Whether a column may be scored: it has a usual name, or the user has named it."""
    return role_of(name) in ROLES or fold(name) in map(fold, [*named, MORE_REFERENCES])


def listing(names: Sequence[str], most: int = 20) -> str:
    """Names for a message, cut short where they are many or long."""
    shown = ", ".join(repr(name if len(name) <= 60 else name[:57] + "...") for name in names[:most])
    return f"{shown} and {len(names) - most:,} more" if len(names) > most else shown or "none"


def find_column(names: Sequence[str], wanted: str) -> str:
    """The column that the user means by `wanted`: an exact match, or else the only near one."""
    if wanted in names:
        return wanted
    near = [name for name in names if fold(name) == fold(wanted)]
    if len(near) > 1:
        raise ValueError(f"{wanted!r} could mean any of the columns {listing(near)}. Give its exact name.")
    if not near:
        raise ValueError(f"There is no column {wanted!r}. Choose one of {listing(names)}.")
    return near[0]


def find_columns(
    names: Sequence[str],
    *,
    prediction: str | None = None,
    reference: str | None = None,
    transliteration: str | None = None,
    translation: str | None = None,
    id: str | None = None,
    need_prediction: bool = True,
) -> Columns:
    """Give each role the column that the user named, or else the one with a usual name.

    Naming "" for a role that is optional leaves it empty.
    """
    given = dict(zip(USUAL_NAMES, (prediction, reference, transliteration, translation, id), strict=True))
    found = {
        role: None if wanted == "" and role not in ROLES[:2] else find_column(names, wanted)
        for role, wanted in given.items()
        if wanted is not None
    }
    free = [name for name in names if name not in found.values()]
    for role in [role for role in USUAL_NAMES if role not in found]:
        candidates = [name for name in free if role_of(name) == role]
        how = f"with {role}_column= or --{role}-column"
        needed = role == "reference" or (role == "prediction" and need_prediction)
        if len(candidates) > 1 and role == "prediction" and not needed:
            continue
        if len(candidates) > 1 and role != "id":
            raise ValueError(f"The {role} could be any of the columns {listing(candidates)}. Choose {how}.")
        if candidates:
            found[role] = min(candidates, key=lambda name: _ROLE_AND_RANK[fold(name)])
        elif needed:
            raise ValueError(
                f"There is no {role} column among {listing(names)}. "
                f"Name it {how}, or call it one of {listing(USUAL_NAMES[role])}."
            )
    return Columns(**found)
