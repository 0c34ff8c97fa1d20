"""The chance that a reader enters each concept."""

import numpy as np

from foreread.arrays import Floats, Ints, Mask, best_columns
from foreread.corpus import Corpus, Histories
from foreread.corpus.days import UNDATED
from foreread.corpus.split import LEAST_PAST_READS
from foreread.forecast import signals
from foreread.learn.models import Models, Weights
from foreread.signals.shortlist import Shortlist, log_shares
from foreread.signals.tastes import Tastes

# Good enough to weigh one concept against another in a list; never shown as a probability.
DEFAULT_CALIBRATION: Weights = {"constant": 2.0, "share": 1.0, "level": 0.0}
_MOST_IN_A_SITTING = 50  # papers, such as the references of one article


class Forecaster:
    def __init__(self, corpus: Corpus, models: Models) -> None:
        self.corpus, self.models = corpus, models

    def chances(self, tastes: Tastes, least: int = 0) -> Floats:
        """Readers × concepts; zero for those already entered, and for the tail after the `least` best."""
        shortlist = signals.shortlist(tastes, least)
        odds = odds_signals(shortlist, self.models.concepts or signals.default_weights(self.corpus))
        chances = np.zeros((len(tastes.readers), len(self.corpus.taxonomy) + 1), np.float32)
        np.put_along_axis(
            chances,
            shortlist.items,
            probabilities(odds, self.models.calibration or DEFAULT_CALIBRATION),
            axis=1,
        )
        chances[tastes.readers.counts == 0] = 0
        return chances[:, :-1]

    def forecast(self, tastes: Tastes, top: int, muted: Mask | None = None) -> tuple[Ints, Floats | None]:
        """The likeliest concepts, with probabilities where a backtest supports them and NaN elsewhere."""
        if muted is None:
            chances = self.chances(tastes, top)
        else:
            chances = self.chances(tastes, top + int(muted.sum())) * ~muted
        concepts, stated = best_columns(np.where(chances > 0, chances, -np.inf), top)
        if self.models.calibration is None:
            return concepts, None
        return concepts, np.where(has_history(tastes.readers)[:, None], stated, np.nan)


def has_history(readers: Histories) -> Mask:
    """Whether readers are like those of a backtest. A whole library that was added on one day is not."""
    dated = readers.where(readers.days != UNDATED)
    return (dated.counts >= LEAST_PAST_READS) & (
        (dated.day_counts > 1) | (dated.counts <= _MOST_IN_A_SITTING)
    )


def odds_signals(shortlist: Shortlist, weights: Weights) -> Shortlist:
    """What turns a score into a probability: its share of the reader's scores, and how high those run."""
    scores = shortlist.scores(weights)
    _, level = log_shares(scores[:, : signals.LENGTH])  # so that asking for more changes no probability
    shares, ones = scores - level, np.ones_like(scores)
    return Shortlist(
        shortlist.items, {"constant": ones, "share": np.nan_to_num(shares, neginf=0), "level": level * ones}
    )


def probabilities(odds: Shortlist, calibration: Weights) -> Floats:
    return np.asarray(np.exp(-np.logaddexp(0, -odds.scores(calibration))))
