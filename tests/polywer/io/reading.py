"""Read a table as the scorer does."""

from polywer_metric.io.columns import find_columns


def cells(table, columns=None, size=10_000):
    whole = {column: [] for column in columns or table.columns}
    for batch in table.batches(list(whole), size):
        for column in whole:
            whole[column] += batch.cells[column]
    return whole


def pairs(table, **named):
    found = find_columns(table.columns, **named)
    return list(zip(*cells(table, [found.reference, found.prediction]).values(), strict=True))


def lines(table):
    return [line for batch in table.batches(table.columns[:1], 2) for line in batch.lines]
