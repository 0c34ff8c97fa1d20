"""What the shortlists of read papers and of new papers have in common."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from foreread.arrays import NOTHING, Floats, Ints, Mask, rows_of, unit_sparse_rows, with_data
from foreread.learn.models import Weights
from foreread.signals.shortlist import Shortlist, at, dots, promising
from foreread.signals.tastes import Tastes


class Pool:
    """The papers from which a batch of readers' shortlists are drawn, with a rough score for each pair."""

    def __init__(self, tastes: Tastes, allowed: Mask) -> None:
        self.tastes, self.papers = tastes, np.flatnonzero(allowed)
        self._allowed, self._columns = allowed, np.cumsum(allowed, dtype=np.int32) - 1
        self.rough = self.narrowed(
            tastes.readers.matrix(np.full(len(tastes.readers.papers), -np.inf, np.float32))
        )

    def narrowed(self, matrix: sparse.csr_array) -> Floats:
        """Readers × all papers, as dense rows over the pool."""
        inside = self._allowed[matrix.indices]
        dense = np.zeros((matrix.shape[0], len(self.papers)), np.float32)
        dense[rows_of(matrix.indptr)[inside], self._columns[matrix.indices[inside]]] = matrix.data[inside]
        return dense

    def products(self, queries: Floats, rows: Floats | sparse.csr_array) -> Floats:
        """Each reader's query times the row of each paper in the pool."""
        # Gathering a row costs about as much as multiplying it with a dozen queries.
        if len(self.papers) * (len(queries) + 12) < rows.shape[0] * (len(queries) + 3):
            return np.asarray(queries @ rows[self.papers].T)
        return np.asarray((queries @ rows.T).take(self.papers, axis=1))


@dataclass(frozen=True)
class Candidates(Shortlist):
    signals: dict[str, Floats]
    vectors: Floats  # readers × places × dimensions
    nearest: Ints  # of the reader's own papers

    @classmethod
    def drawn(cls, pool: Pool, links: Mapping[str, sparse.csr_array], weights: Weights, length: int) -> Self:
        """The best by rough score, text and `links`: signals of readers × papers that are mostly zero."""
        tastes = pool.tastes
        pool.rough += pool.products(
            (weights["text"] + weights["nearest paper"]) * tastes.direction, tastes.texts.vectors
        )
        linked = {name: pool.narrowed(link) for name, link in links.items()}
        for name, signal in linked.items():
            pool.rough += np.float32(weights[name]) * signal
        places = promising(pool.rough, length)
        papers = np.where(places == NOTHING, NOTHING, pool.papers[places])
        vectors = tastes.texts.vectors[papers]
        nearest, cosines = tastes.nearest_own(vectors)
        signals = {name: at(signal, places) for name, signal in linked.items()} | {
            "text": dots(vectors, tastes.direction),
            "nearest paper": cosines,
            "venue": _venue_signal(tastes, papers),
        }
        return cls(papers, signals, vectors, nearest)

    @property
    def cosines(self) -> Floats:
        return self.signals["nearest paper"]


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
