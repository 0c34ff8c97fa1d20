"""What the shortlists of read papers and of new papers have in common."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from foreread.arrays import NOTHING, Floats, Ints, Mask, rows_of, with_data
from foreread.learn.models import Weights
from foreread.signals.shortlist import Shortlist, at, dots, promising
from foreread.signals.tastes import Tastes


class Pool:
    """The papers from which a batch of readers' shortlists are drawn, with a rough score for each pair."""

    def __init__(self, tastes: Tastes, allowed: Mask) -> None:
        self.tastes, self.papers = tastes, np.flatnonzero(allowed)
        self.columns = np.full(len(allowed), NOTHING, np.int32)  # of each paper
        self.columns[self.papers] = np.arange(len(self.papers), dtype=np.int32)
        self.rough = np.zeros((len(tastes.readers), len(self.papers)), np.float32)
        self.rough.put(self.cells(tastes.weights)[0], -np.inf)

    def cells(self, matrix: sparse.csr_array) -> tuple[Ints, Floats]:
        """The entries of readers × all papers that lie in the pool: flat places in `rough`, and values."""
        columns = self.columns.take(matrix.indices)
        inside = columns != NOTHING
        return (rows_of(matrix.indptr) * len(self.papers) + columns)[inside], matrix.data[inside]


@dataclass(frozen=True)
class Candidates(Shortlist):
    signals: dict[str, Floats]
    vectors: Floats  # readers × places × dimensions
    nearest: Ints  # of the reader's own papers

    @classmethod
    def drawn(cls, pool: Pool, links: Mapping[str, sparse.csr_array], weights: Weights, length: int) -> Self:
        """The best by rough score, text and `links`: signals of readers × papers that are mostly zero."""
        tastes = pool.tastes
        pool.rough += tastes.texts.vectors.products(
            (weights["text"] + weights["nearest paper"]) * tastes.direction, pool.papers
        )
        linked = {name: pool.cells(link) for name, link in links.items()}
        for name, (cells, values) in linked.items():
            pool.rough.reshape(-1)[cells] += np.float32(weights[name]) * values
        places = promising(pool.rough, length)
        papers = np.where(places == NOTHING, NOTHING, pool.papers[places])
        vectors = tastes.texts.vectors[papers]
        nearest, cosines = tastes.nearest_own(vectors)
        signals = _at_places(linked, places, pool.rough.shape) | {
            "text": dots(vectors, tastes.direction),
            "nearest paper": cosines,
            "venue": _venue_signal(tastes, papers),
        }
        return cls(papers, signals, vectors, nearest)

    @property
    def cosines(self) -> Floats:
        return self.signals["nearest paper"]


def _at_places(
    linked: Mapping[str, tuple[Ints, Floats]], places: Ints, shape: tuple[int, ...]
) -> dict[str, Floats]:
    table, signals = np.zeros(shape, np.float32), {}
    for name, (cells, values) in linked.items():
        table.put(cells, values)
        signals[name] = at(table, places)
        table.put(cells, 0)  # far quicker than a new table
    return signals


def author_signal(tastes: Tastes) -> sparse.csr_array:
    return logged(tastes.by_own_authors, 50)


def _venue_signal(tastes: Tastes, papers: Ints) -> Floats:
    """The root of the share of the reader's interest that lies in each paper's venue."""
    venues = tastes.corpus.content.venues
    if not venues.nnz:
        return np.zeros(papers.shape, np.float32)
    starts = venues.indptr[papers]
    shares = at(tastes.venues, venues.indices[starts.clip(max=venues.nnz - 1)])
    return np.asarray(np.sqrt(shares) * (venues.indptr[papers + 1] > starts))


def logged(matrix: sparse.csr_array, scale: float) -> sparse.csr_array:
    """Diminishing returns, with zero staying zero."""
    return with_data(matrix, np.log1p(scale * matrix.data))
