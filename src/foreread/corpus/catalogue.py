"""What the models know of each paper. Every row depends on its own paper alone."""

import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from foreread.arrays import Floats, Ints, Mask, ends_of, unit_rows
from foreread.corpus.names import person_key, venue_key
from foreread.records import Paper

# Words, names and venues are hashed to columns, so that no vocabulary can carry the future into a backtest.
TERM_COLUMNS = 2**23
NAME_COLUMNS = 2**19
VENUE_COLUMNS = 2**12
_PROJECTED_DIMENSIONS = 384


@dataclass(frozen=True)
class Content:
    """One row a paper."""

    concepts: sparse.csr_array  # at most three weights
    vectors: Floats  # of unit length; 16 bits are plenty
    terms: sparse.csr_array  # 1 + the logarithm of each term's count
    authors: sparse.csr_array
    venues: sparse.csr_array

    @classmethod
    def of(cls, papers: Sequence[Paper], concepts: sparse.csr_array, vectors: Floats | None) -> Self:
        from foreread.classify.terms import terms

        # A title says more, word for word, than an abstract.
        words = _hashed((terms(paper.title) * 2 + terms(paper.abstract) for paper in papers), TERM_COLUMNS)
        authors = _hashed(({*map(person_key, paper.authors)} - {""} for paper in papers), NAME_COLUMNS)
        venues = _hashed(({venue_key(paper.venue)} - {""} for paper in papers), VENUE_COLUMNS)
        vectors = (_projected(words) if vectors is None else vectors).astype(np.float16)
        return cls(sparse.csr_array(concepts, dtype=np.float64), vectors, words, authors, venues)

    @classmethod
    def gathered(cls, parts: Sequence[Self], rows: Ints | slice) -> Self:
        """Some rows of the parts, counted as if they were laid end to end."""

        def column(name: str) -> Any:
            pieces = [getattr(part, name) for part in parts]
            return (sparse.vstack(pieces, "csr") if sparse.issparse(pieces[0]) else np.vstack(pieces))[rows]

        return cls(*(column(field.name) for field in fields(cls)))


@dataclass(frozen=True)
class Catalogue:
    """Every paper, in the order of their ids: a tie broken by row is broken by id."""

    ids: NDArray[np.bytes_]  # UTF-8, which sorts as the text does
    published: Ints  # a day, 1 January where only the year is known, or UNDATED
    public: Mask  # False while only private readers hold it
    content: Content
    concept_vectors: Floats  # of the concepts' labels, for concepts that no paper carries yet

    def __len__(self) -> int:
        return len(self.ids)

    def ids_of(self, rows: Ints) -> list[str]:
        return [paper_id.decode() for paper_id in self.ids[rows].tolist()]

    def rows_of(self, ids: Iterable[str]) -> Ints:
        """The rows of those ids that are in the catalogue."""
        wanted = np.array([paper_id.encode() for paper_id in ids], np.bytes_)
        rows = np.searchsorted(self.ids, wanted)
        inside = rows < len(self)
        return np.asarray(rows[inside][self.ids[rows[inside]] == wanted[inside]])


def _hashed(bags: Iterable[Iterable[str]], width: int) -> sparse.csr_array:
    columns: list[int] = []
    counts: list[int] = []
    sizes = []
    for bag in bags:
        counted = Counter(bag)
        columns += map(zlib.crc32, map(str.encode, counted))
        counts += counted.values()
        sizes.append(len(counted))
    indices = (np.array(columns, np.int64) % width).astype(np.int32)
    ends = ends_of(np.array(sizes, np.int64)).astype(np.int32)
    matrix = sparse.csr_array((np.array(counts, np.float32), indices, ends), shape=(len(sizes), width))
    matrix.sum_duplicates()
    matrix.data = 1 + np.log(matrix.data)
    return matrix


def _projected(terms: sparse.csr_array) -> Floats:
    """Vectors for a classifier that has no encoder: each term adds to one dimension, with its own sign."""
    turns, dimensions = np.divmod(terms.indices, _PROJECTED_DIMENSIONS)
    signed = np.where(turns % 2, terms.data, -terms.data)
    shape = (terms.shape[0], _PROJECTED_DIMENSIONS)
    return unit_rows(sparse.csr_array((signed, dimensions, terms.indptr), shape=shape).toarray())
