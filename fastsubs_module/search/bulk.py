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
from fastsubs_module.search.base import Best
from fastsubs_module.search.lookup import LENGTH, WEIGHTS, WORDS, Integers, Lists
from fastsubs_module.search.stack import BINS, Job, Sorter, Stack
from fastsubs_module.system.kernels import kernel, prefetch, step, summing_step

TAKEN = -(2**31)  # below every score
NARROWED_FROM = 64  # a shared list this long is worth raising the floor for
MOST_OCTAVES = 900  # a mass stays within a float's range
GRAIN = 2.0**24  # to a bit, in a total and an entropy
# Fitted to 2 ** x on [0, 1], with a relative error under 1e-7.
C0, C1, C2, C3, C4, C5 = map(
    np.float32, [0.99999994, 0.69315308, 0.24015361, 0.05582631, 0.00898934, 0.00187758]
)


@kernel
def search(job: Job, lists: Lists, stack: Stack, sorter: Sorter, best: Best) -> None:
    depth = job.held
    for visit in range(len(job.visits)):
        position, shared = job.visits[visit], job.shared[visit]
        spans, constant = lists.spans[position], lists.constants[position]
        following = job.visits[min(visit + 1, len(job.visits) - 1)]
        for ahead in range(shared, lists.counts[following]):
            prefetch(job.cells, lists.spans[following, ahead, WORDS])
            prefetch(job.cells, lists.spans[following, ahead, WEIGHTS])

        while depth < lists.counts[position]:
            _push(job, spans[depth], stack, depth)
            depth += 1
            if depth <= shared and spans[depth - 1, LENGTH] >= NARROWED_FROM:
                _narrow(stack, depth, sorter, job.keep)

        level = stack.levels[depth]
        count = _collect(stack.row, stack.pool[level.first : level.last], level.floor, sorter.found)
        if count < job.wanted:  # negative weights have sunk too much of the pool
            count = _collect_all(job, spans[:depth], stack, sorter.found)
        count, _, crowd = _shortlist(sorter, count, job.wanted)
        _sort(sorter.best[:count], crowd)
        _report(job, sorter.best[:count], constant, best, position)
        if job.totals:
            _report_statistics(job, stack, depth, sorter.best[0] >> 32, constant, best, position)
        if job.original:
            _report_own_word(job, spans[:depth], stack, constant, best, position)

        while depth > shared:
            depth -= 1
            _pop(job, spans[depth], stack, depth)


@step
def _bounded(word: int, row: Cells) -> np.uint32:
    """A word id that is safe to use, whatever a forged index holds."""
    return min(np.uint32(word), np.uint32(len(row) - 1))


@step
def _push(job: Job, span: Integers, stack: Stack, depth: int) -> None:
    under, level, row, length = stack.levels[depth], stack.levels[depth + 1], stack.row, span[LENGTH]
    words, weights = job.cells[span[WORDS] :], job.cells[span[WEIGHTS] :]
    before, after = stack.before[under.journal :][:length], stack.after[under.journal :][:length]
    last, floor = np.uint64(under.last), np.int32(under.floor)
    for i in range(length):
        word = _bounded(words[i], row)
        old = row[word]
        new = np.int32(old + weights[i])
        before[i], after[i], row[word] = old, new, new
        stack.pool[last] = word  # kept only if `last` moves on: a branch here would be a coin toss
        last += np.uint64((old < floor) & (new >= floor))
    level.first, level.last, level.floor, level.journal = under.first, last, floor, under.journal + length
    if job.totals:
        lost, lost_moment = _weigh(before, length * 0, job.fraction_bits)
        gained, gained_moment = _weigh(after, length * 0, job.fraction_bits)
        level.mass, level.moment = under.mass - lost + gained, under.moment - lost_moment + gained_moment
        level.peak = max(under.peak, level.mass)


@step
def _pop(job: Job, span: Integers, stack: Stack, depth: int) -> None:
    words, before = job.cells[span[WORDS] :], stack.before[stack.levels[depth].journal :]
    for i in range(span[LENGTH]):
        stack.row[_bounded(words[i], stack.row)] = before[i]


