"""The bulk search: add a position's lists into a row of scores, and read off the best.

Nearly all the work is in the long lists of frequent neighbours, and many positions share those. So
positions are visited in the order of their longest lists, and the row is a stack of levels, one a
list: moving on undoes only the levels that differ. Each level knows the row's total mass, and a pool
of words that holds all those at or above the level's floor, so nothing is ever read twice.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsubs_module.index.file import Cells
from fastsubs_module.search.lookup import Integers, Lists
from fastsubs_module.search.stack import BINS, Job, Sorter, Stack, Statistics
from fastsubs_module.system.kernels import greater, inlined, kernel, lesser, prefetch, step, summing_step

Words = NDArray[np.uint32]
Record = Any  # of `LEVEL` or `SPAN`

ONE = np.uint64(1)  # places are unsigned, so that numba does not test them for counting from the end
TAKEN = -(2**31)  # below every score
NARROWED_FROM = 64  # a shared list this long is worth raising the floor for
MOST_OCTAVES = 900  # a mass stays within a float's range
GRAIN = 2.0**24  # to a bit, in a total and an entropy
# Fitted to 2 ** x on [0, 1], with a relative error under 1e-7.
C0, C1, C2, C3, C4, C5 = map(
    np.float32, [0.99999994, 0.69315308, 0.24015361, 0.05582631, 0.00898934, 0.00187758]
)


@kernel
def search(job: Job, lists: Lists, stack: Stack, sorter: Sorter, statistics: Statistics | None) -> None:
    """Without `statistics`, the code for them is not even compiled."""
    depth, row, levels = job.held, stack.row, stack.levels
    for visit in range(len(job.visits)):
        position, shared = job.visits[visit], job.shared[visit]
        constant, own = lists.constants[position], job.own[position]
        following = job.visits[lesser(visit + 1, len(job.visits) - 1)]
        for ahead in range(shared, lists.counts[following]):
            span = lists.spans[following, ahead]
            prefetch(job.cells, span["words"])
            prefetch(job.cells, span["weights"])

        while depth < lists.counts[position]:
            span, under, level = lists.spans[position, depth], levels[depth], levels[depth + 1]
            _push(job.cells, span, stack, under, level)
            if statistics is not None:
                _reweigh(stack.before, stack.after, under, level, job.fraction_bits)
            if (depth < shared) & (span["length"] >= NARROWED_FROM):
                _narrow(row, stack.pool, level, sorter, job.keep)
            depth += 1

        level = levels[depth]
        count = _collect(row, stack.pool, level.first, level.last, level.floor, sorter.found)
        if count < job.wanted:  # negative weights have sunk too much of the pool
            stop = _list_contenders(stack.pool, stack.words, level, job.wanted, len(row))
            count = _collect(row, stack.pool, level.last, stop, count * 0 + TAKEN, sorter.found)
        count, _, crowd = _shortlist(sorter, count, job.wanted)
        _sort(sorter.best, count, crowd)

        shown = rank = 0
        for i in range(count):
            word, score = np.int32(~sorter.best[i]), sorter.best[i] >> 32
            if (shown < job.ids.shape[1]) & (word != job.hidden[0]) & (word != job.hidden[1]):
                job.ids[position, shown], job.scores[position, shown] = word, (constant + score) * job.unit
                shown += 1
                rank = shown if word == own else rank
        if statistics is not None:
            total, entropy = _summarise(row, level, sorter.best[0] >> 32, job.fraction_bits)
            statistics.total[position], statistics.entropy[position] = (constant + total) * job.unit, entropy
            is_candidate = own < len(row)
            statistics.own_score[position] = (constant + row[own]) * job.unit if is_candidate else -np.inf
            if statistics.ranks_wanted & is_candidate & (rank == 0):
                rank = _rank(own, statistics.unigrams, job.hidden, stack, level.journal)
            statistics.own_rank[position] = rank

        depth = lesser(depth, shared)
        _undo(row, stack.words, stack.before, levels[depth].journal, level.journal)


@inlined
def _push(cells: Cells, span: Record, stack: Stack, under: Record, level: Record) -> None:
    """Add a list into the row, as a new level."""
    words, weights, row = np.uint64(span["words"]), np.uint64(span["weights"]), stack.row
    last, floor, length = under.last, np.int32(under.floor), np.uint64(span["length"])
    for i in range(length):
        word = lesser(np.uint32(cells[words + i]), np.uint32(len(row) - 1))  # whatever a forged index holds
        old, entry = row[word], under.journal + i
        new = np.int32(old + cells[weights + i])
        stack.words[entry], stack.before[entry], stack.after[entry], row[word] = word, old, new, new
        stack.pool[last] = word  # kept only if `last` moves on: a branch here would be a coin toss
        last += np.uint64((old < floor) & (new >= floor))
    level.first, level.last, level.floor, level.journal = under.first, last, floor, under.journal + length


@inlined
def _reweigh(before: Cells, after: Cells, under: Record, level: Record, bits: int) -> None:
    lost, lost_moment = _weigh(before, under.journal, level.journal, bits * 0, bits)
    gained, gained_moment = _weigh(after, under.journal, level.journal, bits * 0, bits)
    level.mass, level.moment = under.mass - lost + gained, under.moment - lost_moment + gained_moment
    level.peak = greater(under.peak, level.mass)


@inlined
def _undo(row: Cells, words: Words, before: Cells, start: np.uint64, stop: np.uint64) -> None:
    """The journal's entries, last first."""
    while stop > start:
        stop -= ONE
        row[words[stop]] = before[stop]


