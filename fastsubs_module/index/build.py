"""N-gram tables into an index file."""

import math
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from fastsubs_module.index.file import HASH_MULTIPLIER, RANKED_FROM, Cells, shapes_of, unit_of, write_index
from fastsubs_module.index.hashing import make_tables
from fastsubs_module.index.weights import Ids, backed_off, standardise
from fastsubs_module.ngrams.sorting import lexical_order, run_starts
from fastsubs_module.ngrams.tables import Ngrams, NgramTables
from fastsubs_module.system.atomic import atomic_write
from fastsubs_module.system.progress import progress

Shape = tuple[NDArray[np.uint32], Cells]  # a directory of buckets, and the records that it points into


def build_index(tables: NgramTables, path: Path) -> None:
    """Write the index of a model, atomically."""
    work = sum((order + 1) * len(ngrams.logp) for order, ngrams in enumerate(tables.orders, 1))
    with progress("Building the index", work) as report:
        done = 0

        def advance(rows: int) -> None:
            nonlocal done
            report(done := done + rows)

        vocabulary, orders, notes = standardise(tables)
        del tables  # frees them, if the caller kept none
        gains, prefixes = [], []
        for ngrams in orders:
            unlisted, prefix = backed_off(orders, ngrams.ids)
            gains.append(ngrams.logp - unlisted)
            prefixes.append(prefix)
            advance(len(ngrams.logp))
        bits = _fraction_bits(orders, gains)
        counts = [vocabulary.listed, *(len(ngrams.logp) for ngrams in orders[1:])]
        with atomic_write(path) as file:
            shapes = _shapes(orders, gains, unit_of(bits), vocabulary.end, advance)
            hashed = make_tables(orders, prefixes) if all((rows >= 0).all() for rows in prefixes) else ()
            write_index(file, vocabulary, counts, notes, bits, shapes, hashed)


def _fraction_bits(orders: list[Ngrams], gains: list[NDArray[np.float64]]) -> int:
    """The finest scale at which no sum of one weight from each list can overflow 32 bits."""
    largest = sum(
        order * np.abs(gain).max(initial=0) + (order + 1) * float(np.abs(ngrams.backoff).max(initial=0))
        for order, (ngrams, gain) in enumerate(zip(orders, gains, strict=True), 1)
    )
    return min(24, math.floor(31 - math.log2((largest + 1) * math.log2(10))))


def _shapes(
    orders: list[Ngrams],
    gains: list[NDArray[np.float64]],
    unit: float,
    end: int,
    advance: Callable[[int], None],
) -> Iterator[Shape]:
    for order, hole, columns in shapes_of(len(orders)):
        ngrams, gain = orders[order - 1], gains[order - 1]
        # Nothing follows a given </s>, so its back-off never applies. One in the hole may be followed.
        closed = (ngrams.ids[:, -1] == end) & (hole < order - 1)
        values = [np.rint((gain + np.where(closed, 0, ngrams.backoff)) / unit).astype(np.int32)]
        if columns == 3:  # the endings: what to add when the hole is the sentence's end
            values.append(np.rint(gain / unit).astype(np.int32) - values[0])
        yield _file_by_pattern(ngrams.ids, hole, values)
        advance(len(gain))


def _file_by_pattern(ids: Ids, hole: int, values: list[Cells]) -> Shape:
    """A record is: its length n, its pattern, n words, n of each value, and if long, n places by weight."""
    given = [column for column in range(ids.shape[1]) if column != hole]
    buckets = len(ids) // 2 + 1 if given else 1
    bucket = _buckets(ids, given, buckets)
    order = lexical_order([bucket, *(ids[:, column] for column in [*given, hole])])
    ids = ids.take(order, axis=0)
    first = np.flatnonzero(run_starts(ids[:, given]))
    lengths = np.diff(first, append=len(ids))
    sizes = ids.shape[1] + lengths * (1 + len(values) + (lengths >= RANKED_FROM))
    starts = np.cumsum(sizes) - sizes

    records = np.empty(sizes.sum(), np.int32)
    records[starts] = lengths
    for place, column in enumerate(given, 1):
        records[starts + place] = ids[first, column]
    length = np.repeat(lengths, lengths)
    within = np.arange(len(ids)) - np.repeat(first, lengths)
    cell = np.repeat(starts + ids.shape[1], lengths) + within
    records[cell] = ids[:, hole]
    for value in values:
        cell += length
        records[cell] = value[order]

    long = np.flatnonzero(length >= RANKED_FROM)
    falling = np.iinfo(np.int32).max - values[0][order[long]].astype(np.int64)
    records[cell[long] + length[long]] = within[long][lexical_order([long - within[long], falling])]

    directory = np.zeros(buckets + 1, np.uint32)
    directory[1:] = np.cumsum(np.bincount(bucket[order[first]], sizes, buckets))
    return directory, records


def _buckets(ids: Ids, given: list[int], buckets: int) -> NDArray[np.int32]:
    mixed = np.zeros(len(ids), np.uint64)
    for column in given:
        mixed ^= mixed >> np.uint64(32)
        mixed += ids[:, column].astype(np.uint64)
        mixed *= HASH_MULTIPLIER
    return ((mixed >> np.uint64(32)) * np.uint64(buckets) >> np.uint64(32)).astype(np.int32)
