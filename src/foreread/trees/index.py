"""Exact nearest trees, without a matrix of all distances."""

import numpy as np
from scipy import sparse

from foreread.arrays import NOTHING, Floats, Ints, Mask
from foreread.batches import at_once, slices, tracked
from foreread.trees import kernels, search

_QUERIES_IN_A_BATCH = 256


class TreeIndex:
    def __init__(self, trees: sparse.csr_array) -> None:
        self.trees = kernels.rows(trees)
        self.size, self.concept_count = trees.shape
        self._rounded = search.rounded(self.trees, self.concept_count)

    def nearest(
        self, queries: sparse.csr_array, top: int, *, barred: sparse.csr_array, allowed: Mask
    ) -> tuple[Ints, Floats]:
        """The `top` allowed trees closest to each query, ties by row, and their distances.

        `barred` is queries × trees: those that one query may not find, such as its own.
        """
        index = self._rounded._replace(starts=self._rounded.starts.copy())
        index.starts[: self.size] *= allowed
        asked, shape = (kernels.rows(queries), kernels.rows(barred)), (queries.shape[0], top)
        closest, distances = np.full(shape, NOTHING), np.full(shape, np.inf)

        def fill(part: slice) -> None:
            search.nearest(*asked, part.start, self.trees, index, closest[part], distances[part])

        parts = slices(len(closest), _QUERIES_IN_A_BATCH)
        list(tracked(at_once(fill, parts), "Comparing trees", len(parts)))
        return closest, distances
