"""Our scores against the `kenlm` package's, which reads the model with code of its own."""

import os
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from fastsubs_module.errors import ModelError
from fastsubs_module.search.base import Search
from fastsubs_module.search.running import Options, find_best
from fastsubs_module.search.sampling import draw
from fastsubs_module.tables import IMPOSSIBLE
from fastsubs_module.vocabulary import Positions

TOLERANCE = 1e-4
_BEST, _OTHERS, _LONGEST = 10, 10, 12


class Verdict(NamedTuple):
    scores: int  # how many were compared
    difference: float  # the largest, in log10
    example: str  # where that was


def open_kenlm(path: Path, name: str) -> Any:
    try:
        import kenlm
    except ImportError as error:
        raise ModelError(
            "verifying needs the kenlm package: pip install 'polywer-fastsubs[kenlm]'"
        ) from error
    config = kenlm.Config()
    config.show_progress, config.arpa_complain = False, kenlm.ARPALoadComplain.NONE
    try:
        return kenlm.Model(os.fspath(path), config)
    except (OSError, UnicodeError) as error:
        cause = " ".join(str(error.__cause__ or error).split())[-200:]
        raise ModelError(
            f"kenlm, which is stricter, cannot read {name} ({cause}). "
            "Try verifying the plain copy that `fastsubs-lm export` writes"
        ) from error


def verify(search: Search, peer: Any, sentences: int, seed: int) -> Verdict:
    """At each position of sampled sentences, compare the best substitutes and some random ones.

    A random word that kenlm scores above the last of the best counts as a difference too.
    """
    vocabulary, random = search.vocabulary, np.random.default_rng(seed)
    compared, worst = 0, (0.0, "")
    for _ in range(sentences):
        words = _sample_sentence(search, random)
        positions = vocabulary.encode([words], ends=True)
        best = find_best(search, positions, Options(_BEST, special_tokens=True))
        for index, at in enumerate(positions.at.tolist()):
            others = random.integers(vocabulary.candidates, size=_OTHERS)
            ours = search.scores(positions.tokens, at)[others]
            ours = np.where(np.isin(others, best.ids[index]), ours, np.minimum(ours, best.scores[index, -1]))
            for word, score in zip([*best.ids[index], *others], [*best.scores[index], *ours], strict=True):
                trial = [*words, "</s>"]
                trial[index] = vocabulary.words[word]
                theirs = _peer_score(peer, trial, index, len(search.counts))
                if max(score, theirs) > IMPOSSIBLE / 2:  # -99 and -inf agree that it is impossible
                    compared += 1
                    worst = max(worst, (abs(float(score) - theirs), f"word {index} of: {' '.join(trial)}"))
    return Verdict(compared, *worst)


def _peer_score(peer: Any, words: list[str], index: int, order: int) -> float:
    text = " ".join(words).encode(errors="surrogateescape")
    return sum(
        logp for logp, _, _ in list(peer.full_scores(text, bos=True, eos=False))[index : index + order]
    )


def _sample_sentence(search: Search, random: np.random.Generator) -> list[str]:
    """Drawn from the model itself, so that it meets the long n-grams."""
    vocabulary = search.vocabulary
    tokens = [vocabulary.begin]
    while len(tokens) <= _LONGEST:
        # With the hole at the sentence's end, a score is the probability of the next word.
        position = Positions(np.array([*tokens, vocabulary.end], np.int32), np.array([len(tokens)]))
        options = Options(3 if random.random() < 0.7 else None, special_tokens=True)
        word = int(draw(search, position, 1, options, random).ids[0, 0])
        if word == vocabulary.end:
            break
        tokens.append(word)
    return [vocabulary.words[word] for word in tokens[1:]]
