"""Arabic script, as Arabic (Gulf, Levantine and Egyptian habits), Persian and Urdu use it."""

from polywer_metric.matchers.sound.rules import Script, with_vowel

# A word's stem starts here too: after the article, or a conjunction or preposition glued to it.
_AT_STEM = "#|#ال|#[وبفك]ال|#لل|#ولل|#هال"

_CONSONANTS = {
    "ب": "b|p",
    "پ": "p",
    "تش": "t? ch",
    "ت ط ٹ ټ": "t",
    "ث": "th|(s)",
    "دج": "d? j",
    "ج": "j|g",
    "چ": "ch|j",
    "ح": "(h)?10",
    "خ": "kh",
    "د ڈ ډ": "d",
    "ض": "(d)|(z)",
    "ذ ظ": "dh|(z)",
    "ر ړ": "r",
    "ڑ": "r|d",
    "ز": "z",
    "ژ": "zh",
    "س ص": "s",
    "ش": "sh",
    "ع": "ʕ",
    "غ": "gh|g",
    "ف": "f|v",
    "ڤ ۋ": "v",
    "ق": "q|g",
    "ك ک": "k",
    "گ ڭ ڨ ݣ ګ": "g",
    "ل": "l",
    "م": "m",
    "ن / _[بپ]": "n|m",
    "ن ڼ": "n",
    "ں": "n?2",
    "ه ہ ة ۃ / [يیو]_#": "h|a?2",
    "ه ہ ة ۃ / ._#": "h|ə?6",
    "ه ہ ة ۃ": "h",
    "ھ": "h?1",
    # At the start of a word these may be "and" and a verb prefix, which are not to be overlooked.
    "و / #_": "w|(v)?40",
    "ي ی / #_": "y?40",
}

_VOWELS = {
    f"او أو / {_AT_STEM}_": "*? w|O",
    f"اي أي إي ای اى اے / {_AT_STEM}_": "*? y|I",
    "آ": "aa",
    f"ا / {_AT_STEM}_س[تكبلپٹک]": "*?2",  # Added before an s and a consonant, as in استوديو.
    f"ا أ إ ٱ / {_AT_STEM}_": "*",
    "ا / #و_[ويیى]": "aa?3",
    "ا / و_#": "aa?3",
    "ا أ إ ٱ": "aa",
    "و / و_": "O|w?2 _",
    "ي ی ى / [يی]_": "I|y?2",
    "و / [ايی]_[^اويیى]": "w|O _",
    "ي ی / [او]_[^اويیى]": "y|I _",
    "و / _[اويیى]": "w|O _",
    "و": "O|w",
    "ي ی / _[^اويیى]": "I|y (_)",
    "ي ی ې": "I|y",
    "ى": "I|(aa)?12",
    "ے ۓ ێ ۀ": "ee|(y)",
    "ئ": "y|*?1",
    "ؤ": "w|O?4",
    "ء": "*?",
    "ۆ ۇ": "O",
    "ە": "ə",
}

ARABIC = Script(
    "Arabic",
    "[\u0620-\u065f\u066e-\u06d3\u06d5\u0750-\u077f]+",
    with_vowel(_CONSONANTS, "_", "#|[اھ]") | _VOWELS,
)