@inlined
def _narrow(row: Cells, pool: Words, level: Record, sorter: Sorter, keep: int) -> None:
    """Raise a level's floor until about `keep` words are left in its pool."""
    count = _collect(row, pool, level.first, level.last, level.floor, sorter.found)
    if count > keep:
        count, level.floor, _ = _shortlist(sorter, count, keep)
        level.first = level.last
        for i in range(count):
            pool[level.last] = ~sorter.best[i]
            level.last += ONE


@step
def _collect(row: Cells, pool: Words, first: np.uint64, last: np.uint64, floor: int, found: Integers) -> Any:
    """The keys of those words of the pool that reach the floor, each once. Returns how many."""
    count = np.uint64(0)
    for place in range(first, last):
        word = pool[place]
        score = row[word]
        reaches = (score >= floor) & (score != TAKEN)
        found[count] = (np.int64(score) << 32) | np.int64(np.uint32(~word))
        row[word] = TAKEN if reaches else score
        count += np.uint64(reaches)
    for place in range(count):
        key = found[place]
        row[np.uint32(~key)] = key >> 32
    return np.int64(count)


@inlined
def _list_contenders(pool: Words, touched: Words, level: Record, wanted: int, candidates: int) -> Any:
    """Past the level's pool: each touched word, and enough of the first to include the best untouched."""
    stop = level.last
    for i in range(level.journal + np.uint64(lesser(wanted + np.int64(level.journal), candidates))):
        pool[stop] = touched[i] if i < level.journal else i - level.journal
        stop += ONE
    return stop


@step
def _shortlist(sorter: Sorter, count: int, wanted: int) -> tuple[int, int, int]:
    """Move at least `wanted` of the best keys into `sorter.best`, sorted by bins of score.

    Returns how many, the score that they and no others reach, and the size of their fullest bin.
    """
    found, bins = sorter.found, sorter.bins
    top = bottom = found[0]
    for i in range(np.uint64(count)):
        top, bottom = greater(top, found[i]), lesser(bottom, found[i])
    top, bottom, shift = top >> 32, bottom >> 32, 0
    while (top - bottom) >> shift >= greater(BINS, lesser(count, 4 * wanted)):
        shift += 1
    for i in range(np.uint64(((top - bottom) >> shift) + 1)):
        bins[i] = 0
    for i in range(np.uint64(count)):
        bins[np.uint64((top - (found[i] >> 32)) >> shift)] += 1
    kept = crowd = used = 0
    while kept < lesser(wanted, count):
        size = bins[np.uint64(used)]
        bins[np.uint64(used)], kept, crowd, used = kept, kept + size, greater(crowd, size), used + 1
    floor, passed = greater(top - (used << shift) + 1, bottom), np.uint64(0)
    for i in range(np.uint64(count)):
        found[passed] = key = found[i]
        passed += np.uint64(key >> 32 >= floor)
    for i in range(passed):
        key = found[i]
        place = np.uint64((top - (key >> 32)) >> shift)
        sorter.best[np.uint32(bins[place])] = key
        bins[place] += 1
    return kept, floor, crowd


