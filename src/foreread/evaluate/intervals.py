"""Bootstrap intervals over readers."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from foreread.arrays import Floats

_RESAMPLES = 1000
_AT_ONCE = 50


@dataclass(frozen=True, slots=True)
class Interval:
    """A value with its 95% interval."""

    mean: float
    low: float
    high: float


def intervals(values: Floats, statistic: Callable[[Floats], Floats] = lambda means: means) -> list[Interval]:
    """For readers × columns: each column's mean, or else a statistic of those means. NaN is left out.

    The resamples depend on the number of readers alone, so every figure of a comparison shares them.
    """
    present = ~np.isnan(values)
    sums_and_counts = np.hstack([np.where(present, values, 0), present])

    def estimate(weights: Floats) -> Floats:
        sums, counts = np.hsplit(weights @ sums_and_counts, 2)
        return statistic(sums / counts.clip(min=1)).reshape(len(weights), -1)

    size, random = len(values), np.random.default_rng(0)
    resampled = []
    for _ in range(_RESAMPLES // _AT_ONCE):
        draws = random.integers(size, size=(_AT_ONCE, size)) + size * np.arange(_AT_ONCE)[:, None]
        resampled.append(
            estimate(np.bincount(draws.ravel(), minlength=draws.size).reshape(draws.shape) * 1.0)
        )
    lows, highs = np.percentile(np.concatenate(resampled), [2.5, 97.5], axis=0)
    means = estimate(np.ones((1, size)))[0]
    return [Interval(*map(float, figures)) for figures in zip(means, lows, highs, strict=True)]
