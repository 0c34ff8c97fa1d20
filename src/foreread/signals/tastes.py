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
    rows_of,
    sparse_rows,
    unit_rows,
    with_data,
)
from foreread.corpus import Corpus, Histories
from foreread.settings import Settings
from foreread.signals.readership import LONG_TERM, SHORT_TERM, Readership, interest
from foreread.signals.texts import Texts

_NEIGHBOURS = Settings.h
_CO_READERS = 50
_COLLABORATORS = 10


class Tastes:
    def __init__(self, corpus: Corpus, readers: Histories) -> None:
        self.corpus, self.readers = corpus, readers
        self.texts, self.readership = corpus.derived(Texts), corpus.derived(Readership)
        self.weights = interest(corpus, readers, LONG_TERM)
        self.mean = self.weights @ self.texts.vectors
        self.direction = unit_rows(self.mean)
        self._rows = corpus.rows_of(readers)

    @cached_property
    def recent_direction(self) -> Floats:
        return unit_rows(interest(self.corpus, self.readers, SHORT_TERM) @ self.texts.vectors)

    @cached_property
    def distinctive(self) -> Floats:
        return self.readership.distinctive(self.direction)

    @cached_property
    def entered(self) -> Mask:
        """Readers × concepts."""
        return np.asarray(self.corpus.concepts_of(self.readers).toarray() > 0)

    @cached_property
    def neighbours(self) -> Ints:
        """The published method's h closest readers by concept tree."""
        if len(self.corpus.histories) <= (self._rows != NOTHING).all():
            return np.full((len(self.readers), 1), NOTHING)  # spares a lone reader the compiler's start-up

        from foreread.trees.community import Communities

        return self.corpus.derived(Communities).neighbours(self.readers, _NEIGHBOURS)[0]

    @cached_property
    def community(self) -> sparse.csr_array:
        """Readers × shared readers, like the next two: weights that sum to at most 1."""
        return sparse_rows(self.neighbours, len(self.corpus.histories)) / np.float32(_NEIGHBOURS)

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
        weights = with_data(closest, closest.data**power)
        # The constant keeps a faint overlap faint.
        return with_data(
            weights, weights.data / np.repeat(weights.sum(axis=1) + 0.1, np.diff(weights.indptr))
        )
