"""The assignment problem, by the Hungarian method. Importing scipy would take longer than solving it."""

from __future__ import annotations

import numpy as np


def cheapest_assignment(costs: np.ndarray) -> np.ndarray:
    """For each row of a square table its own column, so that the sum of their costs is least."""
    size = len(costs)
    row_potential, column_potential = np.zeros(size), np.zeros(size + 1)
    row_of = np.full(size + 1, -1)  # the last column is where each new row waits
    for row in range(size):
        row_of[size], column = row, size
        slack, came_from = np.full(size, np.inf), np.full(size, size)
        reached = np.zeros(size + 1, np.bool_)
        while row_of[column] >= 0:  # the shortest path, by reduced costs, to a column that is free
            reached[column] = True
            reduced = costs[row_of[column]] - row_potential[row_of[column]] - column_potential[:size]
            nearer = ~reached[:size] & (reduced < slack)
            slack[nearer], came_from[nearer] = reduced[nearer], column
            distance = np.where(reached[:size], np.inf, slack)
            nearest = np.flatnonzero(distance == distance.min())
            column = nearest[row_of[nearest].argmin()]  # a free one ends the search
            row_potential[row_of[reached]] += distance[column]
            column_potential[reached] -= distance[column]
            slack -= distance[column]
        while column != size:
            row_of[column], column = row_of[came_from[column]], came_from[column]
    return np.argsort(row_of[:size])
