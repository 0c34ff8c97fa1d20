"""A batch of readers as the signals see them: their interests, and the shared readers who are like them."""

from functools import cached_property

import numpy as np
from scipy import sparse

from foreread.arrays import (
    NOTHING,
    Floats,
    Ints,
    Mask,
    best_entries,
    row_totals,
    rows_of,
    sparse_rows,
    unit_rows,
    unit_sparse_rows,
    with_data,
)
from foreread.corpus import Corpus, Histories
from foreread.recent import Recent
from foreread.signals.readership import LONG_TERM, SHORT_TERM, Readership, interest
from foreread.signals.texts import Texts

_NEIGHBOURS = 21  # the weights are made for this many, so tuning `h` for `cct` leaves it alone
_CO_READERS = 50
_COLLABORATORS = 10
_REMEMBERED = 8  # readers


class Tastes:
    def __init__(self, corpus: Corpus, readers: Histories) -> None:
        self.corpus, self.readers = corpus, readers
        self.texts, self.readership = corpus.derived(Texts), corpus.derived(Readership)
        self.weights = interest(corpus, readers, LONG_TERM)
        self.direction = unit_rows(self.texts.vectors.sums(self.weights))
        self._rows = corpus.rows_of(readers)

    @cached_property
    def recent_direction(self) -> Floats:
        return unit_rows(self.texts.vectors.sums(interest(self.corpus, self.readers, SHORT_TERM)))

    @cached_property
    def distinctive(self) -> Floats:
        return self.readership.distinctive(self.direction)

    @cached_property
    def entered(self) -> Mask:
        """Readers × concepts."""
        return self.corpus.entered_by(self.readers)

    @cached_property
    def audience(self) -> Floats:
        """What sets apart the people who read the reader's papers."""
        own = self.readership.audiences.sums(self.weights)
        return unit_rows((own - self.readership.usual_audience) * own.any(axis=1, keepdims=True))

    @cached_property
    def venues(self) -> sparse.csr_array:
        """Readers × venues: the share of the reader's interest that lies in each."""
        return self.weights @ self.corpus.content.venues

    @cached_property
    def by_own_authors(self) -> sparse.csr_array:
        """Readers × papers: how much a paper's authors figure in the reader's papers."""
        return unit_sparse_rows(self.weights @ self.texts.authors) @ self.texts.papers_by_author

    @cached_property
    def neighbours(self) -> Ints:
        """The published method's closest readers by concept tree."""
        if len(self.corpus.histories) <= (self._rows != NOTHING).all():
            return np.full((len(self.readers), 1), NOTHING)  # spares a lone reader the compiler's start-up

        from foreread.trees.community import Communities

        return self.corpus.derived(Communities).neighbours(self.readers, _NEIGHBOURS)[0]

    @cached_property
    def community(self) -> sparse.csr_array:
        """Readers × shared readers, like the next two: weights that sum to at most 1."""
        shares = np.full(self.neighbours.shape, 1 / _NEIGHBOURS, np.float32)
        return sparse_rows(self.neighbours, len(self.corpus.histories), shares)

    @cached_property
    def co_readers(self) -> sparse.csr_array:
        """Those who hold the same papers."""
        return self._closest(self.readership.overlap(self.weights), _CO_READERS, power=1)

    @cached_property
    def collaborators(self) -> sparse.csr_array:
        """Those who took up the same papers on the same days."""
        return self._closest(self.readership.same_day_overlap(self.readers), _COLLABORATORS, power=2)

    def nearest_own(self, vectors: Floats) -> tuple[Ints, Floats]:
        """For readers × places × dimensions: the reader's own paper that is nearest to each, and its cosine.

        It keeps separate interests apart, where a mean would blur them.
        """
        nearest, greatest = np.full(vectors.shape[:2], NOTHING), np.zeros(vectors.shape[:2], np.float32)
        for reader in np.flatnonzero(self.readers.counts).tolist():
            own = self.readers.of(reader)
            cosines = vectors[reader] @ self.texts.vectors[own].T
            places = cosines.argmax(axis=1)
            nearest[reader], greatest[reader] = own[places], cosines[np.arange(len(places)), places]
        return nearest, greatest

    def _closest(self, overlap: sparse.csr_array, count: int, power: int) -> sparse.csr_array:
        overlap.data[overlap.indices == self._rows[rows_of(overlap.indptr)]] = 0
        closest = best_entries(overlap, count)
        weights = closest.data**power
        # The constant keeps a faint overlap faint.
        return with_data(closest, weights / (row_totals(weights, closest.indptr) + 0.1))


def tastes_of(corpus: Corpus, readers: Histories) -> Tastes:
    """One reader's are kept for a while, since a page or a digest asks several things about them."""
    if len(readers) != 1:
        return Tastes(corpus, readers)
    key = readers.names[0], readers.papers.tobytes(), readers.days.tobytes()
    return corpus.derived(_memory).get(key, lambda: Tastes(corpus, readers))


def _memory(corpus: Corpus) -> Recent:
    return Recent(_REMEMBERED)
