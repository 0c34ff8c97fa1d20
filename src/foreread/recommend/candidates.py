"""What the shortlists of read papers and of new papers have in common."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from foreread.arrays import Floats, Ints, Mask, unit_sparse_rows, with_data
from foreread.corpus import Histories
from foreread.signals.shortlist import Shortlist, at, dots
from foreread.signals.tastes import Tastes


@dataclass(frozen=True)
class Candidates(Shortlist):
    signals: dict[str, Floats]
    vectors: Floats  # readers × places × dimensions
    nearest: Ints  # of the reader's own papers

    @classmethod
    def by_text(cls, tastes: Tastes, papers: Ints) -> Self:
        vectors = tastes.texts.vectors[papers]
        nearest, cosines = tastes.nearest_own(vectors)
        signals = {
            "text": dots(vectors, tastes.direction),
            "nearest paper": cosines,
            "venue": _venue_signal(tastes, papers),
        }
        return cls(papers, signals, vectors, nearest)

    @property
    def cosines(self) -> Floats:
        return self.signals["nearest paper"]


def barring(readers: Histories, allowed: Mask, scores: Floats) -> Floats:
    """Readers × papers: the scores, but minus infinity for papers that are their own or not allowed."""
    barred = np.empty((len(readers), len(allowed)), np.float32)
    np.add(scores, np.where(allowed, np.float32(0), -np.inf), out=barred)
    barred[readers.readers, readers.papers] = -np.inf
    return barred


def author_signal(tastes: Tastes) -> sparse.csr_array:
    """Readers × papers: how much a paper's authors figure in the reader's papers."""
    texts = tastes.texts
    return logged(unit_sparse_rows(tastes.weights @ texts.authors) @ texts.papers_by_author, 50)


def _venue_signal(tastes: Tastes, papers: Ints) -> Floats:
    """The root of the share of the reader's interest that lies in each paper's venue."""
    venues = tastes.corpus.content.venues
    if not venues.nnz:
        return np.zeros(papers.shape, np.float32)
    starts = venues.indptr[papers]
    shares = at(tastes.weights @ venues, venues.indices[starts.clip(max=venues.nnz - 1)])
    return np.asarray(np.sqrt(shares) * (venues.indptr[papers + 1] > starts))


def logged(matrix: sparse.csr_array, scale: float) -> sparse.csr_array:
    """Diminishing returns, with zero staying zero."""
    return with_data(matrix, np.log1p(scale * matrix.data))
