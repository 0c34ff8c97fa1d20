"""The paper's three parameter sweeps (its figures 4 to 6)."""

from dataclasses import dataclass

import numpy as np

from foreread.corpus.split import Split
from foreread.evaluate.compare import run_trial
from foreread.evaluate.intervals import Interval, intervals
from foreread.progress import track
from foreread.recommend import method_named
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
    tried = [
        run_trial(method_named(name)(split.corpus, settings.but(**changes)), split, forecasts=False).values
        for name, changes in track(GRID, "Trying settings")
    ]
    figures = iter(intervals(np.column_stack([column for values in tried for column in values.values()])))
    return [
        SweepPoint(name, changes, len(split), **{metric: next(figures) for metric in values})
        for (name, changes), values in zip(GRID, tried, strict=True)
    ]


def best_points(points: list[SweepPoint]) -> list[SweepPoint]:
    """Each method's settings with the highest future MAP, which is how the paper chose."""
    methods = dict.fromkeys(point.method for point in points)
    return [
        max((point for point in points if point.method == method), key=lambda point: point.future_map.mean)
        for method in methods
    ]
