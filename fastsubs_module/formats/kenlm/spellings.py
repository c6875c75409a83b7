"""The spellings of a binary's words, from the file's end or, if it was built without them, from elsewhere.

Only a word with the right hash is ever taken, so a list's order, extra words and other columns do no harm.
"""

import codecs
import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial

import numpy as np
from numpy.typing import NDArray

from fastsubs_module.errors import ModelError
from fastsubs_module.formats.kenlm import scorer
from fastsubs_module.formats.kenlm.header import Sections, damaged
from fastsubs_module.formats.kenlm.murmur import hash_words
from fastsubs_module.ngrams.tables import BEGIN, END, UNKNOWN
from fastsubs_module.sources.word_lists import WordList

_CELL = re.compile(rb'[^\s,;|"]+')
_LONGEST_WORD = 1000  # bytes; anything longer in a list is not a word
# A list may have another case than its model, or have passed through an editor.
_RESPELLINGS: list[Callable[[str], str]] = [
    str.lower,
    str.upper,
    partial(unicodedata.normalize, "NFC"),
    partial(unicodedata.normalize, "NFD"),
    lambda text: text.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'"),
]


def stored_spellings(sections: Sections, hashes: NDArray[np.uint64]) -> list[bytes]:
    words = sections.rest().tobytes().split(b"\0", len(hashes) + 1)
    if len(words) < len(hashes) + 2:
        raise ModelError(
            f"{sections.name}: this KenLM binary is truncated: it ends after {len(words) - 1:,} of its "
            f"{len(hashes) + 1:,} words. Download or copy it again."
        )
    words.pop()
    if words[0] != UNKNOWN.encode() or (hash_words(words[1:]) != hashes).any():
        raise damaged(sections.name, "the words at its end are not those of its vocabulary")
    return words


def find_spellings(sections: Sections, hashes: NDArray[np.uint64], lists: Iterable[WordList]) -> list[bytes]:
    """From a scorer package's dictionary, and then from as many of the lists as it takes."""
    dictionary = scorer.read_dictionary(sections, len(hashes)) if scorer.is_package(sections) else None
    tried: list[str] = []

    def guesses() -> Iterator[list[bytes]]:
        yield [BEGIN.encode(), END.encode()]
        if dictionary:
            yield dictionary.spell(scorer.BYTES if dictionary.in_bytes else scorer.ENGLISH)
        for word_list in lists:
            if word_list.is_alphabet and not dictionary:
                continue
            tried.append(word_list.name)
            text = word_list.read().removeprefix(codecs.BOM_UTF8)
            yield from _words_in(text)
            if dictionary:
                yield dictionary.spell(scorer.read_alphabet(text)[: 1 << 16])

    spellings, missing = np.empty(len(hashes), object), np.arange(len(hashes))
    for guess in guesses():
        words = [word for word in set(guess) if len(word) <= _LONGEST_WORD]
        known = dict(zip(hash_words(words).tolist(), words, strict=True))
        spellings[missing] = found = np.fromiter(map(known.get, hashes[missing].tolist()), object)
        if not len(missing := missing[np.equal(found, None)]):  # type: ignore[call-overload]
            return [UNKNOWN.encode(), *spellings.tolist()]
    raise ModelError(f"{sections.name}: {_advice(len(missing), len(hashes), tried, dictionary is not None)}")


def _words_in(text: bytes) -> Iterator[list[bytes]]:
    """Ways to read a list, the likeliest first."""
    yield text.split()
    with suppress(ValueError, TypeError, AttributeError, RecursionError):
        yield [word.encode(errors="replace") for word in json.loads(text)]
    yield _CELL.findall(text)
    for respell in _RESPELLINGS:
        respelt = respell(text.decode(errors="replace")).encode()
        if respelt != text:
            yield respelt.split() + _CELL.findall(respelt)


def _advice(missing: int, total: int, tried: list[str], is_package: bool) -> str:
    option = "with vocabulary= or --vocabulary"
    if is_package:
        return (
            f"this scorer package's dictionary does not spell {missing:,} of its {total:,} words, in the "
            f"English alphabet{''.join(f' or with {name}' for name in tried)}. Put the acoustic model's "
            f"alphabet.txt, or a list of all the words, beside it, or name either {option}."
        )
    problem = "this KenLM binary was built without its words (build_binary -v)"
    if not tried:
        return f"{problem}. Name a list of them {option}, or put one in a file named unigrams.txt beside it."
    return (
        f"{problem}, and {' with '.join(tried)} lacks {missing:,} of the {total:,}. "
        f"Name a list of every unigram of the model, in UTF-8 and spelled exactly, {option}."
    )
