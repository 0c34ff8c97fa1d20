"""Signals for papers that nobody has read, from their metadata alone."""

import numpy as np

from foreread.arrays import Floats, unit_rows
from foreread.corpus import Corpus
from foreread.learn.models import Weights
from foreread.recommend.candidates import Candidates, Pool, author_signal
from foreread.signals.readership import LONG_TERM, Readership, interest
from foreread.signals.shortlist import dots
from foreread.signals.terms import RareTerms
from foreread.signals.texts import Texts

DEFAULT_WEIGHTS: Weights = {
    "text": 2.2,
    "recent text": 0.5,
    "nearest paper": 1.5,
    "rare terms": 6.0,
    "authors": 0.3,
    "venue": 0.4,
    "co-readers' text": 1.5,
    "rivals by text": 0.0,
    "rivals by terms": 0.0,
}

_LENGTH = 120
_PANEL = 1000  # the most active readers, who stand for everybody
_PANEL_CELLS = 25_000_000
_RIVALS = 50  # one in so many of the panel


def shortlist(pool: Pool, top: int) -> Candidates:
    tastes, corpus = pool.tastes, pool.tastes.corpus
    links = {
        "authors": author_signal(tastes),
        "rare terms": corpus.derived(RareTerms).matches(tastes.weights),
    }
    candidates = Candidates.drawn(pool, links, DEFAULT_WEIGHTS, max(_LENGTH, 2 * top))
    co_readers = unit_rows(tastes.co_readers @ tastes.readership.directions)
    candidates.signals.update(
        {name: signal[candidates.items] for name, signal in corpus.derived(_rivals).items()}
        | {
            "recent text": dots(candidates.vectors, tastes.recent_direction),
            "co-readers' text": dots(candidates.vectors, co_readers),
        }
    )
    return candidates


def _rivals(corpus: Corpus) -> dict[str, Floats]:
    """How well a paper suits the readers whom it suits best. A match says less where many match as well."""
    readership, unread = corpus.derived(Readership), np.flatnonzero(corpus.unread)
    activity = readership.reads(half_life=1).sum(axis=1)
    size = min(_PANEL, _PANEL_CELLS // max(len(unread), 1), int(np.count_nonzero(activity)))
    panel = np.argsort(-activity, kind="stable")[:size]
    by_text, by_terms = np.zeros((2, len(corpus.catalogue)), np.float32)

    def best(matches: Floats) -> Floats:
        matches.sort(axis=1)  # quicker than partitioning where most values are zero
        return np.asarray(matches[:, -(size // _RIVALS + 1) :].mean(axis=1))

    if size >= _RIVALS and len(unread):
        by_text[unread] = best(corpus.derived(Texts).vectors[unread] @ readership.directions[panel].T)
        matches = corpus.derived(RareTerms).matches(interest(corpus, corpus.histories[panel], LONG_TERM))
        by_terms[unread] = best(matches.T.tocsr()[unread].toarray())
    return {"rivals by text": by_text, "rivals by terms": by_terms}
