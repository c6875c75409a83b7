"""The spelling rules, one file for each family of scripts. `rules` explains their notation."""

from polywer_metric.matchers.sound.scripts import (
    arabic,
    cyrillic,
    greek,
    han,
    hangul,
    hebrew,
    indic,
    kana,
    latin,
    thai,
)

SCRIPTS = [
    latin.INITIALS,
    latin.LATIN,
    arabic.ARABIC,
    *indic.SCRIPTS,
    cyrillic.CYRILLIC,
    greek.GREEK,
    hebrew.HEBREW,
    kana.KATAKANA,
    kana.HIRAGANA,
    hangul.HANGUL,
    thai.THAI,
    han.HAN,
]
