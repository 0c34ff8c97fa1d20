"""The compiled search for the closest trees: 16-bit weights find the few that need a true distance.

A tree's closeness to a query is Σ min(tree, query) − Σ tree / 2, which orders trees as their distance does.
Here it is scaled and shifted to run from 1 to 65,535, so that 0 can mark a tree as out of reach.
"""

from typing import NamedTuple

import numpy as np

from foreread.arrays import NOTHING, Floats, Ints
from foreread.trees.kernels import Rows, compiled, distance, entries, inlined, offer, spread

_GREATEST = 2**16 - 2
_COMMON_SHARE = 0.02  # from here on, one vector pass over all trees beats visiting a concept's holders
_LANES = 128  # rows are padded to a multiple, so that no vector loop has a remainder
_TREES_IN_A_GROUP = 16


class Rounded(NamedTuple):
    """All trees' weights by concept, rounded down."""

    scale: float
    starts: Ints  # each tree's closeness to a query that shares nothing with it
    common: Ints  # a dense row for each concept that many trees hold
    common_rows: Ints  # by concept, or NOTHING
    rare: Rows  # the holders of the other concepts


@compiled
def rounded(trees: Rows, concept_count: int) -> Rounded:
    ends, concepts, weights = trees
    size, holders = len(ends) - 1, np.zeros(concept_count, np.int64)
    totals = np.zeros(size)
    for tree in range(size):
        for entry in entries(trees, tree):
            holders[concepts[entry]] += 1
            totals[tree] += weights[entry]
    greatest = totals.max() if totals.any() else 1.0
    scale = _GREATEST / greatest
    starts = np.zeros((size // _LANES + 1) * _LANES, np.uint16)
    starts[:size] = (greatest - totals) * scale / 2 + 1

    is_common = holders > _COMMON_SHARE * size
    common_rows = np.where(is_common, np.cumsum(is_common) - 1, NOTHING)
    common = np.zeros((is_common.sum(), len(starts)), np.uint16)
    rare_ends = np.zeros(concept_count + 1, np.int64)
    rare_ends[1:] = np.cumsum(holders * ~is_common)
    rare_trees, rare_weights = np.empty(rare_ends[-1], np.uint32), np.empty(rare_ends[-1], np.uint16)
    free = rare_ends.copy()
    for tree in range(size):
        for entry in entries(trees, tree):
            concept, weight = concepts[entry], np.uint16(weights[entry] * scale)
            if is_common[concept]:
                common[common_rows[concept], tree] = weight
            else:
                rare_trees[free[concept]], rare_weights[free[concept]] = tree, weight
                free[concept] += 1
    return Rounded(scale, starts, common, common_rows, (rare_ends, rare_trees, rare_weights))


@inlined
def _add_overlap(closeness: Ints, index: Rounded, queries: Rows, query: int, rows: Ints, caps: Ints) -> None:
    """`rows` and `caps` are scratch space for the query's common concepts and its weights on them."""
    (_, concepts, weights), (_, rare_trees, rare_weights), count = queries, index.rare, 0
    for entry in entries(queries, query):
        concept, cap = concepts[entry], np.uint16(min(weights[entry] * index.scale, _GREATEST))
        rows[count], caps[count] = index.common_rows[concept], cap
        count += index.common_rows[concept] != NOTHING
        for holder in entries(index.rare, concept):
            closeness[rare_trees[holder]] += min(rare_weights[holder], cap)
    # Four rows in a pass spare three quarters of the writes. The last pass is filled up with caps of zero.
    rows[count : count + 3], caps[count : count + 3], common = 0, 0, index.common
    for first in range(0, count, 4):
        a, b, c, d = rows[first], rows[first + 1], rows[first + 2], rows[first + 3]
        cap_a, cap_b, cap_c, cap_d = caps[first], caps[first + 1], caps[first + 2], caps[first + 3]
        for tree in range(len(closeness)):
            half = min(common[a, tree], cap_a) + min(common[b, tree], cap_b)
            closeness[tree] += half + min(common[c, tree], cap_c) + min(common[d, tree], cap_d)


@inlined
def _bar(closeness: Ints, peaks: Ints, top: int) -> int:
    """A closeness that `top` trees reach, and few more: the top-th among the `peaks` of many groups."""
    peaks[:] = 0
    for start in range(0, len(closeness), len(peaks)):
        for group in range(np.uint64(min(len(peaks), len(closeness) - start))):
            peaks[group] = max(peaks[group], closeness[np.uint64(start) + group])
    bar = 0
    for bit in range(15, 2, -1):
        trial, reached = np.uint16(bar | 1 << bit), np.uint32(0)
        for group in range(len(peaks)):
            reached = np.uint32(reached + (peaks[group] >= trial))
        bar = int(trial) if reached >= top else bar
    return bar


@inlined
def _reaching(closeness: Ints, peaks: Ints, bar: int, groups: Ints, found: Ints) -> int:
    """Write the trees that reach the bar into `found`, and count them. Counting is cheaper than branching."""
    group_count = count = 0
    for group in range(len(peaks)):
        groups[np.uint64(group_count)] = group
        group_count += peaks[group] >= bar
    for start in range(0, len(closeness), len(peaks)):
        for group in groups[:group_count]:
            tree = np.uint32(start + group)
            if tree < len(closeness):
                found[np.uint64(count)] = tree
                count += closeness[tree] >= bar
    return count


@compiled
def nearest(
    queries: Rows, barred: Rows, first: int, trees: Rows, index: Rounded, closest: Ints, distances: Floats
) -> None:
    """Fill a row of `closest` and `distances` for each query from the `first` on."""
    (count, top), size, concept_count = closest.shape, len(index.starts), len(index.common_rows)
    closeness, found = np.empty(size, np.uint16), np.empty(size + 1, np.uint32)
    peaks = np.empty((max(size // _TREES_IN_A_GROUP, 5 * top) // _LANES + 1) * _LANES, np.uint16)
    groups, weights = np.empty(len(peaks), np.uint32), np.empty(concept_count)
    rows, caps = np.empty(concept_count + 3, np.uint32), np.empty(concept_count + 3, np.uint16)
    for row in range(count):
        query = first + row
        for tree in range(size):
            closeness[tree] = index.starts[tree]
        _add_overlap(closeness, index, queries, query, rows, caps)
        for tree in range(size):
            closeness[tree] *= index.starts[tree] > 0
        for entry in entries(barred, query):
            closeness[barred[1][entry]] = 0
        # Rounding down loses under one unit for each concept, and under one in the total.
        slack = queries[0][query + 1] - queries[0][query] + 1
        bar = max(_bar(closeness, peaks, top) - slack, 1)
        total = spread(queries, query, weights)
        for place in range(_reaching(closeness, peaks, bar, groups, found)):
            offer(closest[row], distances[row], found[place], distance(weights, total, trees, found[place]))
