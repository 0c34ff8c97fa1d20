"""Rare terms, such as the name of a data set or a language, which text vectors blur."""

import numpy as np
from scipy import sparse

from foreread.arrays import Ints, Mask, rows_of, unit_sparse_rows, with_data
from foreread.corpus import Corpus
from foreread.signals.texts import holders_of, rarity

_COMMON_SHARE = 0.03  # of the known papers
_EMPHASIS = 2.5  # the power of a term's inverse document frequency
_ROWS_AT_ONCE = 20_000


class RareTerms:
    """An inverted index of the papers that nobody has read."""

    def __init__(self, corpus: Corpus) -> None:
        self._terms, self._known = corpus.content.terms, corpus.known
        known = int(corpus.known.sum())
        self._holders = holders_of(self._terms, corpus.known)
        self._weights = rarity(self._holders, known) ** _EMPHASIS
        self._is_rare = self._holders <= _COMMON_SHARE * known + 5
        unread = corpus.unread
        blocks = [
            self._rows(np.arange(start, min(start + _ROWS_AT_ONCE, len(unread))), unread)
            for start in range(0, len(unread), _ROWS_AT_ONCE)
        ]
        self._papers_by_term = sparse.vstack(blocks, "csr").T.tocsr()

    def matches(self, weights: sparse.csr_array) -> sparse.csr_array:
        """Readers × unread papers, from the readers' weights on their own papers.

        The roots keep one large interest from drowning the others, and one strong match the next.
        """
        own = np.unique(weights.indices)
        profiles = _roots(weights[:, own] @ self._rows(own))
        return _roots(unit_sparse_rows(profiles) @ self._papers_by_term)

    def _rows(self, papers: Ints, indexed: Mask | None = None) -> sparse.csr_array:
        counts = self._terms[papers]
        owners = papers[rows_of(counts.indptr)]
        # A term that only this paper has matches nothing, and would only shrink its other terms.
        shared = self._holders[counts.indices] > (0 if indexed is None else self._known[owners])
        rows = unit_sparse_rows(with_data(counts, counts.data * self._weights[counts.indices] * shared))
        rows.data *= self._is_rare[counts.indices] & (True if indexed is None else indexed[owners])
        rows.eliminate_zeros()
        return rows.copy()


def _roots(matrix: sparse.csr_array) -> sparse.csr_array:
    return with_data(matrix, np.sqrt(matrix.data))  # SciPy's own `sqrt` sorts every row first
