"""How far apart two words sound: an edit distance over sound codes, and a prefilter for it.

Numba freezes the tables of `phonemes` into its cache, and does not notice when that file changes. After
editing it, delete the package's `__pycache__` folders.
"""

import numpy as np
from numpy.typing import NDArray

from polywer_metric.kernels import ZERO, inner, kernel
from polywer_metric.matchers.sound.phonemes import (
    FIRST,
    NEVER,
    OMIT,
    ORIGIN,
    READINGS,
    SECOND,
    SOUND_BYTES,
    STARTS_WORD,
    reading_distances,
)

Codes = NDArray[np.uint8]

NO_MATCH = 100
MAX_COST = 30
MAX_SOUNDS = 64
MAX_BYTES = MAX_SOUNDS * SOUND_BYTES

# A sound that costs at least this much to leave out is evidence; a consonant counts double.
AUDIBLE = 4
# The distance that a pair may have, by its evidence. Short words are alike by chance, so they get little.
ALLOWANCE = np.array([0, 1, 2, 2, 4, 5, 6, 7, 9, 11, 14, 17, 20, 22, 24, 26, 28])
# A match costs this many times its distance over its evidence (plus two), rounded up.
COST_SCALE = 16

_DISTANCES = np.array(reading_distances(), dtype=np.uint8)

# The sketch has two four-bit counts for each class. In its low half: the consonants that need a partner and
# have all their readings in the class. In its high half: the sounds that could be such a partner.
_CLASSES = ["t d th dh T", "s z sh zh ch", "k q g kh gh", "n", "r", "l", "p b f v P", "m"]
_MEMBERS = np.array([[reading.strip("()") in kind.split() for kind in _CLASSES] for reading in READINGS])
_FIELDS = 16 ** np.arange(len(_CLASSES))
_IS_IN = _MEMBERS @ _FIELDS
_COULD_PARTNER = ((_DISTANCES < NEVER) @ _MEMBERS) @ _FIELDS
_GUARDS = 0x88888888


@kernel
def sketch(codes: Codes) -> int:
    """Counts of consonant classes for `may_match`. The sketch of a join is the int64 sum of its parts'."""
    counts = 0
    for sound in range(_length(codes)):
        first, second = _field(codes, sound, FIRST), _field(codes, sound, SECOND)
        counts += (_COULD_PARTNER[first] | _COULD_PARTNER[second]) << 32
        if _field(codes, sound, OMIT) == NEVER:
            counts += _IS_IN[first] & _IS_IN[second]
    return counts


@kernel
def may_match(sketch_a: int, sketch_b: int) -> bool:
    """False only if `sound_cost` would find no match: one side has a consonant that the other lacks."""
    # A field keeps its guard bit unless it needs more partners than there are.
    spare_for_a = (sketch_b >> 32) + _GUARDS - sketch_a
    spare_for_b = (sketch_a >> 32) + _GUARDS - sketch_b
    return spare_for_a & spare_for_b & _GUARDS == _GUARDS


@kernel
def sound_cost(a: Codes, b: Codes) -> int:
    """Hundredths of a word error for taking `a` as `b`: 0 to `MAX_COST`, or `NO_MATCH`.

    Codes that are empty or longer than `MAX_BYTES` match nothing.
    """
    if not (0 < len(a) <= MAX_BYTES and 0 < len(b) <= MAX_BYTES):
        return NO_MATCH
    of_a, of_b = _evidence(a, b), _evidence(b, a)
    evidence = min(of_a, of_b) or max(of_a, of_b)
    if evidence == 0:
        return NO_MATCH
    allowance = ALLOWANCE[min(evidence, len(ALLOWANCE) - 1)]
    row = np.empty(MAX_SOUNDS + 1, np.int64)
    distance = _distance(a, b, allowance, ZERO, ZERO, row)
    if distance > allowance or _has_idle_word(a, b, distance, row) or _has_idle_word(b, a, distance, row):
        return NO_MATCH
    if not may_match(sketch(a), sketch(b)):  # Only where a count overflows, but the two must agree.
        return NO_MATCH
    return min(MAX_COST, (COST_SCALE * distance + evidence + 1) // (evidence + 2))


@inner
def _evidence(codes: Codes, other: Codes) -> int:
    """How much there is to hear in the scripts that `other` lacks. A prefix that both share says nothing."""
    scripts = 0
    for sound in range(_length(other)):
        scripts |= 1 << _script(other, sound)
    evidence = 0
    for sound in range(_length(codes)):
        if not scripts >> _script(codes, sound) & 1:
            omission = _field(codes, sound, OMIT)
            evidence += int(omission >= AUDIBLE) + int(omission == NEVER)
    return evidence


@inner
def _has_idle_word(joined: Codes, other: Codes, distance: int, row: np.ndarray) -> bool:
    """Whether a join is as near without one of its words, which is then a real insertion."""
    start = ZERO
    for stop in range(1, _length(joined)):
        if _field(joined, stop, ORIGIN) != _script(joined, stop - 1):  # A new word, or a new script.
            if _distance(joined, other, distance, start, stop, row) <= distance:
                return True
            start = stop
    return start > 0 and _distance(joined, other, distance, start, _length(joined), row) <= distance


@inner
def _distance(a: Codes, b: Codes, limit: int, skip_from: int, skip_to: int, row: np.ndarray) -> int:
    """The weighted edit distance, or some number over `limit`, with a stretch of `a` taken out.

    Few cells of a row are within the limit, so only those from `start` up to `stop` are kept.
    """
    columns = _length(b)
    row[0], start, stop = 0, 0, 1
    while stop <= columns and row[stop - 1] <= limit:
        row[stop] = row[stop - 1] + _field(b, stop - 1, OMIT)
        stop += 1
    for i in range(_length(a)):
        if skip_from <= i < skip_to:
            continue
        omission = _field(a, i, OMIT)
        diagonal = row[start]
        left = row[start] = diagonal + omission
        j = start + 1
        while j <= columns and (j <= stop or left <= limit):
            above = row[j] if j < stop else NEVER
            left = min(above + omission, left + _field(b, j - 1, OMIT), diagonal + _apart(a, i, b, j - 1))
            diagonal, row[j] = above, left
            j += 1
        stop = j
        while start < stop and row[start] > limit:
            start += 1
        if start == stop:
            return NEVER
        while row[stop - 1] > limit:
            stop -= 1
    return row[columns] if stop > columns else NEVER


@inner
def _apart(a: Codes, i: int, b: Codes, j: int) -> int:
    """The distance between two sounds: that of their nearest readings."""
    first, second = _field(a, i, FIRST), _field(a, i, SECOND)
    one, other = _field(b, j, FIRST), _field(b, j, SECOND)
    nearest = min(
        _DISTANCES[first, one], _DISTANCES[first, other], _DISTANCES[second, one], _DISTANCES[second, other]
    )
    return int(nearest)


@inner
def _field(codes: Codes, sound: int, field: int) -> int:
    # An unsigned index spares the check for a negative one.
    return int(codes[np.uintp(sound * SOUND_BYTES + field)])


@inner
def _script(codes: Codes, sound: int) -> int:
    return _field(codes, sound, ORIGIN) & ~STARTS_WORD


@inner
def _length(codes: Codes) -> int:
    return len(codes) // SOUND_BYTES
