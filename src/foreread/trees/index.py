"""Exact nearest trees, without a matrix of all distances."""

import numpy as np
from scipy import sparse

from foreread.arrays import NOTHING, Floats, Ints, Mask, with_data
from foreread.batches import in_batches
from foreread.trees import kernels

_COMMON_SHARE = 0.03  # from here on, one vector pass over all trees beats visiting a concept's holders
_QUERIES_IN_A_BATCH = 128


class TreeIndex:
    def __init__(self, trees: sparse.csr_array) -> None:
        self.trees = kernels.rows(trees)
        self.size, self.concept_count = trees.shape
        totals = trees.sum(axis=1)
        self._scale = np.iinfo(np.uint16).max / (float(totals.max(initial=0)) or 1)
        self._totals = (totals * self._scale).astype(np.int32)
        by_concept = with_data(trees, (trees.data * self._scale).astype(np.uint16)).T.tocsr()
        is_common = np.diff(by_concept.indptr) > _COMMON_SHARE * self.size
        self._common_rows = np.where(is_common, np.cumsum(is_common) - 1, NOTHING)
        self._common = by_concept[np.flatnonzero(is_common)].toarray()
        self._rare = kernels.rows(by_concept)

    def nearest(
        self, queries: sparse.csr_array, top: int, *, barred: sparse.csr_array, allowed: Mask
    ) -> tuple[Ints, Floats]:
        """The `top` allowed trees closest to each query, ties by row, and their distances.

        `barred` is queries × trees: those that one query may not find, such as its own.
        """
        totals = np.where(allowed, self._totals, np.int32(kernels.BARRED))
        layout = (self.trees, self._scale, totals, self._common_rows, self._common, self._rare)
        (query_ends, *query_entries), (barred_ends, *barred_entries) = map(kernels.rows, (queries, barred))

        def search(part: slice) -> tuple[Ints, Floats]:
            ends = slice(part.start, part.stop + 1)
            some, their_bars = (query_ends[ends], *query_entries), (barred_ends[ends], *barred_entries)
            return kernels.nearest(some, their_bars, *layout, top)  # type: ignore[arg-type]

        found = list(in_batches(search, queries.shape[0], _QUERIES_IN_A_BATCH, "Comparing trees"))
        return np.concatenate([trees for trees, _ in found]), np.concatenate([gaps for _, gaps in found])
