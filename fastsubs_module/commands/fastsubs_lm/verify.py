"""`fastsubs-lm verify`: our scores against those of `kenlm`, which has a reader of its own."""

import os
import tempfile
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
import typer

from fastsubs_module.commands.arguments import Filename, Method, Model, Revision, Vocabulary
from fastsubs_module.commands.exits import plain_errors
from fastsubs_module.commands.fastsubs_lm import PROGRAM
from fastsubs_module.commands.fastsubs_lm.outputs import write_model
from fastsubs_module.errors import ModelError
from fastsubs_module.loading import find_model, format_of, load_search, read_tables
from fastsubs_module.ngrams.tables import END, IMPOSSIBLE, REPEATED_END
from fastsubs_module.ngrams.vocabulary import Positions
from fastsubs_module.search.base import Search
from fastsubs_module.search.sampling import Draws, draw
from fastsubs_module.search.scoring import score_sentence
from fastsubs_module.search.top_n import Options, find_best
from fastsubs_module.sources.source import Source

TOLERANCE = 1e-4
_BEST, _OTHERS, _LONGEST = 10, 10, 12


class Verdict(NamedTuple):
    scores: int  # how many were compared
    difference: float  # the largest, in log10
    example: str  # where that was


def verify(
    model: Model = None,
    sentences: Annotated[int, typer.Option(min=1, help="How many sentences to draw from the model.")] = 50,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    filename: Filename = None,
    revision: Revision = None,
    method: Method = "index",
    vocabulary: Vocabulary = None,
) -> None:
    """Check our scores against the kenlm package's. Fails if any differs by more than 0.0001."""
    with plain_errors(PROGRAM):
        file = find_model(Source(model, filename, revision, method=method, vocabulary=vocabulary))
        search = load_search(file)
        with tempfile.TemporaryDirectory() as folder:
            path = file.path
            if format_of(file) == "index":
                write_model(read_tables(file), path := Path(folder) / "exported.arpa")
            peer = open_kenlm(path, file.name)
        verdict = compare(search, peer, sentences, seed)
        if not verdict.scores:
            raise ValueError("every sampled score was impossible, so nothing could be compared")
        if verdict.difference > TOLERANCE:
            raise ValueError(
                f"a score differs from kenlm's by {verdict.difference:.2g}, at {verdict.example}"
            )
        print(f"{verdict.scores:,} scores agree with kenlm's, to {verdict.difference:.1e}")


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


def compare(search: Search, peer: Any, sentences: int, seed: int) -> Verdict:
    """Compare sampled sentences' scores, and at each position those of the best substitutes and random ones.

    A random word that kenlm scores above the last of the best counts as a difference too. Where kenlm
    takes the wrong one of two `</s>`, the scores that involve that word are passed over.
    """
    vocabulary, random = search.vocabulary, np.random.default_rng(seed)
    compared, worst, order = 0, (0.0, ""), len(search.counts)
    ends_differ = any(note.endswith(REPEATED_END) for note in search.notes)

    def check(ours: float, words: list[str], index: int, span: int) -> None:
        nonlocal compared, worst
        theirs = _peer_score(peer, words, index, span)
        is_possible = max(ours, theirs) > IMPOSSIBLE / 2  # -99 and -inf agree that it is not
        if is_possible and not (ends_differ and END in words[index : index + span]):
            compared += 1
            worst = max(worst, (abs(float(ours) - theirs), f"word {index} of: {' '.join(words)}"))

    for _ in range(sentences):
        words = _sample_sentence(search, random)
        for index, score in enumerate(score_sentence(search, words, True, True).scores):
            check(score, [*words, END], index, 1)
        positions = vocabulary.encode([words], ends=True)
        best = find_best(search, positions, Options(_BEST, special_tokens=True))
        for index, at in enumerate(positions.at.tolist()):
            others = random.integers(vocabulary.candidates, size=_OTHERS)
            ours = search.scores(positions.tokens, at)[others]
            ours = np.where(np.isin(others, best.ids[index]), ours, np.minimum(ours, best.scores[index, -1]))
            for word, score in zip([*best.ids[index], *others], [*best.scores[index], *ours], strict=True):
                trial = [*words, END]
                trial[index] = vocabulary.words[word]
                check(score, trial, index, order)
    return Verdict(compared, *worst)


def _peer_score(peer: Any, words: list[str], index: int, span: int) -> float:
    text = " ".join(words).encode(errors="surrogateescape")
    return sum(logp for logp, _, _ in list(peer.full_scores(text, bos=True, eos=False))[index : index + span])


def _sample_sentence(search: Search, random: np.random.Generator) -> list[str]:
    """Drawn from the model itself, so that it meets the long n-grams."""
    vocabulary = search.vocabulary
    tokens = [vocabulary.begin]
    while len(tokens) <= _LONGEST:
        # With the hole at the sentence's end, a score is the probability of the next word.
        position = Positions(np.array([*tokens, vocabulary.end], np.int32), np.array([len(tokens)]))
        options = Options(3 if random.random() < 0.7 else None, special_tokens=True)
        word = int(draw(search, position, Draws(), options, random).ids[0, 0])
        if word == vocabulary.end:
            break
        tokens.append(word)
    return [vocabulary.words[word] for word in tokens[1:]]
