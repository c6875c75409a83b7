"""How far apart two words sound: an edit distance over sound codes, and a prefilter for it.

Numba freezes the tables of `phonemes` into its cache, and does not notice when that file changes. After
editing it, delete the package's `__pycache__` folders.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from polywer_metric.sound.phonemes import (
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
ALLOWANCE = np.array([0, 2, 3, 4, 5, 6, 8, 10, 12, 14, 16, 18, 20, 21, 22, 23, 24])

_DISTANCES = np.array(reading_distances(), dtype=np.uint8)

# The sketch has two four-bit counts for each class. In its low half: the consonants that need a partner and
# have all their readings in the class. In its high half: the sounds that could be such a partner.
_CLASSES = ["t d th dh", "s z sh zh ch", "k g kh gh", "n", "r", "l", "p b f v", "m"]
_MEMBERS = np.array([[reading.strip("()") in kind.split() for kind in _CLASSES] for reading in READINGS])
_FIELDS = 16 ** np.arange(len(_CLASSES))
_IS_IN = _MEMBERS @ _FIELDS
_COULD_PARTNER = ((_DISTANCES < NEVER) @ _MEMBERS) @ _FIELDS
_GUARDS = 0x88888888


@njit(cache=True, nogil=True)
def sketch(codes: Codes) -> int:
    """Counts of consonant classes for `may_match`. The sketch of a join is the sum of its parts'."""
    counts = 0
    for at in range(0, len(codes), SOUND_BYTES):
        first, second = codes[at + FIRST], codes[at + SECOND]
        counts += (_COULD_PARTNER[first] | _COULD_PARTNER[second]) << 32
        if codes[at + OMIT] == NEVER:
            counts += _IS_IN[first] & _IS_IN[second]
    return counts


@njit(cache=True, nogil=True)
def may_match(sketch_a: int, sketch_b: int) -> bool:
    """False only if `sound_cost` would find no match: one side has a consonant that the other lacks."""
    # A field keeps its guard bit unless it needs more partners than there are.
    spare_for_a = (sketch_b >> 32) + _GUARDS - sketch_a
    spare_for_b = (sketch_a >> 32) + _GUARDS - sketch_b
    return spare_for_a & spare_for_b & _GUARDS == _GUARDS


@njit(cache=True, nogil=True)
def sound_cost(a: Codes, b: Codes) -> int:
    """Hundredths of a word error for taking `a` as `b`: 0 to `MAX_COST`, or `NO_MATCH`.

    Codes that are empty or longer than `MAX_BYTES` match nothing.
    """
    if not (0 < len(a) <= MAX_BYTES and 0 < len(b) <= MAX_BYTES and may_match(sketch(a), sketch(b))):
        return NO_MATCH
    evidence = max(_evidence(a, b), _evidence(b, a))
    allowance = ALLOWANCE[min(evidence, len(ALLOWANCE) - 1)]
    distance = _distance(a, b, allowance)
    if distance > allowance or _has_idle_word(a, b, distance) or _has_idle_word(b, a, distance):
        return NO_MATCH
    return min(MAX_COST, (12 * distance + evidence + 1) // (evidence + 2))


@njit(cache=True, nogil=True)
def _evidence(codes: Codes, other: Codes) -> int:
    """How much there is to hear in the scripts that `other` lacks. A prefix that both share says nothing."""
    scripts = 0
    for at in range(0, len(other), SOUND_BYTES):
        scripts |= 1 << (other[at + ORIGIN] & ~STARTS_WORD)
    evidence = 0
    for at in range(0, len(codes), SOUND_BYTES):
        if not scripts >> (codes[at + ORIGIN] & ~STARTS_WORD) & 1:
            evidence += (codes[at + OMIT] >= AUDIBLE) + (codes[at + OMIT] == NEVER)
    return evidence


@njit(cache=True, nogil=True)
def _has_idle_word(joined: Codes, other: Codes, distance: int) -> bool:
    """Whether a join is as near without its first or its last word, which is then a real insertion."""
    second = last = 0
    for at in range(SOUND_BYTES, len(joined), SOUND_BYTES):
        if joined[at + ORIGIN] & STARTS_WORD:
            second, last = second or at, at
    return last > 0 and (
        _distance(joined[second:], other, distance) <= distance
        or _distance(joined[:last], other, distance) <= distance
    )


@njit(cache=True, nogil=True)
def _distance(a: Codes, b: Codes, limit: int) -> int:
    """The weighted edit distance, or some number over `limit`."""
    columns = len(b) // SOUND_BYTES
    row = np.empty(columns + 1, np.int64)
    row[0] = 0
    for j in range(columns):
        row[j + 1] = row[j] + b[j * SOUND_BYTES + OMIT]
    for at in range(0, len(a), SOUND_BYTES):
        first, second, omission = _DISTANCES[a[at + FIRST]], _DISTANCES[a[at + SECOND]], a[at + OMIT]
        diagonal = row[0]
        best = row[0] = diagonal + omission
        for j in range(columns):
            cell = min(row[j + 1] + omission, row[j] + b[j * SOUND_BYTES + OMIT])
            if diagonal <= limit:
                one, other = b[j * SOUND_BYTES + FIRST], b[j * SOUND_BYTES + SECOND]
                cell = min(cell, diagonal + min(first[one], first[other], second[one], second[other]))
            diagonal, row[j + 1] = row[j + 1], cell
            best = min(best, cell)
        if best > limit:
            return best
    return row[columns]
