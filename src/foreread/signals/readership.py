"""What the shared reads say about papers and readers."""

from datetime import date
from functools import cached_property

import numpy as np
from scipy import sparse

from foreread.arrays import Floats, Ints, unit_rows, unit_sparse_rows
from foreread.corpus import Corpus, Histories
from foreread.corpus.days import NEVER, UNDATED, YEAR
from foreread.signals.texts import Texts
from foreread.signals.vectors import Vectors

LONG_TERM, SHORT_TERM = 3, 0.7  # half-lives of an interest, in years
_PRIOR_READS = 100  # keeps the shares of a few reads modest
_OLDEST = 12  # years; anything older, or of unknown age, counts as this old


def years_between(earlier: Ints, later: Ints | int) -> Floats:
    return np.asarray(((later - earlier) / YEAR).clip(0, _OLDEST), np.float32)


def interest(corpus: Corpus, readers: Histories, half_life: float) -> sparse.csr_array:
    """Readers × papers, each row summing to 1: how much a paper says about what its reader wants now.

    Older publications count less too, which is all there is to go by in a library without dates.
    """

    def ages(days: Ints) -> Floats:
        days = days.clip(max=date.today().toordinal())
        return years_between(days, readers.latest(days)[readers.readers])

    published = corpus.catalogue.published
    return readers.shares(
        0.5 ** (ages(readers.likely_days(published)) / half_life + ages(published[readers.papers]) / 6)
    )


class Readership:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._histories = corpus, corpus.histories
        self._days = corpus.histories.likely_days(corpus.catalogue.published)
        self._ages = years_between(self._days, corpus.last_day)
        self.recent = self.reads(half_life=2)

    def reads(self, half_life: float) -> sparse.csr_array:
        """Readers × papers, each read fading with its age in years."""
        return self._histories.matrix(0.5 ** (self._ages / half_life))

    @cached_property
    def first_read(self) -> Ints:
        first = np.full(self._histories.catalogue_size, NEVER, np.int32)
        np.minimum.at(first, self._histories.papers, self._days)
        return first

    @cached_property
    def directions(self) -> Floats:
        """Each reader's interest as one unit vector."""
        weights = interest(self._corpus, self._histories, LONG_TERM)
        return unit_rows(self._corpus.derived(Texts).vectors.sums(weights))

    def distinctive(self, directions: Floats) -> Floats:
        """How those readers differ from the usual one."""
        return unit_rows(directions - self._usual) * directions.any(axis=1, keepdims=True)

    @cached_property
    def audiences(self) -> Vectors:
        """For each paper, what sets its recent readers apart; its own text counts as one more reader."""
        reads, readers = self.recent.T.tocsr(), self.distinctive(self.directions)
        texts = self._corpus.derived(Texts).vectors
        return Vectors.of(lambda papers: reads[papers] @ readers + texts[papers], reads.shape[0])

    @cached_property
    def usual_audience(self) -> Floats:
        shares = self.recent.sum(axis=0) / (self.recent.sum() + _PRIOR_READS)
        return self.audiences.sums(sparse.csr_array(shares[None]))

    def overlap(self, weights: sparse.csr_array) -> sparse.csr_array:
        """The cosine between those rows of papers and each shared reader's recent reads."""
        return unit_sparse_rows(weights) @ self._readers_by_paper

    def same_day_overlap(self, readers: Histories) -> sparse.csr_array:
        """How much each shared reader took up on the same day as those readers: a collaborator's mark."""
        occasions, attendance = self._occasions
        theirs = _occasion(readers)
        places = np.searchsorted(occasions, theirs)
        attended = (occasions[places] == theirs) & (readers.days != UNDATED)
        shape = (len(readers), len(occasions))
        return sparse.csr_array((attended.astype(np.float32), places, readers.ends), shape=shape) @ attendance

    @cached_property
    def _usual(self) -> Floats:
        # A handful of readers says little about what is usual.
        return np.asarray(
            self.directions.sum(axis=0) / (np.count_nonzero(self._histories.counts) + 20.0), np.float32
        )

    @cached_property
    def _readers_by_paper(self) -> sparse.csr_array:
        return unit_sparse_rows(self.recent).T.tocsr()

    @cached_property
    def _occasions(self) -> tuple[Ints, sparse.csr_array]:
        end = np.iinfo(np.int64).max
        occasions, of_read, sizes = np.unique(
            _occasion(self._histories), return_inverse=True, return_counts=True
        )
        weights = self.recent.data / sizes[of_read].astype(np.float32)
        shape = (len(self._histories), len(occasions) + 1)
        return np.append(occasions, end), sparse.csr_array(
            (weights, of_read, self._histories.ends), shape=shape
        ).T.tocsr()


def _occasion(readers: Histories) -> Ints:
    """One number for each read's paper and day."""
    return readers.papers.astype(np.int64) * NEVER + readers.days
