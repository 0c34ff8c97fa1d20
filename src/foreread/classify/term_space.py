"""TF-IDF vectors. Terms and weights come from the taxonomy and training papers, never a workspace."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from scipy import sparse

from foreread.arrays import ends_of, unit_sparse_rows

Bag = Counter[str]


class TermSpace:
    """A term weighs (1 + ln count) × (1 + ln((1 + documents) / (1 + documents with the term)))."""

    def __init__(self, documents: Sequence[Bag]) -> None:
        frequencies = Counter(term for document in documents for term in document)
        self._columns = {term: column for column, term in enumerate(frequencies)}
        self._idf = 1 + np.log((1 + len(documents)) / (1 + np.array(list(frequencies.values()), np.float64)))

    def vectors(self, bags: Iterable[Bag]) -> sparse.csr_array:
        """Bags × terms, of unit length; terms that no document has are ignored."""
        columns: list[int] = []
        counts: list[int] = []
        sizes = []
        for bag in bags:
            known = [term for term in bag if term in self._columns]
            columns += map(self._columns.__getitem__, known)
            counts += map(bag.__getitem__, known)
            sizes.append(len(known))
        indices = np.array(columns, np.int32)
        weights = (1 + np.log(np.array(counts, np.float64))) * self._idf[indices]
        ends = ends_of(np.array(sizes, np.int64)).astype(np.int32)
        return unit_sparse_rows(sparse.csr_array((weights, indices, ends), (len(sizes), len(self._columns))))
