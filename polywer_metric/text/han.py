"""Traditional and simplified Chinese characters, from OpenCC's tables."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

# Between simplified characters and the standard, Taiwanese and Hong Kong traditional ones.
_CONVERSIONS = ("t2s", "tw2s", "hk2s", "tw2t", "hk2t")


def variant_pairs(characters: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each character with its other forms. 發 and 髮 are both 发, but are not each other."""
    for conversion in _CONVERSIONS if characters else ():
        converted = _converter(conversion).convert("\n".join(characters)).split("\n")
        yield from (pair for pair in zip(characters, converted, strict=True) if pair[0] != pair[1])


@cache
def _converter(conversion: str) -> Any:
    from opencc import OpenCC

    return OpenCC(conversion)