@inlined
def _sort(keys: Integers, count: int, crowd: int) -> None:
    """Shell sort, greatest first, of keys that are each fewer than `crowd` places from home."""
    gap = 1
    while gap * 12 < crowd:
        gap = 3 * gap + 1
    while gap > 0:
        for i in range(gap, count):
            key, place = keys[np.uint64(i)], i
            while place >= gap and keys[np.uint64(place - gap)] < key:
                keys[np.uint64(place)], place = keys[np.uint64(place - gap)], place - gap
            keys[np.uint64(place)] = key
        gap //= 3


@summing_step
def _weigh(scores: Cells, start: np.uint64, stop: np.uint64, octaves: int, bits: int) -> tuple[float, float]:
    """The sums of m and of score * m, where m is 2 ** (score - octaves). `exp` would not run on vectors."""
    mass = moment = 0.0
    step_size = np.float32(1 / (1 << bits))
    for i in range(start, stop):
        score = scores[i]
        x = np.float32(np.int32(score & np.int32((1 << bits) - 1))) * step_size
        whole = np.int32(np.int32(score >> (bits & 31)) - np.int32(octaves))
        whole = lesser(greater(whole, np.int32(-MOST_OCTAVES)), np.int32(MOST_OCTAVES))
        power = np.float64(_two_to_the(x)) * np.int64((np.int64(whole) + 1023) << 52).view(np.float64)
        mass += power
        moment += power * score
    return mass, moment


def weigh_row(scores: Cells, octaves: int, fraction_bits: int) -> tuple[float, float]:
    """`_weigh` in numpy. Each term is the same to the bit."""
    x = (scores & ((1 << fraction_bits) - 1)).astype(np.float32) * np.float32(1 / (1 << fraction_bits))
    whole = ((scores >> fraction_bits) - octaves).clip(-MOST_OCTAVES, MOST_OCTAVES)
    powers = _two_to_the(x) * ((whole.astype(np.int64) + 1023) << 52).view(np.float64)
    return float(powers.sum()), float((powers * scores).sum())


@step
def _two_to_the(x: np.float32) -> np.float32:
    """Apart from `_weigh` so that it is never reordered: a mass added must equal the same mass removed."""
    return C0 + x * (C1 + x * (C2 + x * (C3 + x * (C4 + x * C5))))


@inlined
def total_and_entropy(mass: float, moment: float, octaves: int, top: int, bits: int) -> tuple[float, float]:
    """The total is in the weights' units. Both are rounded, so that the order of the sums leaves no trace."""
    log2_mass, steps = np.log2(mass) + octaves, 1 << bits
    entropy = np.rint((log2_mass - moment / mass / steps) * GRAIN) / GRAIN
    return greater(np.rint(log2_mass * GRAIN) / GRAIN * steps, top), greater(entropy, 0.0)


@inlined
def _summarise(row: Cells, level: Record, top: int, bits: int) -> Any:
    mass, moment, octaves = level.mass, level.moment, top * 0
    if not (level.peak > 2.0**-800) & (level.peak < 2.0**800) & (mass > 1e-7 * level.peak):
        octaves = top >> bits  # too little is left to trust
        mass, moment = _weigh(row, np.uint64(0), np.uint64(len(row)), octaves, bits)
    return total_and_entropy(mass, moment, octaves, top, bits)


@inlined
def _rank(own: int, unigrams: Cells, hidden: tuple[int, ...], stack: Stack, journal: np.uint64) -> Any:
    """Count the words ahead of it among the unigrams, and then the journal's changes to that count."""
    score, ahead, behind = stack.row[own], 0, len(unigrams)
    while ahead < behind:
        middle = (ahead + behind) >> 1
        if unigrams[middle] + (middle < own) > score:
            ahead = middle + 1
        else:
            behind = middle
    change = np.int32(0)
    for i in range(journal):
        bar = np.int32(score - (stack.words[i] < np.uint32(own)))  # the lower id wins a tie
        change = np.int32(change + np.int32(stack.after[i] > bar) - np.int32(stack.before[i] > bar))
    for word in hidden:
        ahead -= word >= 0 and stack.row[word] + (word < own) > score
    return ahead + change + 1
