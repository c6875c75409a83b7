"""Worked examples, model-written. None needs an embedding model, so each is answered at once."""

from typing import NamedTuple


class Example(NamedTuple):
    reference: str
    prediction: str
    transliteration: str
    translation: str
    story: str  # for a visitor who cannot read the script


EXAMPLES = {
    "Arabic + English": Example(
        "عندي [meeting] في [coffee shop] بكرة",
        "عندي اجتماع في كوفي شوب",
        "عندي [ميتنج] في [كوفي شوب] بكرة",
        "عندي [اجتماع] في [مقهى] بكرة",
        "“I have a meeting at a coffee shop tomorrow.” The recogniser translated “meeting” and wrote "
        "“coffee shop” in Arabic letters. Its one real error was to drop “tomorrow”.",
    ),
    "Hindi + English": Example(
        "कल office में project की meeting है",
        "कल ऑफिस में प्रोजेक्ट की मीटिंग थी",
        "",
        "",
        "“There is a project meeting at the office tomorrow.” The recogniser wrote three English words in "
        "Devanagari, which are matched by sound. Its one real error was “was” for “is”.",
    ),
    "Mandarin + English": Example(
        "我明天有一个 [meeting] 在 Starbucks",
        "我明天有个会议在 star bucks",
        "",
        "我明天有一个 [会议] 在 Starbucks",
        "“I have a meeting at Starbucks tomorrow.” The recogniser translated “meeting” and split "
        "“Starbucks” in two. Its one real error was to drop a character.",
    ),
}
OPENING = next(iter(EXAMPLES.values()))
