"""Each kind of alignment step, explained for a reader who has not seen the manual."""

from __future__ import annotations

from typing import NamedTuple


class Kind(NamedTuple):
    label: str
    family: str  # right, forgiven or wrong
    figure: str  # its count's key in the results
    meaning: str
    only_in: str | None = None  # a config


KINDS = {
    "hit": Kind("right", "right", "hits", "The same word. It costs nothing."),
    "transliterated": Kind(
        "transliterated",
        "forgiven",
        "transliterated",
        "Spelt as in the transliteration, or nearly. It costs the share of letters that differ.",
    ),
    "translated": Kind(
        "translated",
        "forgiven",
        "translated",
        "The reference's translation, or close to it in meaning. The closer, the less it costs.",
    ),
    "lexicon": Kind(
        "lexicon", "forgiven", "lexicon", "A variant that your lexicon accepts. It costs nothing.", "robust"
    ),
    "sound": Kind(
        "same sound",
        "forgiven",
        "sound",
        "The same sound in another script, found without annotation. The closer, the less it costs.",
        "robust",
    ),
    "joined": Kind(
        "joined",
        "forgiven",
        "joined",
        "One word on one side, and several on the other. It costs what the joined forms do.",
        "robust",
    ),
    "spelling": Kind(
        "near spelling",
        "forgiven",
        "spelling",
        "Misspelt within the spelling threshold. It costs the share of letters that differ.",
        "robust",
    ),
    "absorbed": Kind(
        "absorbed",
        "forgiven",
        "absorbed",
        "An extra word that also matches the transliteration or translation. It costs what that match does.",
        "published",
    ),
    "substitution": Kind(
        "substituted", "wrong", "substitutions", "Another word in its place. It costs\xa01."
    ),
    "deletion": Kind(
        "deleted", "wrong", "deletions", "A word that the prediction leaves out. It costs\xa01."
    ),
    "insertion": Kind("inserted", "wrong", "insertions", "A word that the prediction adds. It costs\xa01."),
}
