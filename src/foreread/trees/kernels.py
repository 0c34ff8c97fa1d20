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

BARRED = 2**30  # a rough total that puts a tree out of reach
_DECIMALS = 10  # distances that differ by rounding error alone are ties
_GROUPS = 256  # of trees, for every 32 that are wanted; only groups with a close one are looked into


def _compiled(function: F) -> F:
    try:
        return numba.njit(cache=True, nogil=True)(function)  # type: ignore[return-value]
    except (RuntimeError, UnicodeError):  # Numba has no folder that it can write in, or cannot name one
        return numba.njit(nogil=True)(function)  # type: ignore[return-value]


@_compiled
def _spread(trees: Rows, tree: int, weights: Floats) -> float:
    """Write a tree into a dense row, and return its total."""
    ends, concepts, values = trees
    weights[:] = 0
    total = 0.0
    for entry in range(ends[tree], ends[tree + 1]):
        weights[concepts[entry]] = values[entry]
        total += values[entry]
    return total


@_compiled
def _distance(weights: Floats, total: float, trees: Rows, tree: int) -> float:
    ends, concepts, values = trees
    for entry in range(ends[tree], ends[tree + 1]):
        total += values[entry] - 2 * min(values[entry], weights[np.uint32(concepts[entry])])
    return float(abs(np.rint(total * 10.0**_DECIMALS)) / 10.0**_DECIMALS)


@_compiled
def _offer(items: Ints, costs: Floats, item: int, cost: float) -> None:
    """Insert an item into a short list that is ordered by cost and then by item, if it belongs there."""
    place = len(items)
    while place > 0 and (cost < costs[place - 1] or (cost == costs[place - 1] and item < items[place - 1])):
        place -= 1
        if place + 1 < len(items):
            items[place + 1], costs[place + 1] = items[place], costs[place]
    if place < len(items):
        items[place], costs[place] = item, cost


@_compiled
def _add_overlap(overlap: Ints, weights: Ints, weight: np.uint16) -> None:
    for tree in range(len(overlap)):
        overlap[tree] += min(weights[tree], weight)


@_compiled
def _lower(least: Ints, totals: Ints, overlap: Ints) -> None:
    for tree in range(len(totals)):
        least[tree] = min(least[tree], np.int32(totals[tree] - 2 * np.int32(overlap[tree])))


@_compiled
def _bar(least: Ints, totals: Ints, overlap: Ints, top: int) -> int:
    """A rough distance that `top` trees reach, and few more: the top-th among the best of many groups."""
    least[:] = BARRED // 2
    for start in range(0, len(totals), len(least)):
        _lower(least, totals[start : start + len(least)], overlap[start : start + len(least)])
    low, high = np.int32(-BARRED // 4096), least.max()
    while high - low > 8:
        middle, reached = np.int32((np.int64(low) + high) // 2), np.int32(0)
        for group in range(len(least)):
            reached = np.int32(reached + (least[group] <= middle))
        low, high = (low, middle) if reached >= top else (middle, high)
    return int(high)


@_compiled
def nearest(
    queries: Rows,
    barred: Rows,
    trees: Rows,
    scale: float,
    totals: Ints,
    common_rows: Ints,
    common: Ints,
    rare: Rows,
    top: int,
) -> tuple[Ints, Floats]:
    """Each query's `top` closest trees, exactly: 16-bit weights find the few that need a true distance.

    `common` has a dense row for each concept that many trees hold; `rare` lists the holders of the rest.
    """
    query_ends, query_concepts, query_weights = queries
    rare_ends, rare_trees, rare_weights = rare
    count, size = len(query_ends) - 1, len(totals)
    closest, distances = np.full((count, top), NOTHING), np.full((count, top), np.inf)
    totals = totals.copy()
    overlap = np.empty(size, np.uint16)
    weights = np.empty(len(common_rows))
    least = np.empty(_GROUPS * (top // 32 + 1), np.int32)
    for query in range(count):
        overlap[:] = 0
        for entry in range(query_ends[query], query_ends[query + 1]):
            concept, weight = query_concepts[entry], np.uint16(min(query_weights[entry] * scale, 65535))
            if common_rows[concept] != NOTHING:
                _add_overlap(overlap, common[common_rows[concept]], weight)
            else:
                for holder in range(np.uint64(rare_ends[concept]), np.uint64(rare_ends[concept + 1])):
                    overlap[np.uint32(rare_trees[holder])] += min(rare_weights[holder], weight)

        own = barred[1][barred[0][query] : barred[0][query + 1]]
        own_totals = totals[own]
        totals[own] = BARRED
        # Rounding down loses under one unit for each concept, counted twice, and under one in the total.
        slack = 2 * (query_ends[query + 1] - query_ends[query]) + 2
        bar = _bar(least, totals, overlap, top) + slack
        total = _spread(queries, query, weights)
        for group in np.flatnonzero(least <= bar):
            for tree in range(group, size, len(least)):
                if totals[tree] - 2 * np.int32(overlap[tree]) <= bar:
                    _offer(closest[query], distances[query], tree, _distance(weights, total, trees, tree))
        totals[own] = own_totals
    return closest, distances


@_compiled
def nearest_to_mean(groups: Ints, trees: Rows, concept_count: int, top: int) -> Ints:
    """The `top` members of each group that are closest to the mean of the group's trees."""
    ends, concepts, values = trees
    closest, distances = np.full((len(groups), top), NOTHING), np.full((len(groups), top), np.inf)
    mean = np.empty(concept_count)
    for group in range(len(groups)):
        members = groups[group][groups[group] != NOTHING]
        mean[:] = 0
        for member in members:
            for entry in range(ends[member], ends[member + 1]):
                mean[np.uint32(concepts[entry])] += values[entry] / len(members)
        total = mean.sum()
        for member in members:
            _offer(closest[group], distances[group], member, _distance(mean, total, trees, member))
    return closest


@_compiled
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

        total, filled = _spread(targets, group, weights), 0
        for count in range(holders[seen[:found]].max() if found else 0, 0, -1):
            places, costs = best[group, filled:], distances[group, filled:]
            costs[:] = np.inf
            for paper in seen[:found]:
                if holders[paper] == count:
                    _offer(places, costs, paper, _distance(weights, total, trees, paper))
            added = (places != NOTHING).sum()
            counts[group, filled : filled + added] = count
            filled += added
            if filled == top:
                break
        holders[seen[:found]] = 0
    return best, counts, distances


def rows(matrix: Any) -> Rows:
    """A SciPy matrix in the one layout that the kernels are compiled for."""
    return matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32), np.array(matrix.data)
