"""The spelling rules, one file for each family of scripts. `rules` explains their notation."""

from polywer_metric.matchers.sound.scripts import arabic, cyrillic, greek, hangul, hebrew, indic, kana, latin

SCRIPTS = [
    latin.INITIALS,  # Before the rest of Latin, which would take the same letters.
    latin.LATIN,
    arabic.ARABIC,
    *indic.SCRIPTS,
    cyrillic.CYRILLIC,
    greek.GREEK,
    hebrew.HEBREW,
    kana.KATAKANA,
    kana.HIRAGANA,
    hangul.HANGUL,
]
