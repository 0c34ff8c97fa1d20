"""Several methods on one split."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol, runtime_checkable

import numpy as np

from foreread.arrays import NOTHING, Floats, Ints
from foreread.batches import batch_size, on_cores, slices, tracked
from foreread.cluster import Cluster
from foreread.corpus import Histories
from foreread.corpus.split import Split
from foreread.evaluate import metrics
from foreread.evaluate.intervals import Interval, intervals
from foreread.recommend.method import Method, Request, rank_in_batches


@runtime_checkable
class Forecasting(Protocol):
    """A method with this is also judged on the concepts that it expects."""

    def forecast(self, readers: Histories, top: int) -> tuple[Ints, Floats | None]:
        """Readers × `top` concepts that they have not entered, and probabilities if it states any."""


@dataclass(frozen=True, slots=True)
class MethodResult:
    method: str
    readers: int
    future_map: Interval
    future_recall: Interval
    ndcg: Interval
    forecast_precision: Interval | None = None
    forecast_precision_two_papers: Interval | None = None
    calibration_error: Interval | None = None
    versus: str | None = None  # the method that `differences` subtracts, reader by reader
    differences: dict[str, Interval] = field(default_factory=dict)


@dataclass(frozen=True)
class Trial:
    """What one method did for each reader of a split."""

    lists: Ints
    values: dict[str, Floats]
    calibration_gaps: Floats | None = None


def lists_from(method: Method, split: Split, cluster: Cluster | None = None) -> Ints:
    request = Request(split.past, split.candidates, metrics.TOP)
    return np.concatenate([ranking.papers for _, ranking in rank_in_batches(method, request, cluster)])


def run_trial(method: Method, split: Split, *, forecasts: bool, cluster: Cluster | None = None) -> Trial:
    lists = lists_from(method, split, cluster)
    values = metrics.list_metrics(split, lists)
    if not (forecasts and isinstance(method, Forecasting)):
        return Trial(lists, values)

    batches = [split.past[part] for part in slices(len(split), batch_size(len(split.candidates)))]
    parts = list(tracked((cluster or on_cores)(_forecast, method, batches), "Forecasting", len(batches)))
    concepts = np.concatenate([concepts for concepts, _ in parts])
    stated = [probabilities for _, probabilities in parts if probabilities is not None]
    gaps = None
    if stated:
        made = np.where(concepts == NOTHING, np.nan, np.concatenate(stated))
        gaps = metrics.calibration_gaps(made, metrics.papers_entered_with(split, concepts) > 0)
    return Trial(lists, values | metrics.forecast_metrics(split, concepts), gaps)


def _forecast(method: Forecasting, readers: Histories) -> tuple[Ints, Floats | None]:
    return method.forecast(readers, metrics.TOP)


def summarise(trials: Mapping[str, Trial], versus: str) -> list[MethodResult]:
    results = []
    for name, trial in trials.items():
        reference = {} if name == versus else trials[versus].values
        gaps = {
            metric: trial.values[metric] - reference[metric] for metric in trial.values if metric in reference
        }
        figures = intervals(np.column_stack([*trial.values.values(), *gaps.values()]))
        own = dict(zip(trial.values, figures, strict=False))
        if trial.calibration_gaps is not None:
            (own["calibration_error"],) = intervals(trial.calibration_gaps, metrics.calibration_error)
        differences = dict(zip(gaps, figures[len(trial.values) :], strict=True))
        results.append(
            MethodResult(
                name, len(trial.lists), **own, versus=versus if gaps else None, differences=differences
            )
        )
    return results
