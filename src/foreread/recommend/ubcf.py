"""The paper's collaborative baseline (section 4.3), after Nadee et al. 2013."""

import numpy as np
from scipy import sparse

from foreread.arrays import NOTHING, Floats, best_columns, sparse_rows, unit_sparse_rows
from foreread.corpus import Corpus, Histories
from foreread.corpus.days import NEVER
from foreread.recommend.method import Reason, Scorer


def _ratings(readers: Histories) -> sparse.csr_array:
    """1 for a paper posted once, 2 for one posted more often."""
    return readers.matrix(1.0 + (readers.repeated != NEVER))


def _shared_ratings(corpus: Corpus) -> tuple[sparse.csr_array, sparse.csr_array]:
    ratings = _ratings(corpus.histories)
    return ratings, unit_sparse_rows(ratings).T.tocsr()


class UserBasedFiltering(Scorer):
    """Papers by their mean rating among the s readers whose ratings are closest by cosine."""

    def scores(self, readers: Histories) -> Floats:
        others = self.corpus.histories
        ratings, directions = self.corpus.derived(_shared_ratings)
        cosines = (unit_sparse_rows(_ratings(readers)) @ directions).toarray().round(10)
        cosines[sparse_rows(self.corpus.rows_of(readers)[:, None], len(others)).nonzero()] = -np.inf
        cosines[:, others.counts == 0] = cosines[readers.counts == 0] = -np.inf
        closest, _ = best_columns(cosines, min(self.settings.s, max(len(others), 1)))
        sums = (sparse_rows(closest, len(others)) @ ratings).tocoo()
        means = np.full(sums.shape, -np.inf)
        means[sums.coords] = sums.data / (closest != NOTHING).sum(axis=1)[sums.row]
        return means

    def reasons(self, paper: int, score: float) -> list[Reason]:
        return [Reason(f"Mean rating {score:.2f} among the readers whose papers are most like yours")]
