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
DEFAULT_CALIBRATION: Weights = {"constant": 2.0, "share": 1.0} | dict.fromkeys(
    ["level", "reads", "activity", "idleness", "focus", "breadth"], 0.0
)


class Forecaster:
    def __init__(self, corpus: Corpus, models: Models) -> None:
        self.corpus, self.models = corpus, models

    def chances(self, tastes: Tastes, muted: Mask | None = None, top: int = 0) -> Floats:
        """Readers × concepts; zero for those already entered and for the long tail."""
        shortlist = signals.shortlist(
            tastes, tastes.entered if muted is None else tastes.entered | muted, top
        )
        odds = odds_signals(shortlist, self.models.concepts or signals.DEFAULT_WEIGHTS, signals.pace(tastes))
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
        chances = self.chances(tastes, muted, top)
        concepts, stated = best_columns(np.where(chances > 0, chances, -np.inf), top)
        if self.models.calibration is None:
            return concepts, None
        return concepts, np.where(has_pace(tastes.readers)[:, None], stated, np.nan)


def has_pace(readers: Histories) -> Mask:
    """Whether their dates tell how fast they read. A library that was added all on one day does not."""
    dated = readers.where(readers.days != UNDATED)
    earlier = dated.days < dated.latest(dated.days)[dated.readers]
    return np.asarray(
        (dated.counts >= LEAST_PAST_READS) & (np.bincount(dated.readers, earlier, len(dated)) > 0)
    )


def odds_signals(shortlist: Shortlist, weights: Weights, pace: dict[str, Floats]) -> Shortlist:
    """What turns a concept's score into a probability."""
    shares, level = log_shares(shortlist.scores(weights))
    per_reader = {"constant": np.ones(len(level)), "level": level[:, 0], **pace}
    spread = {name: np.broadcast_to(signal[:, None], shares.shape) for name, signal in per_reader.items()}
    return Shortlist(shortlist.items, {"share": np.nan_to_num(shares, neginf=0), **spread})


def probabilities(odds: Shortlist, calibration: Weights) -> Floats:
    return np.asarray(np.exp(-np.logaddexp(0, -odds.scores(calibration))))
