"""Signals for papers that nobody has read, from their metadata alone."""

import numpy as np

from foreread.arrays import Floats, unit_rows
from foreread.corpus import Corpus
from foreread.learn.models import Weights
from foreread.recommend.candidates import Candidates, author_signal
from foreread.signals.readership import LONG_TERM, Readership, interest
from foreread.signals.shortlist import at, dots, promising
from foreread.signals.tastes import Tastes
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
_PANEL_CELLS = 50_000_000
_RIVALS = 50  # one in so many of the panel


def shortlist(tastes: Tastes, head_start: Floats, top: int) -> Candidates:
    """`head_start` is readers × papers, minus infinity where barred. It sways only who gets on the list."""
    corpus, weight = tastes.corpus, DEFAULT_WEIGHTS
    linked = {
        "authors": author_signal(tastes).toarray(),
        "rare terms": corpus.derived(RareTerms).matches(tastes.weights).toarray(),
    }
    rough = (weight["text"] + weight["nearest paper"]) * tastes.direction @ tastes.texts.vectors.T
    rough += head_start
    for name, signal in linked.items():
        rough += np.float32(weight[name]) * signal
    papers = promising(rough, max(_LENGTH, 2 * top))

    candidates = Candidates.by_text(tastes, papers)
    co_readers = unit_rows(tastes.co_readers @ tastes.readership.directions)
    candidates.signals.update(
        {name: at(signal, papers) for name, signal in linked.items()}
        | {name: signal[papers] for name, signal in corpus.derived(_rivals).items()}
        | {
            "recent text": dots(candidates.vectors, tastes.recent_direction),
            "co-readers' text": dots(candidates.vectors, co_readers),
        }
    )
    return candidates


def _rivals(corpus: Corpus) -> dict[str, Floats]:
    """How well a paper suits the readers whom it suits best. A match says less where many match as well."""
    readership, papers = corpus.derived(Readership), len(corpus.catalogue)
    activity = readership.reads(half_life=1).sum(axis=1)
    panel = np.argsort(-activity, kind="stable")[
        : min(_PANEL, _PANEL_CELLS // papers, np.count_nonzero(activity))
    ]
    if len(panel) < _RIVALS:
        return dict.fromkeys(["rivals by text", "rivals by terms"], np.zeros(papers, np.float32))

    def best(matches: Floats) -> Floats:
        count = len(panel) // _RIVALS + 1
        matches.partition(-count, axis=1)
        return np.asarray(matches[:, -count:].mean(axis=1))

    by_terms = corpus.derived(RareTerms).matches(interest(corpus, corpus.histories[panel], LONG_TERM))
    return {
        "rivals by text": best(corpus.derived(Texts).vectors @ readership.directions[panel].T),
        "rivals by terms": best(by_terms.T.toarray(order="C")),
    }