@step
def _narrow(stack: Stack, depth: int, sorter: Sorter, keep: int) -> None:
    """Raise a level's floor until about `keep` words are left in its pool."""
    level = stack.levels[depth]
    count = _collect(stack.row, stack.pool[level.first : level.last], level.floor, sorter.found)
    if count > keep:
        count, level.floor, _ = _shortlist(sorter, count, keep)
        for i in range(count):
            stack.pool[level.last + i] = ~sorter.best[i]
        level.first, level.last = level.last, level.last + count


@step
def _collect(row: Cells, words: NDArray[np.uint32], floor: int, found: Integers) -> int:
    """The keys of those words that reach the floor, each once."""
    count = np.uint64(0)
    for word in words:
        score = row[word]
        reaches = (score >= floor) & (score != TAKEN)
        found[count] = (np.int64(score) << 32) | np.int64(np.uint32(~word))
        row[word] = TAKEN if reaches else score
        count += np.uint64(reaches)
    for key in found[:count]:
        row[np.uint32(~key)] = key >> 32
    return int(np.int64(count))


@step
def _collect_all(job: Job, spans: Integers, stack: Stack, found: Integers) -> int:
    """The keys of every touched word, and of enough of the first words to include the best untouched."""
    level = stack.levels[len(spans)]
    spare, count = stack.pool[level.last :], min(job.wanted + level.journal, len(stack.row))
    for word in range(count):
        spare[word] = word
    for span in spans:
        for word in job.cells[span[WORDS] : span[WORDS] + span[LENGTH]]:
            spare[count] = _bounded(word, stack.row)
            count += 1
    return _collect(stack.row, spare[:count], count * 0 + TAKEN, found)


@step
def _shortlist(sorter: Sorter, count: int, wanted: int) -> tuple[int, int, int]:
    """Move at least `wanted` of the best keys into `sorter.best`, sorted by bins of score.

    Returns how many, the score that they and no others reach, and the size of their fullest bin.
    """
    found = sorter.found[:count]
    top = bottom = sorter.found[0]
    for i in range(count):
        top, bottom = max(top, found[i]), min(bottom, found[i])
    top, bottom, shift = top >> 32, bottom >> 32, 0
    while (top - bottom) >> shift >= max(BINS, min(count, 4 * wanted)):
        shift += 1
    bins = sorter.bins[: ((top - bottom) >> shift) + 1]
    for i in range(len(bins)):
        bins[i] = 0
    for key in found:
        bins[np.uint64((top - (key >> 32)) >> shift)] += 1
    kept = crowd = used = 0
    while kept < wanted and used < len(bins):
        size = bins[np.uint64(used)]
        bins[np.uint64(used)], kept, crowd, used = kept, kept + size, max(crowd, size), used + 1
    floor, passed = max(top - (used << shift) + 1, bottom), np.uint64(0)
    for key in found:
        found[passed] = key
        passed += np.uint64(key >> 32 >= floor)
    for key in found[:kept]:
        place = np.uint64((top - (key >> 32)) >> shift)
        sorter.best[np.uint32(bins[place])] = key
        bins[place] += 1
    return kept, floor, crowd


