"""The paper's collaborative baseline (section 4.3), after Nadee et al. 2013."""

import numpy as np
from scipy import sparse

from foreread.arrays import NOTHING, Ints, best_columns, best_in_rows, rows_of, sparse_rows, unit_sparse_rows
from foreread.corpus import Corpus, Histories
from foreread.corpus.days import NEVER
from foreread.recommend.method import Ranking, Reason, Request, explained
from foreread.settings import Settings


def _ratings(readers: Histories) -> sparse.csr_array:
    """1 for a paper posted once, 2 for one posted more often."""
    return readers.matrix(1.0 + (readers.repeated != NEVER))


def _shared_ratings(corpus: Corpus) -> tuple[sparse.csr_array, sparse.csr_array]:
    ratings = _ratings(corpus.histories)
    return ratings, unit_sparse_rows(ratings).T.tocsr()


class UserBasedFiltering:
    """Papers by their mean rating among the s readers whose ratings are closest by cosine."""

    def __init__(self, corpus: Corpus, settings: Settings) -> None:
        self.corpus = corpus
        self.settings = settings

    def rank(self, request: Request) -> Ranking:
        return self.rank_among(self.members(request.readers), request)

    def rank_among(self, closest: Ints, request: Request) -> Ranking:
        readers = request.readers
        sums = sparse_rows(closest, len(self.corpus.histories)) @ self.corpus.derived(_shared_ratings)[0]
        sums = sums - sums.multiply(readers.matrix())
        sums.sort_indices()
        rows, open_to_them = rows_of(sums.indptr), request.allowed[sums.indices] & (sums.data > 0)
        entries = rows[open_to_them], sums.indices[open_to_them], sums.data[open_to_them]
        papers, means = best_in_rows(*entries, len(readers), request.top)
        means /= (closest != NOTHING).sum(axis=1, keepdims=True).clip(min=1)

        def why(reader: int, place: int) -> list[Reason]:
            return [Reason(f"Mean rating {means[reader, place]:.2f} among the readers most like you")]

        return explained(request, papers, means, why)

    def members(self, readers: Histories) -> Ints:
        others, (_, directions) = self.corpus.histories, self.corpus.derived(_shared_ratings)
        cosines = (unit_sparse_rows(_ratings(readers)) @ directions).toarray().round(10)
        # Too small to reorder cosines, this breaks their many ties by id before they slow the search.
        cosines -= np.linspace(0, 1e-11, len(others))
        cosines[sparse_rows(self.corpus.rows_of(readers)[:, None], len(others)).nonzero()] = -np.inf
        cosines[:, others.counts == 0] = cosines[readers.counts == 0] = -np.inf
        return best_columns(cosines, min(self.settings.s, max(len(others), 1)))[0]
