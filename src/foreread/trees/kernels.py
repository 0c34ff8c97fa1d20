"""The compiled loops behind tree edit distance.

Nodes have fixed places in the taxonomy, so the distance is the L1 distance between two rows of weights.
As no weight is negative, L1(a, b) = Σa + Σb − 2·Σ min(a, b), and only shared concepts need work.

A sparse matrix is passed as the tuple (ends, columns, values).
"""

from collections.abc import Callable
from typing import Any, TypeVar

import numba
import numpy as np

from foreread.arrays import NOTHING, Floats, Ints, Mask

Rows = tuple[Ints, Ints, Any]
F = TypeVar("F", bound=Callable[..., Any])

_DECIMALS = 10  # distances that differ by rounding error alone are ties


def compiled(function: F, *, inline: bool = False) -> F:
    try:
        return numba.njit(function, cache=True, nogil=True, forceinline=inline)  # type: ignore[no-any-return]
    except (RuntimeError, UnicodeError):  # Numba has no folder that it can write in, or cannot name one
        return numba.njit(function, nogil=True, forceinline=inline)  # type: ignore[no-any-return]


def inlined(function: F) -> F:
    """For the parts of a kernel, which are too small to pay for a call."""
    return compiled(function, inline=True)


@inlined
def entries(matrix: Rows, row: int) -> range:
    """Unsigned, which spares every lookup a test for a negative index."""
    return range(np.uint64(matrix[0][row]), np.uint64(matrix[0][row + 1]))


@inlined
def spread(trees: Rows, tree: int, weights: Floats) -> float:
    """Write a tree into a dense row, and return its total."""
    _, concepts, values = trees
    weights[:] = 0
    total = 0.0
    for entry in entries(trees, tree):
        weights[concepts[entry]] = values[entry]
        total += values[entry]
    return total


@inlined
def distance(weights: Floats, total: float, trees: Rows, tree: int) -> float:
    _, concepts, values = trees
    for entry in entries(trees, tree):
        total += values[entry] - 2 * min(values[entry], weights[concepts[entry]])
    return float(abs(np.rint(total * 10.0**_DECIMALS)) / 10.0**_DECIMALS)


@inlined
def offer(items: Ints, costs: Floats, item: int, cost: float) -> None:
    """Insert an item into a short list that is ordered by cost and then by item, if it belongs there."""
    place = len(items)
    while place > 0 and (cost < costs[place - 1] or (cost == costs[place - 1] and item < items[place - 1])):
        place -= 1
        if place + 1 < len(items):
            items[place + 1], costs[place + 1] = items[place], costs[place]
    if place < len(items):
        items[place], costs[place] = item, cost


@compiled
def nearest_to_mean(groups: Ints, trees: Rows, concept_count: int, top: int) -> Ints:
    """The `top` members of each group that are closest to the mean of the group's trees."""
    _, concepts, values = trees
    closest, distances = np.full((len(groups), top), NOTHING), np.full((len(groups), top), np.inf)
    mean = np.empty(concept_count)
    for group in range(len(groups)):
        members = groups[group][groups[group] != NOTHING]
        mean[:] = 0
        for member in members:
            for entry in entries(trees, member):
                mean[concepts[entry]] += values[entry] / len(members)
        total = mean.sum()
        for member in members:
            offer(closest[group], distances[group], member, distance(mean, total, trees, member))
    return closest


@compiled
def most_held(
    groups: Ints,
    held: Rows,
    own: Rows,
    allowed: Mask,
    targets: Rows,
    trees: Rows,
    concept_count: int,
    top: int,
) -> tuple[Ints, Ints, Floats]:
    """Each group's papers by how many members hold them, then by their tree's distance to the target's."""
    shape = (len(groups), top)
    best, counts, distances = np.full(shape, NOTHING), np.zeros(shape, np.int64), np.zeros(shape)
    holders = np.zeros(len(allowed), np.int32)
    seen = np.empty(len(allowed), np.int64)
    weights = np.empty(concept_count)
    for group in range(len(groups)):
        found = 0
        for member in groups[group][groups[group] != NOTHING]:
            for paper in held[1][held[0][member] : held[0][member + 1]]:
                if allowed[paper]:
                    if holders[paper] == 0:
                        seen[found] = paper
                        found += 1
                    holders[paper] += 1
        holders[own[1][own[0][group] : own[0][group + 1]]] = 0

        total, filled = spread(targets, group, weights), 0
        for count in range(holders[seen[:found]].max() if found else 0, 0, -1):
            places, costs = best[group, filled:], distances[group, filled:]
            costs[:] = np.inf
            for paper in seen[:found]:
                if holders[paper] == count:
                    offer(places, costs, paper, distance(weights, total, trees, paper))
            added = (places != NOTHING).sum()
            counts[group, filled : filled + added] = count
            filled += added
            if filled == top:
                break
        holders[seen[:found]] = 0
    return best, counts, distances


def rows(matrix: Any) -> Rows:
    """A SciPy matrix in the one layout that the kernels are compiled for."""
    parts = (matrix.indptr, np.int64), (matrix.indices, np.int32), (matrix.data, matrix.dtype)
    ends, columns, values = (np.require(part, kind, ["C", "W"]) for part, kind in parts)
    return ends, columns.view(np.uint32), values
