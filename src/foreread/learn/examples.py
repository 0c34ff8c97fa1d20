"""Shortlists made in the past, with what came true."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from foreread.arrays import NOTHING, Floats, Mask
from foreread.batches import batch_size, in_batches
from foreread.corpus.split import Split
from foreread.evaluate.metrics import TOP
from foreread.forecast import signals as concept_signals
from foreread.forecast.forecaster import has_history
from foreread.recommend.candidates import Pool
from foreread.recommend.popular import RecentlyPopular
from foreread.settings import Settings
from foreread.signals.shortlist import Shortlist, at
from foreread.signals.tastes import Tastes


@dataclass(frozen=True)
class Examples:
    shortlist: Shortlist
    outcomes: Floats  # readers × places: 1 where it came true
    emphasis: float = 1.0


@dataclass(frozen=True, kw_only=True)
class ConceptExamples(Examples):
    has_history: Mask
    popular_precision: float  # of the ten most popular concepts that a reader had not entered


def paper_examples(split: Split, shortlist: Callable[[Pool, int], Shortlist]) -> Examples | None:
    def examples(part: slice) -> Examples:
        some = split[part]
        listed = shortlist(Pool(Tastes(some.corpus, some.past), some.candidates), 0)
        return Examples(Shortlist(listed.items, listed.signals), at(some.future.matrix(), listed.items))

    if not len(split) or not split.candidates.any():
        return None
    return _joined(
        list(in_batches(examples, len(split), batch_size(len(split.candidates)), "Replaying reads"))
    )


def concept_examples(split: Split) -> ConceptExamples | None:
    if not len(split):
        return None
    tastes, entered_later = Tastes(split.corpus, split.past), split.future_concepts.toarray() > 0
    listed = concept_signals.shortlist(tastes)
    typical = has_history(split.past)
    popular, _ = RecentlyPopular(split.corpus, Settings()).forecast(split.past, TOP)
    popular_hits = (at(entered_later, popular) * (popular != NOTHING))[typical]
    return ConceptExamples(
        listed,
        (at(entered_later, listed.items) * (listed.items != NOTHING)).astype(np.float32),
        has_history=typical,
        popular_precision=float(popular_hits.sum() / max(popular_hits.size, 1)),
    )


def _joined(parts: Sequence[Examples]) -> Examples:
    items = np.vstack([part.shortlist.items for part in parts])
    signals = {
        name: np.vstack([part.shortlist.signals[name] for part in parts])
        for name in parts[0].shortlist.signals
    }
    outcomes = np.vstack([part.outcomes for part in parts]) * (items != NOTHING)
    return Examples(Shortlist(items, signals), outcomes.astype(np.float32))
