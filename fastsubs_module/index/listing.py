"""An index back into n-gram tables, to within the rounding of its weights."""

import numpy as np
from numpy.typing import NDArray

from fastsubs_module.errors import ModelError
from fastsubs_module.index.file import RANKED_FROM, Cells, Index
from fastsubs_module.index.weights import backed_off
from fastsubs_module.ngrams.sorting import lexical_order
from fastsubs_module.ngrams.tables import Ngrams, NgramTables
from fastsubs_module.system.kernels import kernel


def list_ngrams(index: Index) -> NgramTables:
    words = index.vocabulary.words
    orders: list[Ngrams] = []
    for shape in index.forward_shapes:
        order, records = int(shape["order"]), index.cells[shape["records"] : shape["stop"]]
        count = index.counts[order - 1] if order > 1 else len(words)
        rows = np.zeros((min(count, len(records)), order + 2), np.int32)
        whole = _unpack(records, int(shape["columns"]), rows) == count
        if not whole or (rows[:, :order].astype(np.uint32) >= len(words)).any():
            raise ModelError(f"{index.path} is a damaged index; rebuild it with `fastsubs-lm index`")
        rows = rows[lexical_order(rows[:, :order].T)]
        ids, backoff = rows[:, :order].copy(), -rows[:, -1] * index.unit
        logp = rows[:, -2] * index.unit - backoff + backed_off(orders, ids)[0]
        # Rounding must not lift a certain word above probability 1: KenLM would refuse the file.
        logp[np.abs(logp) < 2 * order * index.unit] = 0
        orders.append(Ngrams(ids, logp.astype(np.float32), backoff.astype(np.float32)))
    listed = index.vocabulary.listed
    return NgramTables(words[:listed], [orders[0].rows(slice(listed)), *orders[1:]], index.notes)


@kernel
def _unpack(records: Cells, columns: int, rows: NDArray[np.int32]) -> int:
    """Fill rows of ids, weight and ending from records whose hole is last. Returns how many, or -1."""
    order = rows.shape[1] - 2
    at = row = 0
    while at < len(records):
        length = records[at]
        stop = at + order + length * (columns + (length >= RANKED_FROM))
        if length <= 0 or stop > len(records) or row + length > len(rows):
            return -1
        for entry in range(length):
            for place in range(order - 1):
                rows[row + entry, place] = records[at + 1 + place]
            for column in range(columns):
                rows[row + entry, order - 1 + column] = records[at + order + column * length + entry]
        at, row = stop, row + length
    return row
