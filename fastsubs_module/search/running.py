"""A search over many positions: shared among threads, and stopped by count or by probability."""

from dataclasses import dataclass
from numbers import Integral, Real

import numpy as np
from numpy.typing import NDArray

from fastsubs_module.search.base import Best, Request, Search
from fastsubs_module.threads import cores, map_in_threads
from fastsubs_module.vocabulary import Positions

MAX_RESULTS = 1_000_000_000  # 12 GB of ids and scores
_FIRST_TRY = 128  # with a limit by probability; each later try is 8 times as wide


def check_count(name: str, value: object, least: int = 1) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}")


@dataclass(frozen=True)
class Options:
    """How a search is run. It stops at whichever of `n` and `p` is met first."""

    n: int | None = None
    p: float | None = None
    special_tokens: bool = False
    threads: int | None = None

    def __post_init__(self) -> None:
        for name in ("n", "threads"):
            if getattr(self, name) is not None:
                check_count(name, getattr(self, name))
        if self.p is not None and not (isinstance(self.p, Real) and 0 <= float(self.p) <= 1):
            raise ValueError(f"p must be from 0 to 1, not {self.p!r}")


def find_best(search: Search, positions: Positions, options: Options, statistics: bool = True) -> Best:
    """The best words at each position. Rows that `p` ends early are padded with id -1 and score -inf."""
    vocabulary = search.vocabulary
    hidden = vocabulary.hidden(options.special_tokens)
    most = min(int(options.n or vocabulary.candidates), vocabulary.candidates - len(hidden))
    if options.p is None or options.p == 1 or not most:
        return _run(search, positions, Request(most, hidden, statistics), options.threads)

    tries: list[tuple[NDArray[np.intp], NDArray[np.intp], Best, NDArray[np.bool_]]] = []
    waiting, n = np.arange(len(positions.at)), min(_FIRST_TRY, most)
    while not tries or len(waiting):
        part = positions._replace(at=positions.at[waiting])
        best = _run(search, part, Request(n, hidden, statistics and not tries), options.threads)
        enough = _covered(best.scores, vocabulary.listed) >= options.p
        enough[:, -1] |= n == most
        done = np.logical_or.reduce(enough, axis=1)
        tries.append((waiting[done], enough.argmax(axis=1)[done] + 1, best, done))
        waiting, n = waiting[~done], min(8 * n, most)

    width = max(counts.max(initial=0) for _, counts, _, _ in tries)
    ids, scores = (
        np.full((len(positions.at), width), -1, np.int32),
        np.full((len(positions.at), width), -np.inf),
    )
    for rows, counts, best, done in tries:
        n = min(width, best.ids.shape[1])
        within = np.arange(n) < counts[:, None]
        ids[rows, :n] = np.where(within, best.ids[done, :n], -1)
        scores[rows, :n] = np.where(within, best.scores[done, :n], -np.inf)
    return tries[0][2]._replace(ids=ids, scores=scores)


def _covered(scores: NDArray[np.float64], unigrams: int) -> NDArray[np.float64]:
    """The paper's lower bound on the share found so far: every other word might equal the last."""
    masses = 10 ** (scores - scores[:, :1])
    found = np.cumsum(masses, axis=1)
    return found / (found + masses * (unigrams - np.arange(1, scores.shape[1] + 1)))


def _run(search: Search, positions: Positions, request: Request, threads: int | None) -> Best:
    size = len(positions.at)
    if size * request.n > MAX_RESULTS:
        raise ValueError(
            f"{request.n:,} substitutes for each of {size:,} positions is past the limit of {MAX_RESULTS:,} "
            "at once; lower n, or pass the sentences in parts"
        )
    best = Best.empty(size, request.n)
    if not size:
        return best
    # Long rows take longer, and a part must end soon after an interrupt.
    at_once = max(min(search.positions_at_once, (1 << 23) // max(request.n, 1)), 1)
    workers = min(int(threads or cores()), cores(), 1 + size * 64 // at_once, size)
    parts = min(workers * -(-size // (workers * at_once)), size)

    def fill(part: int) -> None:
        rows = slice(part * size // parts, (part + 1) * size // parts)
        search.fill(positions._replace(at=positions.at[rows]), request, best.rows(rows))

    list(map_in_threads(fill, range(parts), workers))
    return best
