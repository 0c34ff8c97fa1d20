"""Turning the forecast's scores into probabilities, and checking that they can be trusted."""

from datetime import date

import numpy as np

from foreread.arrays import NOTHING, best_columns
from foreread.evaluate.metrics import TOP, calibration_error, calibration_gaps
from foreread.forecast.forecaster import DEFAULT_CALIBRATION, odds_signals, probabilities
from foreread.forecast.signals import DEFAULT_WEIGHTS
from foreread.learn.examples import ConceptExamples, Examples
from foreread.learn.fitting import fit_odds, fit_ranking
from foreread.learn.models import Weights
from foreread.results import ForecastCheck
from foreread.signals.shortlist import Shortlist, at

_LEAST_READERS = 30
_TOLERATED_ERROR = 0.1
_EARLIER_EMPHASIS = 0.5


def calibrate(
    weights: Weights, earlier: ConceptExamples | None, later: ConceptExamples | None, cutoff: date
) -> tuple[Weights | None, ForecastCheck | None]:
    """Learn from the earlier window alone and test on the later. If that holds up, learn from both."""
    if not earlier or not later or min(earlier.has_history.sum(), later.has_history.sum()) < _LEAST_READERS:
        return None, None
    weights_then = fit_ranking([earlier], DEFAULT_WEIGHTS)
    calibration_then = fit_odds([_top(earlier, weights_then)], DEFAULT_CALIBRATION)
    tested = _top(later, weights_then)
    stated = np.where(
        tested.shortlist.items == NOTHING, np.nan, probabilities(tested.shortlist, calibration_then)
    )
    error = float(calibration_error(calibration_gaps(stated, tested.outcomes > 0).mean(axis=0)))
    precision = float(tested.outcomes.sum(axis=1).mean() / TOP)
    check = ForecastCheck(cutoff, len(stated), precision, later.popular_precision, error)
    if error > _TOLERATED_ERROR:
        return None, check
    return fit_odds(
        [_top(later, weights), _top(earlier, weights, _EARLIER_EMPHASIS)], DEFAULT_CALIBRATION
    ), check


def _top(window: ConceptExamples, weights: Weights, emphasis: float = 1) -> Examples:
    """The ten forecasts of each reader who would be given probabilities."""
    odds = odds_signals(window.shortlist, weights)
    places, _ = best_columns(window.shortlist.scores(weights), TOP)
    made, kept = places != NOTHING, window.has_history
    items = np.where(made, at(odds.items, places), NOTHING)
    signals = {name: at(signal, places)[kept] for name, signal in odds.signals.items()}
    return Examples(Shortlist(items[kept], signals), (at(window.outcomes, places) * made)[kept], emphasis)
