"""Rare terms, such as the name of a data set or a language, which text vectors blur."""

import numpy as np
from scipy import sparse

from foreread.arrays import ROWS_AT_ONCE, Ints, Mask, rows_of, unit_sparse_rows, used_columns, with_data
from foreread.corpus import Corpus
from foreread.signals.texts import holders_of, rarity

_COMMON_SHARE = 0.03  # of the known papers
_EMPHASIS = 2.5  # the power of a term's inverse document frequency


class RareTerms:
    """An inverted index of the papers that are ranked by their text: unread ones, or all without a crowd."""

    def __init__(self, corpus: Corpus) -> None:
        self._terms, self._known, self._size = corpus.content.terms, corpus.known, int(corpus.known.sum())
        self._holders = holders_of(self._terms, corpus.known)
        # Terms in use are numbered afresh, as every product pays for each column, used or not.
        used = np.flatnonzero(self._holders)
        self._numbers, self._width = np.zeros(len(self._holders), np.int32), len(used) + 1
        self._numbers[used] = np.arange(1, self._width)
        indexed = corpus.unread if corpus.has_crowd else corpus.unread | corpus.read
        everything = np.arange(len(corpus.catalogue))
        blocks = np.array_split(everything, len(everything) // ROWS_AT_ONCE + 1)
        rows = sparse.vstack([self._rows(block, indexed) for block in blocks], "csr")
        self._papers_by_term = rows.T.tocsr()

    def matches(self, weights: sparse.csr_array) -> sparse.csr_array:
        """Readers × papers, from the readers' weights on their own papers.

        The roots keep one large interest from drowning the others, and one strong match the next.
        """
        own, weights = used_columns(weights)
        profiles = unit_sparse_rows(_roots(weights @ self._rows(own)))
        return _roots(profiles @ self._papers_by_term)

    def _rows(self, papers: Ints, indexed: Mask | None = None) -> sparse.csr_array:
        """Of unit length before the common terms are dropped. With `indexed`, other rows are empty."""
        counts = self._terms[papers]
        owners, holders = papers[rows_of(counts.indptr)], self._holders[counts.indices]
        # A term that only the indexed paper has matches nothing, and would only shrink its other terms.
        matching = holders > 0 if indexed is None else (holders > self._known[owners]) & indexed[owners]
        weights = counts.data * rarity(holders, self._size) ** _EMPHASIS * matching
        entries = weights, self._numbers[counts.indices], counts.indptr
        rows = unit_sparse_rows(sparse.csr_array(entries, shape=(len(papers), self._width)))
        rows.data *= holders <= _COMMON_SHARE * self._size + 5
        rows.eliminate_zeros()
        return rows.copy()


def _roots(matrix: sparse.csr_array) -> sparse.csr_array:
    return with_data(matrix, np.sqrt(matrix.data))  # SciPy's own `sqrt` sorts every row first
