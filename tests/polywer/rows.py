"""Hypothesis strategies for rows. The words are few and alike, so that every kind of match and tie occurs."""

from hypothesis import strategies as st

LATIN = [
    "coffee",
    "shop",
    "coffeeshop",
    "any",
    "more",
    "anymore",
    "marketing",
    "marketin",
    "ok",
    "35",
    "3",
    "5",
]
ARABIC = [
    "كوفى",
    "كافى",
    "شوب",
    "كوفيشوب",
    "مقهى",
    "ال",
    "و",
    "ماركتنج",
    "الماركتنج",
    "ماركتنك",
    "اوكى",
    "سوق",
]

word = st.sampled_from(LATIN + ARABIC)
words = st.lists(word, max_size=7)


def _phrase(choices, size=None):
    return st.lists(st.sampled_from(choices), min_size=size or 1, max_size=size or 3)


@st.composite
def units(draw, word_for_word=True):
    """A list of (words, transliteration, translation). The three are the same outside the spans."""
    found = []
    for is_span in draw(st.lists(st.booleans(), min_size=1, max_size=4)):
        if is_span:
            said = draw(_phrase(LATIN))
            spelled = draw(_phrase(ARABIC, len(said) if word_for_word or draw(st.booleans()) else None))
            found.append((said, spelled, draw(_phrase(ARABIC))))
        else:
            found.append((draw(_phrase(ARABIC, 1)),) * 3)
    return found


@st.composite
def rows(draw, word_for_word=True):
    """A prediction's words, built mostly from the reference's versions, and the reference's units."""
    found, heard = draw(units(word_for_word)), []
    for unit in found:
        version = draw(st.sampled_from(unit))
        noise = draw(st.lists(word, max_size=2))
        heard += draw(
            st.sampled_from([version, version, noise, version + noise, ["".join(version)], version[1:]])
        )
    return [each.replace("ى", "ي")[:-1] + each[-1] for each in heard], found


def as_texts(heard, found):
    """The prediction, reference, transliteration and translation."""
    versions = (
        " ".join(f"[{' '.join(unit[version])}]" if unit[0][0] in LATIN else unit[0][0] for unit in found)
        for version in range(3)
    )
    return " ".join(heard), *versions


def as_columns(drawn):
    return [list(column) for column in zip(*(as_texts(*row) for row in drawn), strict=True)]
