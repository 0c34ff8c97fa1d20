"""Signals for the concepts that a reader has not entered."""

import numpy as np
from scipy import sparse

from foreread.arrays import Floats, ones_at, unit_rows, with_data
from foreread.corpus import Corpus
from foreread.corpus.days import YEAR
from foreread.learn.models import Weights
from foreread.signals.readership import Readership, years_between
from foreread.signals.shortlist import Shortlist, at, promising
from foreread.signals.tastes import Tastes
from foreread.signals.texts import Texts

DEFAULT_WEIGHTS: Weights = {
    "popularity": 0.4,
    "supply": 0.15,
    "newcomers": 0.1,
    "audience": 1.3,
    "text": 2.8,
    "venues": 0.18,
    "community": 0.15,
    "collaborators": 0.11,
}

# Without a crowd, what is popular is only what one or two people happened to read.
_FEW_READERS: Weights = dict.fromkeys(DEFAULT_WEIGHTS, 0.0) | {"text": 8.0, "supply": 0.15, "community": 0.3}

LENGTH = 80


def default_weights(corpus: Corpus) -> Weights:
    return DEFAULT_WEIGHTS if corpus.has_crowd else _FEW_READERS


class Concepts:
    """What the corpus says of each concept."""

    def __init__(self, corpus: Corpus) -> None:
        texts, readership = corpus.derived(Texts), corpus.derived(Readership)
        carries, known = corpus.carries, np.flatnonzero(corpus.known)
        carried = carries[known]
        # An inner concept that no paper carries is a heading rather than a topic.
        self.enterable = np.ones(len(corpus.taxonomy), bool)
        self.enterable[[parent for parents in corpus.taxonomy.parents for parent in parents]] = False
        self.enterable |= carried.sum(axis=0) > 0
        self.vectors = unit_rows(
            texts.vectors.sums((carries.T * corpus.known).tocsr())
            + texts.whitened(corpus.catalogue.concept_vectors)
        )
        self.recent = readership.recent @ carries
        self.held = with_data(self.recent, self.recent.data.clip(max=1))
        self.audiences = unit_rows(
            self.recent.T @ readership.distinctive(readership.directions) + self.vectors
        )

        def popularity(papers: Floats) -> Floats:
            return np.asarray(np.log(papers @ carries / (papers.sum() + 100) + 0.001), np.float32)

        self.standing = {
            "newcomers": np.log(_entry_rates(corpus) + 0.002, dtype=np.float32),
            "popularity": popularity(readership.reads(half_life=0.25).sum(axis=0)),
            "supply": popularity(
                corpus.known * 0.5 ** years_between(corpus.catalogue.published, corpus.last_day)
            ),
        }
        by_venue = corpus.content.venues.T @ (carries * readership.recent.sum(axis=0)[:, None])
        self.by_venue = sparse.csr_array(by_venue * (1 / (by_venue.sum(axis=1) + 5))[:, None])
        self.on_both = (carried.T @ carried).tocsr()


def _entry_rates(corpus: Corpus) -> Floats:
    """Of the readers who read on in the last year and had not entered a concept, the share who did."""
    everyone = corpus.histories
    earlier = everyone.where(everyone.days <= corpus.last_day - int(YEAR))
    went_on = ((earlier.counts > 0) & (earlier.counts < everyone.counts)).astype(np.float32)
    before, now = (went_on @ ones_at(corpus.concepts_of(histories)) for histories in (earlier, everyone))
    return np.asarray((now - before + 0.1) / (went_on.sum() - before + 10))


def shortlist(tastes: Tastes, least: int = 0) -> Shortlist:
    corpus, weight = tastes.corpus, default_weights(tastes.corpus)
    known, barred = corpus.derived(Concepts), tastes.entered

    def logged(matrix: sparse.csr_array, floor: float) -> Floats:
        return np.asarray(np.log(matrix.toarray().astype(np.float32, copy=False) + floor))

    signals = {name: np.broadcast_to(signal, barred.shape) for name, signal in known.standing.items()} | {
        "audience": tastes.distinctive @ known.audiences.T,
        "text": tastes.direction @ known.vectors.T,
        "venues": logged(tastes.venues @ known.by_venue, 0.0005),
        "community": logged(tastes.community @ known.held, 0.05),
        "collaborators": logged(tastes.collaborators @ known.held, 0.05),
    }
    rough = np.where(barred | ~known.enterable, -np.inf, np.float32(0))
    for name, signal in signals.items():
        rough += np.float32(weight[name]) * signal
    concepts = promising(rough, max(LENGTH, least))
    return Shortlist(concepts, {name: at(signal, concepts) for name, signal in signals.items()})
