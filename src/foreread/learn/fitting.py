"""Two small convex fits. Both start from fixed defaults and leave them only as far as the evidence pulls."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from foreread.arrays import NOTHING, Floats
from foreread.learn.examples import Examples
from foreread.learn.models import Weights
from foreread.signals.shortlist import log_shares

_STIFFNESS = 30  # about as many readers' worth of evidence as it takes to move a weight


def fit_ranking(examples: Sequence[Examples], defaults: Weights) -> Weights:
    """A conditional logit: which of a reader's shortlist came true, however many did."""
    signals, listed, outcomes, emphasis = _stacked(examples, list(defaults))
    # A reader with a hundred hits counts as ten with one, so that the keenest do not set everybody's weights.
    targets = outcomes * emphasis / np.sqrt(outcomes.sum(axis=1, keepdims=True).clip(min=1))
    totals, padding = targets.sum(axis=1, keepdims=True), np.where(listed, np.float32(0), -np.inf)
    signals -= (signals * listed).sum(axis=2, keepdims=True) / listed.sum(axis=1, keepdims=True).clip(min=1)

    def loss(scores: Floats) -> tuple[float, Floats]:
        shares, levels = log_shares(scores + padding)
        return float((targets * (levels - scores)).sum(dtype=float)), totals * np.exp(shares) - targets

    return _minimised(loss, signals * listed, defaults, _STIFFNESS)


def fit_odds(examples: Sequence[Examples], defaults: Weights) -> Weights:
    """A logistic regression."""
    signals, listed, outcomes, emphasis = _stacked(examples, list(defaults))
    counts = listed * emphasis

    def loss(scores: Floats) -> tuple[float, Floats]:
        misfit = counts * (np.logaddexp(0, scores) - outcomes * scores)
        return float(misfit.sum(dtype=float)), counts * (expit(scores) - outcomes)

    return _minimised(loss, signals.astype(float), defaults, stiffness=1)


def _stacked(examples: Sequence[Examples], names: list[str]) -> tuple[Floats, Floats, Floats, Floats]:
    """Signals × readers × places; which places are filled; the outcomes; each reader's emphasis."""
    width = max(some.outcomes.shape[1] for some in examples)

    def column(part: Callable[[Examples], Floats]) -> Floats:
        blocks = (np.asarray(part(some), np.float32) for some in examples)
        return np.vstack([np.pad(block, ((0, 0), (0, width - block.shape[1]))) for block in blocks])

    signals = np.stack([column(lambda some, name=name: some.shortlist.signals[name]) for name in names])  # type: ignore[misc]
    listed = column(lambda some: some.shortlist.items != NOTHING)
    emphasis = column(lambda some: np.full(some.outcomes.shape, some.emphasis))[:, :1]
    return signals, listed, column(lambda some: some.outcomes) * listed, emphasis


def _minimised(
    loss: Callable[[Floats], tuple[float, Floats]], signals: Floats, defaults: Weights, stiffness: float
) -> Weights:
    """`loss` maps readers × places of scores to a value and its gradient."""
    flat, start = signals.reshape(len(signals), -1), np.array(list(defaults.values()))
    scales = np.sqrt(np.einsum("ij,ij->i", flat, flat) / flat.shape[1]) + 1e-3

    def objective(change: Floats) -> tuple[float, Floats]:
        weights = (start + change / scales).astype(flat.dtype)
        value, slopes = loss((weights @ flat).reshape(signals.shape[1:]))
        gradient = flat @ slopes.ravel().astype(flat.dtype) / scales
        return value + stiffness / 2 * float(change @ change), gradient + stiffness * change

    found = minimize(objective, np.zeros(len(start)), jac=True, method="L-BFGS-B", options={"ftol": 1e-7})
    return dict(zip(defaults, (start + found.x / scales).tolist(), strict=True))
