"""Who read what, and when."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from foreread.arrays import Floats, Ints, Mask, ends_of, rows_of
from foreread.corpus.days import NEVER, UNDATED


@dataclass(frozen=True)
class Histories:
    """Some readers' reads: one for each reader and paper, ordered by reader and then by paper."""

    names: Sequence[str]
    ends: Ints  # reader r's reads are ends[r]:ends[r + 1] of the arrays below
    papers: Ints  # rows of the catalogue
    days: Ints  # of the first post, or UNDATED
    repeated: Ints  # the day of a second post, or NEVER
    catalogue_size: int

    @classmethod
    def from_posts(
        cls, names: Sequence[str], readers: Ints, papers: Ints, days: Ints, catalogue_size: int
    ) -> Self:
        """Join posts, given in any order, into reads. A dated post says more than an undated one."""
        pairs = readers.astype(np.int64) * max(catalogue_size, 1) + papers
        order = np.lexsort((np.where(days == UNDATED, NEVER, days), pairs))
        first = np.flatnonzero(np.diff(pairs[order], prepend=-1))
        posted_again = np.diff(first, append=len(order)) > 1
        repeated = np.full(len(first), NEVER, np.int32)
        repeated[posted_again] = days[order[first[posted_again] + 1]]
        reads = order[first]
        ends = ends_of(np.bincount(readers[reads], minlength=len(names)))
        return cls(
            names,
            ends,
            papers[reads].astype(np.int32),
            days[reads].astype(np.int32),
            repeated,
            catalogue_size,
        )

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, chosen: slice | Ints | Mask) -> Self:
        """The histories of some of the readers."""
        rows = np.arange(len(self))[chosen]
        counts = self.counts[rows]
        ends = ends_of(counts)
        reads = np.arange(ends[-1]) + np.repeat(self.ends[rows] - ends[:-1], counts)
        return self._take(reads, [self.names[row] for row in rows], ends)

    def where(self, kept: Mask) -> Self:
        """The same readers with some of their reads."""
        return self._take(kept, self.names, ends_of(np.bincount(self.readers[kept], minlength=len(self))))

    def before(self, limits: int | Ints, published: Ints) -> Self:
        """What was read before a day, which may be given for each read.

        An undated read is past from its paper's publication on.
        """
        past = replace(self, repeated=np.where(self.repeated < limits, self.repeated, NEVER))
        return past.where(self.likely_days(published) < limits)

    def likely_days(self, published: Ints) -> Ints:
        return np.where(self.days == UNDATED, published[self.papers], self.days)

    def of(self, reader: int) -> Ints:
        return self.papers[self.ends[reader] : self.ends[reader + 1]]

    def matrix(self, weights: Floats | None = None) -> sparse.csr_array:
        """Readers × papers, with a weight for each read or else ones."""
        data = np.ones(len(self.papers), np.float32) if weights is None else weights
        shape = (len(self), self.catalogue_size)
        return sparse.csr_array((data, self.papers, self.ends.astype(np.int32)), shape=shape)

    def shares(self, weights: Floats | None = None) -> sparse.csr_array:
        """The same matrix with each reader's row summing to 1."""
        if weights is None:
            weights = np.ones(len(self.papers))
        totals = np.bincount(self.readers, weights, len(self))
        return self.matrix((weights / np.maximum(totals, 1e-30)[self.readers]).astype(weights.dtype))

    def latest(self, values: Ints) -> Ints:
        """Each reader's greatest value, given one for each read; 0 for a reader with no reads."""
        greatest = np.zeros(len(self), values.dtype)
        np.maximum.at(greatest, self.readers, values)
        return greatest

    @cached_property
    def counts(self) -> Ints:
        return np.diff(self.ends)

    @cached_property
    def day_counts(self) -> Ints:
        """On how many different days each reader read."""
        return np.bincount(np.unique(self.readers * NEVER + self.days) // NEVER, minlength=len(self))

    @cached_property
    def readers(self) -> Ints:
        """The reader of each read."""
        return rows_of(self.ends)

    def _take(self, reads: Ints | Mask, names: Sequence[str], ends: Ints) -> Self:
        arrays = self.papers[reads], self.days[reads], self.repeated[reads]
        return type(self)(names, ends, *arrays, self.catalogue_size)
