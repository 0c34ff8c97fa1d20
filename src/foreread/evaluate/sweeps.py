"""The paper's three parameter sweeps (its figures 4 to 6)."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import cast

import numpy as np

from foreread.arrays import Floats
from foreread.batches import batch_size, on_cores, slices
from foreread.corpus.split import Split
from foreread.evaluate.intervals import Interval, intervals
from foreread.evaluate.metrics import TOP, list_metrics
from foreread.progress import track
from foreread.recommend import Request, method_named
from foreread.recommend.method import AmongReaders
from foreread.settings import Settings

Point = tuple[str, dict[str, int]]  # a method and its settings, of which the last is a number of readers

GRID: list[Point] = [
    *(("neighbours", {"neighbours_h": h}) for h in range(10, 31)),
    *(("cct", {"h": h, "k": k}) for h in range(15, 31) for k in range(5, 13)),
    *(("ubcf", {"s": s}) for s in range(10, 31)),
]


@dataclass(frozen=True, slots=True)
class SweepPoint:
    method: str
    settings: dict[str, int]
    readers: int
    future_map: Interval
    future_recall: Interval
    ndcg: Interval


def sweep(split: Split, settings: Settings) -> list[SweepPoint]:
    runs = groupby(GRID, lambda point: (point[0], point[1].get("h")))
    trials = (values for _, points in runs for values in _try_sizes(split, settings, list(points)))
    tried = list(track(trials, "Trying settings", len(GRID)))
    figures = iter(intervals(np.column_stack([column for values in tried for column in values.values()])))
    return [
        SweepPoint(name, changes, len(split), **{metric: next(figures) for metric in values})
        for (name, changes), values in zip(GRID, tried, strict=True)
    ]


def _try_sizes(split: Split, settings: Settings, points: list[Point]) -> Iterator[dict[str, Floats]]:
    """Points that differ only in how many readers they consult. Fewer are the first of more."""
    name, largest = points[-1]
    method = cast(AmongReaders, method_named(name)(split.corpus, settings.but(**largest)))
    # These methods keep no row of all papers, so only the number of readers limits a batch.
    parts = slices(len(split), batch_size(len(split.corpus.histories)))
    requests = [Request(split.past[part], split.candidates, TOP) for part in parts]
    members = list(on_cores(lambda _, request: method.members(request.readers), None, requests))

    def measure(_: None, size: int) -> dict[str, Floats]:
        batches = zip(members, requests, strict=True)
        lists = [method.rank_among(some[:, :size].copy(), request).papers for some, request in batches]
        return list_metrics(split, np.concatenate(lists))

    return on_cores(measure, None, [[*changes.values()][-1] for _, changes in points])


def best_points(points: list[SweepPoint]) -> list[SweepPoint]:
    """Each method's settings with the highest future MAP, which is how the paper chose."""
    methods = dict.fromkeys(point.method for point in points)
    return [
        max((point for point in points if point.method == method), key=lambda point: point.future_map.mean)
        for method in methods
    ]
