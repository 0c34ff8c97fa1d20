"""Each metric gives one value a reader, NaN where it says nothing about them."""

import numpy as np

from foreread.arrays import NOTHING, Floats, Ints, Mask, ones_at, rows_of, sparse_rows
from foreread.classify.classifier import CONCEPTS_A_PAPER
from foreread.corpus.split import Split

TOP = 10
_BINS = 10  # of probability
_DISCOUNTS = 1 / np.log2(np.arange(TOP) + 2)


def list_metrics(split: Split, lists: Ints) -> dict[str, Floats]:
    """Future MAP, future recall and nDCG@10 of readers × 10 papers. A short list is not excused."""
    future = ones_at(split.future_concepts)
    width = len(split.candidates)
    carried = (sparse_rows(lists, width) @ split.corpus.carries).multiply(future)
    concept_counts = np.diff(future.indptr).astype(float)
    concept_counts[concept_counts == 0] = np.nan
    gains = sparse_rows(lists, width, np.broadcast_to(_DISCOUNTS, lists.shape)).multiply(
        split.future.matrix()
    )
    ideal = np.cumsum(_DISCOUNTS)[split.future.counts.clip(1, TOP) - 1]
    return {
        "future_map": carried.sum(axis=1) / TOP / concept_counts,
        "future_recall": (carried > 0).sum(axis=1) / concept_counts,
        "ndcg": gains.sum(axis=1) / ideal,
    }


def future_map_ceiling(split: Split) -> float:
    """No list can score more, since a paper carries only a few concepts."""
    concept_counts = np.diff(split.future_concepts.indptr)
    best = np.minimum(CONCEPTS_A_PAPER / concept_counts[concept_counts > 0], 1)
    return float(best.mean()) if len(best) else 0.0


def papers_entered_with(split: Split, forecasts: Ints) -> Ints:
    """For readers × forecast concepts: with how many papers the reader went on to enter each."""
    future = split.future_concepts
    width = future.shape[1]
    future.sort_indices()
    entered = np.append(rows_of(future.indptr) * width + future.indices, np.iinfo(np.int64).max)
    asked = np.arange(len(forecasts))[:, None] * width + forecasts
    places = np.searchsorted(entered, asked)
    found = (entered[places] == asked) & (forecasts != NOTHING)
    return np.where(found, np.append(future.data, 0)[places], 0).astype(np.int64)


def forecast_metrics(split: Split, forecasts: Ints) -> dict[str, Floats]:
    """One stray label can make a future concept, so the second figure asks for two papers."""
    papers = papers_entered_with(split, forecasts)
    return {
        "forecast_precision": (papers >= 1).sum(axis=1) / TOP,
        "forecast_precision_two_papers": (papers >= 2).sum(axis=1) / TOP,
    }


def calibration_gaps(stated: Floats, came_true: Mask) -> Floats:
    """Readers × bins of probability: what was stated, unless NaN, less what happened."""
    made = ~np.isnan(stated)
    bins = (stated[made] * _BINS).astype(int).clip(max=_BINS - 1)
    gaps = np.zeros((len(stated), _BINS))
    np.add.at(gaps, (made.nonzero()[0], bins), (stated - came_true)[made])
    return np.asarray(gaps * len(stated) / max(made.sum(), 1))


def calibration_error(mean_gaps: Floats) -> Floats:
    """From the mean of `calibration_gaps` over readers: the bins' gaps, weighted by their sizes."""
    return np.asarray(np.abs(mean_gaps).sum(axis=-1))
