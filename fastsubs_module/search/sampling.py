"""Drawing words by their exact probabilities."""

import numpy as np
from numpy.typing import NDArray

from fastsubs_module.search.base import Best, Search
from fastsubs_module.search.running import Options, find_best
from fastsubs_module.vocabulary import Positions

MAX_DRAWS = 10_000_000


def draw(search: Search, positions: Positions, k: int, options: Options, random: np.random.Generator) -> Best:
    """`k` independent draws a position: from all words shown, or from those within the options' limits."""
    if k > MAX_DRAWS:
        raise ValueError(f"{k:,} draws a position is past the limit of {MAX_DRAWS:,}")
    limited = options.n is not None or options.p is not None
    best = find_best(
        search, positions, options if limited else Options(1, None, options.special_tokens, options.threads)
    )
    if not best.ids.shape[1]:
        return best
    hidden = list(search.vocabulary.hidden(options.special_tokens))
    ids, scores = np.empty((len(positions.at), k), np.int32), np.empty((len(positions.at), k))
    for row, at in enumerate(positions.at.tolist()):
        if limited:
            choices = best.scores[row]
        else:
            choices = search.scores(positions.tokens, at)
            choices[hidden] = -np.inf
        places = _choose(choices, k, random)
        ids[row], scores[row] = best.ids[row, places] if limited else places, choices[places]
    return best._replace(ids=ids, scores=scores)


def _choose(scores: NDArray[np.float64], k: int, random: np.random.Generator) -> NDArray[np.intp]:
    running = np.cumsum(np.exp((scores - scores.max()) * np.log(10)))
    return np.searchsorted(running, random.random(k) * running[-1], side="right")
