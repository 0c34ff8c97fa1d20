"""Each reader's most promising papers or concepts, with their signals."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from foreread.arrays import NOTHING, Floats, Ints, best_columns
from foreread.learn.models import Weights


@dataclass(frozen=True)
class Shortlist:
    items: Ints  # readers × places, padded with NOTHING
    signals: Mapping[str, Floats]  # each of the same shape

    def scores(self, weights: Weights) -> Floats:
        total = np.zeros(self.items.shape, np.float32)
        for name, signal in self.signals.items():
            total += np.float32(weights[name]) * signal
        return np.where(self.items == NOTHING, -np.inf, total)


def promising(rough: Floats, size: int) -> Ints:
    """Each row's `size` best columns. Minus infinity is never chosen."""
    return best_columns(rough, max(min(size, rough.shape[1]), 1))[0]


def at(matrix: NDArray[Any] | sparse.csr_array, items: Ints) -> NDArray[Any]:
    """Each row's values in its own shortlisted columns."""
    dense = matrix if isinstance(matrix, np.ndarray) else matrix.toarray()
    return np.asarray(dense[np.arange(len(items))[:, None], items])


def dots(vectors: Floats, queries: Floats) -> Floats:
    """Readers × places × dimensions with readers × dimensions."""
    return np.asarray((vectors @ queries[:, :, None])[:, :, 0])


def log_shares(scores: Floats) -> tuple[Floats, Floats]:
    """The logarithm of each row's softmax, and that of its normaliser."""
    peak = np.nan_to_num(scores.max(axis=1, keepdims=True), neginf=0)
    total = peak + np.log(np.exp(scores - peak).sum(axis=1, keepdims=True).clip(min=1))
    return scores - total, total
