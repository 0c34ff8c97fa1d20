"""The paper's three parameter sweeps (its figures 4 to 6)."""

from dataclasses import dataclass

import numpy as np

from foreread.arrays import Floats
from foreread.batches import batch_size, on_cores, slices
from foreread.corpus.split import Split
from foreread.evaluate.intervals import Interval, intervals
from foreread.evaluate.metrics import TOP, list_metrics
from foreread.progress import track
from foreread.recommend import Request, method_named
from foreread.settings import Settings

GRID: list[tuple[str, dict[str, int]]] = [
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
    tried = list(track(on_cores(_try, (split, settings), GRID), "Trying settings", len(GRID)))
    figures = iter(intervals(np.column_stack([column for values in tried for column in values.values()])))
    return [
        SweepPoint(name, changes, len(split), **{metric: next(figures) for metric in values})
        for (name, changes), values in zip(GRID, tried, strict=True)
    ]


def _try(shared: tuple[Split, Settings], point: tuple[str, dict[str, int]]) -> dict[str, Floats]:
    (split, settings), (name, changes) = shared, point
    method = method_named(name)(split.corpus, settings.but(**changes))
    # These methods keep no row of all papers, so only the number of readers limits a batch.
    parts = slices(len(split), batch_size(len(split.corpus.histories)))
    lists = [method.rank(Request(split.past[part], split.candidates, TOP)).papers for part in parts]
    return list_metrics(split, np.concatenate(lists))


def best_points(points: list[SweepPoint]) -> list[SweepPoint]:
    """Each method's settings with the highest future MAP, which is how the paper chose."""
    methods = dict.fromkeys(point.method for point in points)
    return [
        max((point for point in points if point.method == method), key=lambda point: point.future_map.mean)
        for method in methods
    ]
