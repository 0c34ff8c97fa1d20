"""Papers' text and authors, weighted by what is rare among the known papers."""

from functools import cached_property

import numpy as np
from scipy import sparse

from foreread.arrays import ROWS_AT_ONCE, Floats, Ints, Mask, unit_rows, unit_sparse_rows, with_data
from foreread.corpus import Corpus
from foreread.signals.vectors import Vectors

_DIMENSIONS = 192
_RIDGE = 2.0  # in units of the mean variance
_SAMPLE = 20_000  # papers that are enough for a covariance


class Texts:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        raw, known = corpus.content.vectors, np.flatnonzero(corpus.known)
        sample = raw[known[:: len(known) // _SAMPLE + 1]].astype(np.float32)
        if len(known) < max(_DIMENSIONS, 2 * corpus.histories.counts.max(initial=0)):
            # Against itself, one library has no direction. The taxonomy stands in for the literature.
            sample = np.vstack([sample, corpus.catalogue.concept_vectors.astype(np.float32)])
        self._mean = sample.sum(axis=0) / (len(sample) + 1)
        sample -= self._mean
        variances, axes = np.linalg.eigh(sample.T @ sample)
        if len(sample) > _DIMENSIONS:
            variances, axes = variances[-_DIMENSIONS:], axes[:, -_DIMENSIONS:]
        # With this whitening, a dot product with a reader's mean is what ridge regression of their papers
        # against all others would give, at the cost of one covariance for everybody.
        self._whitening = axes / np.sqrt(variances.clip(min=0) + _RIDGE * variances.sum() / len(axes) + 1e-6)
        self.vectors = Vectors.of(lambda rows: self.whitened(raw[rows]), len(raw))

    def whitened(self, vectors: Floats) -> Floats:
        return unit_rows((vectors - self._mean) @ self._whitening)

    @cached_property
    def authors(self) -> sparse.csr_array:
        names, known = self._corpus.content.authors, self._corpus.known
        return unit_sparse_rows(
            with_data(names, rarity(holders_of(names, known)[names.indices], int(known.sum())))
        )

    @cached_property
    def papers_by_author(self) -> sparse.csr_array:
        return self.authors.T.tocsr()


def holders_of(matrix: sparse.csr_array, papers: Mask) -> Ints:
    """How many of those papers have each column."""
    holders, rows = np.zeros(matrix.shape[1], np.int32), np.flatnonzero(papers)
    for start in range(0, len(rows), ROWS_AT_ONCE):
        np.add.at(holders, matrix[rows[start : start + ROWS_AT_ONCE]].indices, np.int32(1))
    return holders


def rarity(holders: Ints, papers: int) -> Floats:
    return np.asarray(np.log((papers + 2) / (holders.astype(np.float32) + 1)))
