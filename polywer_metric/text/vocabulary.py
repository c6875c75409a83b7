"""The distinct words of some rows, and what their letters say about them."""

from __future__ import annotations

import unicodedata
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import regex

from polywer_metric.kernels import view
from polywer_metric.messages import wrong_value
from polywer_metric.text.normalizers import UNSPACED_LETTER
from polywer_metric.text.tokens import Tokens

# A word's traits are the union of its letters'. Each script has a bit; those not named get theirs as met.
DIGIT, UNSPACED, LATIN, HAN, HIRAGANA, KATAKANA = (1 << bit for bit in range(6))
SCRIPTS = (1 << 63) - LATIN
JAPANESE = HAN | HIRAGANA | KATAKANA
_NAMED_SCRIPTS = {"LATIN": LATIN, "CJK": HAN, "HIRAGANA": HIRAGANA, "KATAKANA": KATAKANA}
# Forms that a letter takes only at the end of a word, and so loses in a join.
FINAL_FORMS = dict(zip("ىךםןףץ", "يכמנפצ", strict=True))
_ALIASES = {"IDEOGRAPHIC": "CJK", "KATAKANA-HIRAGANA": "KATAKANA"}


class Spellings(NamedTuple):
    """For kernels: each word's letters, its traits, and a 64-bit set of the letters that it uses."""

    letters: np.ndarray
    starts: np.ndarray
    traits: np.ndarray
    alphabets: np.ndarray
    trait_of_letter: np.ndarray


@view
def letters_of(spellings: Spellings, word: int) -> np.ndarray:
    return spellings.letters[spellings.starts[word] : spellings.starts[word + 1] - 1]


class Vocabulary:
    """Words by number. `characters_split` says that each letter of an unspaced script is a word by itself."""

    def __init__(self, tokens: Tokens, written: str | None, *, characters_split: bool) -> None:
        self._written = written
        self.block = tokens.block
        letters, starts = tokens.spellings, tokens.spelling_starts
        self._characters = [chr(code) for code in np.flatnonzero(np.bincount(letters)).tolist()]
        trait_of_letter, self.script_names = _traits(self._characters, characters_split)
        bits = np.where(letters == ord("\n"), 0, np.int64(1) << (letters & 63))
        traits, alphabets = (
            np.bitwise_or.reduceat(of, starts[:-1]) for of in (trait_of_letter[letters], bits)
        )
        self.spellings = Spellings(letters, starts, traits, alphabets, trait_of_letter)

    def __len__(self) -> int:
        return len(self.spellings.traits)

    @cached_property
    def words(self) -> list[str]:
        return self.block.split("\n")[:-1]

    @cached_property
    def numbers(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self)), strict=True))

    @cached_property
    def _traits(self) -> int:
        return int(np.bitwise_or.reduce(self.spellings.traits))

    def was_written(self, *signs: str) -> bool:
        """False only if no text has any of these. The distinct tokens are far quicker to search than rows."""
        return self._written is None or any(sign in self._written for sign in signs)

    def has(self, traits: int) -> bool:
        """Whether some word has one of these."""
        return bool(self._traits & traits)

    def traits_of_script(self, name: str) -> int:
        """The bits that the letters of a Unicode script have in this vocabulary."""
        letters = script_pattern(name).findall("".join(self._characters))
        traits = self.spellings.trait_of_letter[np.array([ord(letter) for letter in letters], int)]
        return int(np.bitwise_or.reduce(traits)) & SCRIPTS


def script_pattern(name: str) -> regex.Pattern[str]:
    try:
        return regex.compile(rf"\p{{Script={regex.escape(name)}}}")
    except regex.error:
        raise wrong_value(
            "main_script", name, "name a Unicode script, such as Arabic, Devanagari, Han or Latin."
        ) from None


@lru_cache(maxsize=2**16)
def _script_of(character: str) -> tuple[str, bool]:
    """A letter's Unicode name begins with its script. Also whether that is written without spaces."""
    script = unicodedata.name(character, "CJK").split()[0] if character.isalpha() else ""
    return "" if script == "MODIFIER" else _ALIASES.get(script, script), bool(
        UNSPACED_LETTER.match(character)
    )


def _traits(characters: list[str], characters_split: bool) -> tuple[np.ndarray, list[str]]:
    """Those of each code point, and the name of each bit's script."""
    # With room for the letter that a final form becomes in a join, which is the next one in Unicode.
    table = np.zeros(ord(characters[-1]) + 2, np.int64)
    bits = dict(_NAMED_SCRIPTS)
    for character in characters:
        script, is_unspaced = _script_of(character)
        trait = DIGIT * character.isdigit() | UNSPACED * (characters_split and is_unspaced)
        if script:
            trait |= bits.setdefault(script, 1 << min(len(bits) + 2, 62))
        table[ord(character)] = trait
        if character in FINAL_FORMS:
            table[ord(FINAL_FORMS[character])] = trait
    names = {bit.bit_length() - 1: "Han" if bit == HAN else name.title() for name, bit in bits.items()}
    used = int(np.bitwise_or.reduce(table))
    return table, [names.get(bit, "") if used >> bit & 1 else "" for bit in range(max(names) + 1)]
