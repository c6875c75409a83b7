"""Cyrillic: Russian, with the extra letters of Ukrainian, Serbian, Kazakh and their neighbours."""

from polywer_metric.matchers.sound.rules import Script

_PLAIN = {"б": "b", "д": "d", "к": "k", "л": "l", "м": "m", "н": "n", "п": "p", "р": "r", "т": "t", "ф": "f"}

_RULES = {
    "а": "a",
    "в": "v|w",
    "г": "g|(h)",
    "ґ": "g",
    "ғ": "gh",
    "дж џ ђ": "d? j",
    "е є": "y? e",
    "ё": "y? o|ə",
    "ж": "zh|(g)",
    "з": "z",
    "и і": "i",
    "ї": "y? i",
    "й ј": "y?3",
    "қ": "k",
    "љ": "l y?",
    "њ": "n y?",
    "ң": "n g?",
    "о ө": "o",
    "с": "s",
    "у ұ ү ў": "u|w",
    "х һ": "kh|h",
    "ц": "t?1 s|sh",
    "ч ћ": "ch",
    "ш": "sh",
    "щ": "sh ch?",
    "ъ": "ə?",
    "ы": "i|ə",
    "ь": "y?",
    "э ә": "e|a",
    "ю": "y?2 u",
    "я": "y?2 a",
    **_PLAIN,
    **{letter * 2: f"{sound} {sound}?" for letter, sound in (_PLAIN | {"с": "s", "г": "g"}).items()},
}

CYRILLIC = Script("Cyrillic", "[\u0400-\u052f][\u0400-\u052f\u0300-\u036f']*", _RULES)