@step
def _sort(keys: Integers, crowd: int) -> None:
    """Shell sort, greatest first, of keys that are each fewer than `crowd` places from home."""
    gap = 1
    while gap * 12 < crowd:
        gap = gap * 9 // 4 + 2
    while gap:
        for i in range(gap, len(keys)):
            key, place = keys[np.uint64(i)], i
            while place >= gap and keys[np.uint64(place - gap)] < key:
                keys[np.uint64(place)] = keys[np.uint64(place - gap)]
                place -= gap
            keys[np.uint64(place)] = key
        gap = 0 if gap == 1 else max(gap * 4 // 9, 1)


@step
def _report(job: Job, keys: Integers, constant: int, best: Best, position: int) -> None:
    ids, scores, shown = best.ids[position], best.scores[position], np.uint64(0)
    for key in keys:
        word = np.int32(~key)
        if shown < np.uint64(len(ids)) and word != job.hidden[0] and word != job.hidden[1]:
            ids[shown], scores[shown] = word, (constant + (key >> 32)) * job.unit
            shown += np.uint64(1)
            if word == job.own[position]:
                best.own_rank[position] = shown


@summing_step
def _weigh(scores: Cells, octaves: int, fraction_bits: int) -> tuple[float, float]:
    """The sums of m and of score * m, where m is 2 ** (score - octaves). `exp` would not run on vectors."""
    mass = moment = 0.0
    bits, step_size = fraction_bits & 31, np.float32(1 / (1 << fraction_bits))
    for i in range(len(scores)):
        x = np.float32(np.int32(scores[i] & np.int32((1 << bits) - 1))) * step_size
        whole = np.int32(np.int32(scores[i] >> bits) - np.int32(octaves))
        whole = min(max(whole, np.int32(-MOST_OCTAVES)), np.int32(MOST_OCTAVES))
        power = np.float64(_two_to_the(x)) * np.int64((np.int64(whole) + 1023) << 52).view(np.float64)
        mass += power
        moment += power * scores[i]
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


@step
def total_and_entropy(mass: float, moment: float, octaves: int, top: int, bits: int) -> tuple[float, float]:
    """The total is in the weights' units. Both are rounded, so that the order of the sums leaves no trace."""
    log2_mass, steps = np.log2(mass) + octaves, 1 << bits
    entropy = np.rint((log2_mass - moment / mass / steps) * GRAIN) / GRAIN
    return max(np.rint(log2_mass * GRAIN) / GRAIN * steps, top), max(entropy, 0.0)


@step
def _report_statistics(
    job: Job, stack: Stack, depth: int, top: int, constant: int, best: Best, position: int
) -> None:
    level, octaves = stack.levels[depth], top * 0
    mass, moment = level.mass, level.moment
    if not (2.0**-800 < level.peak < 2.0**800 and mass > 1e-7 * level.peak):  # too little is left to trust
        octaves = top >> job.fraction_bits
        mass, moment = _weigh(stack.row, octaves, job.fraction_bits)
    total, best.entropy[position] = total_and_entropy(mass, moment, octaves, top, job.fraction_bits)
    best.total[position] = (constant + total) * job.unit


@step
def _report_own_word(
    job: Job, spans: Integers, stack: Stack, constant: int, best: Best, position: int
) -> None:
    own = job.own[position]
    if own >= len(stack.row):
        best.own_score[position] = -np.inf
        return
    score = stack.row[own]
    best.own_score[position] = (constant + score) * job.unit
    if best.own_rank[position]:
        return
    # Count the words ahead of it among the unigrams, and then each list's changes to that count.
    ahead, behind = 0, len(stack.row)
    while ahead < behind:
        middle = (ahead + behind) >> 1
        if job.unigrams[middle] + (middle < own) > score:
            ahead = middle + 1
        else:
            behind = middle
    for depth in range(len(spans)):
        start, stop = stack.levels[depth].journal, stack.levels[depth + 1].journal
        words, split, end = spans[depth, WORDS] - start, start, stop
        while split < end:  # the words before the split have lower ids, and win a tie
            middle = (split + end) >> 1
            split, end = (middle + 1, end) if job.cells[words + middle] < own else (split, middle)
        ahead += _risen_past(stack.before[start:split], stack.after[start:split], np.int32(score - 1))
        ahead += _risen_past(stack.before[split:stop], stack.after[split:stop], score)
    for word in job.hidden:
        ahead -= word >= 0 and stack.row[word] + (word < own) > score
    best.own_rank[position] = ahead + 1


@step
def _risen_past(before: Cells, after: Cells, bar: np.int32) -> Any:
    change = np.int32(0)
    for i in range(len(before)):
        change = np.int32(change + np.int32(after[i] > bar) - np.int32(before[i] > bar))
    return change
