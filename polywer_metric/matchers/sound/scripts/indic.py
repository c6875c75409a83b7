"""The Brahmic scripts of India. Unicode lays them all out alike, so Devanagari's rules serve for each."""

from polywer_metric.matchers.sound.rules import Script, with_vowel

_DEVANAGARI = 0x900
_BLOCK = 0x80
_VOWEL_SIGN_OR_VIRAMA = "[\u093e-\u094d\u0955-\u0957]"

_CONSONANTS = {
    "क क़": "k",
    "ख ख़": "kh|(k)",
    "ग": "g",
    "घ": "g h?3",
    "ग़": "gh",
    "ङ": "n g?",
    "च": "ch",
    "छ": "ch h?1",
    "ज": "j|z",
    "झ": "j|z h?1",
    "ज़ झ़": "z|zh",
    "ञ ण न ऩ": "n",
    "ट": "t",
    "ठ": "t h?3",
    "त": "t|(th)",
    "थ": "th|(t)",
    "ड": "d",
    "ढ": "d h?3",
    "ड़ ढ़": "(r)|(d)",
    "द": "d|dh",
    "ध": "d h?3",
    "प": "p",
    "फ": "f|(p)",
    "फ़": "f",
    "ब": "b",
    "भ": "b|(v) h?3",
    "म": "m",
    "य / #_": "y?6",
    "य / ्_": "y?4",
    "य य़": "y?2",
    "र ऱ": "r",
    "ल ळ": "l",
    "ऴ": "l|zh",
    "व": "v|w",
    "श ष": "sh|(zh)",
    "स": "s",
    "ह": "h",
}

_VOWELS = {
    "अ": "ə",
    "आ ा": "aa",
    "इ ि": "i",
    "ई ी": "ii",
    "उ ु": "u",
    "ऊ ू": "uu",
    "ऋ ृ": "r i|u?2",
    "ए े ऎ ॆ": "e|(a)",
    "ऐ ै": "a|e i?",
    "ऍ ॅ ॲ": "a|e",
    "ओ ो ऒ ॊ": "oo",
    "औ ौ": "a|o u?",
    "ऑ ॉ": "o|(a)",
    "ं / _#": "n|m?2",
    "ं": "n|m",
    "ँ": "n|m?2",
    "ः": "h?2",
    "्": "",
}


def _script(
    name: str,
    block: int,
    consonants: dict[str, str] | None = None,
    others: dict[str, str] | None = None,
    inherent_vowel: str = "ə?",
) -> Script:
    """Devanagari's rules moved to another block, after the script's own."""
    shift = {_DEVANAGARI + offset: block + offset for offset in range(_BLOCK)}
    no_vowel = _VOWEL_SIGN_OR_VIRAMA.translate(shift)
    rules = with_vowel(consonants or {}, inherent_vowel, no_vowel) | (others or {})
    for rule, sounds in (with_vowel(_CONSONANTS, inherent_vowel, _VOWEL_SIGN_OR_VIRAMA) | _VOWELS).items():
        rules.setdefault(rule.translate(shift), sounds)
    digits = f"{chr(block + 0x64)}-{chr(block + 0x6F)}"
    return Script(name, f"(?:(?![{digits}])[{chr(block)}-{chr(block + _BLOCK - 1)}])+", rules)


SCRIPTS = [
    _script("Devanagari", _DEVANAGARI),
    _script(
        "Bengali",
        0x980,
        {"ভ": "b|v", "স": "s|sh", "শ ষ": "sh|s", "য / #_": "j|z", "ৰ": "r", "ৱ": "w|v"},
        {"অ্যা এ্যা": "a|e", "্যা": "y? a|e", "অ": "o|ə", "ও": "oo|w", "ং": "n g?1", "ৎ": "t"},
        inherent_vowel="ə|o?",
    ),
    _script("Gurmukhi", 0xA00, {"ਸ਼": "sh", "ੜ": "r|d"}, {"ੰ": "n|m", "ੱ": ""}),
    _script("Gujarati", 0xA80),
    _script("Odia", 0xB00, {"ସ": "s|sh", "ୟ": "y?2", "ୱ": "w|v"}, inherent_vowel="ə|o?"),
    # Tamil has one letter for a stop, voiced or not, and doubles it to say "not".
    _script(
        "Tamil",
        0xB80,
        {
            "க்க": "k k?",
            "க": "k|g",
            "ச்ச": "ch|s",
            "ச": "s|ch",
            "ட்ட": "t t?",
            "ட": "t|d",
            "த்த": "t|th",
            "த": "th|d",
            "ப்ப": "p p?",
            "ஃப": "f",
            "ப": "p|b",
            "ஸ": "s|z",
            "ல்ல": "l l?",
            "ன்ன": "n n?",
            "ம்ம": "m m?",
        },
        {"ா": "aa|o", "ஆ": "aa|o", "ு / _#": "u?1"},
    ),
    _script("Telugu", 0xC00, others={"ా": "aa|o", "ఆ": "aa|o", "్యా": "y? a", "ు / _#": "u?1"}),
    _script("Kannada", 0xC80, others={"ಾ": "aa|o", "ಆ": "aa|o", "್ಯಾ": "y? a", "ು / _#": "u?1"}),
    _script(
        "Malayalam",
        0xD00,
        {"റ്റ": "t", "ന്റ ൻ്റ": "n t|d", "ട്ട": "t", "ട": "t|d", "ക്ക": "k", "പ്പ": "p", "ച്ച": "ch", "ല്ല": "l"},
        {"ൺ ൻ": "n", "ർ": "r", "ൽ ൾ": "l", "ൿ": "k", "ൗ": "a|o u?"},
    ),
]
