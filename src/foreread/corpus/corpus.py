"""Papers and shared reads, as they were known at one moment."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from typing import Any, Self, TypeVar, TypeVarTuple

import numpy as np
from scipy import sparse

from foreread.arrays import NOTHING, Ints, Mask, ones_at, rows_of
from foreread.batches import one_blas_thread
from foreread.classify.classifier import CONCEPTS_A_PAPER
from foreread.corpus.catalogue import Catalogue, Content
from foreread.corpus.days import NEVER, day_of, last_of
from foreread.corpus.histories import Histories
from foreread.taxonomy.tree import Taxonomy

CROWD = 20  # readers

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


@dataclass(frozen=True, eq=False)
class Corpus:
    """All that a model may see. A private reader is never in it; their history is a query against it."""

    taxonomy: Taxonomy
    catalogue: Catalogue
    histories: Histories  # the shared readers, in the order of their names
    alpha: float
    cutoff: int = NEVER  # nothing from this day on is known
    _derived: dict[object, Any] = field(default_factory=dict, init=False, repr=False)

    def as_of(self, when: date | None) -> Self:
        """The only way to the past: what was known before that date."""
        if when is None:
            return self
        earlier = replace(self, cutoff=min(day_of(when), self.cutoff))
        return replace(earlier, histories=earlier.past(self.histories))

    def past(self, readers: Histories) -> Histories:
        """Any readers' histories, up to this corpus's cut-off."""
        return readers.before(self.cutoff, self.catalogue.published)

    def derived(self, build: Callable[[Self, *Arguments], T], *arguments: *Arguments) -> T:
        """`build(self, *arguments)`, made once and shared by every model that asks for it."""
        if (build, arguments) not in self._derived:
            with one_blas_thread():
                self._derived[build, arguments] = build(self, *arguments)
        return self._derived[build, arguments]  # type: ignore[no-any-return]

    def forget(self) -> None:
        """Free what was derived. It refers back to the corpus, so it would linger until a full collection."""
        self._derived.clear()

    def rows_of(self, readers: Histories) -> Ints:
        """Where those readers stand in the corpus, so that nobody is their own neighbour."""
        return np.array([self._reader_rows.get(name, NOTHING) for name in readers.names], np.int64)

    def concepts_of(self, readers: Histories) -> sparse.csr_array:
        """Readers × concepts: how many of a reader's papers carry each concept."""
        return readers.matrix() @ self.carries

    def papers_on(self, concepts: Mask) -> Mask:
        return np.asarray(self.carries @ concepts > 0)

    def entered_by(self, readers: Histories) -> Mask:
        """Readers × concepts: whether any of a reader's papers carries each."""
        entered = np.zeros((len(readers), len(self.taxonomy) + 1), bool)
        entered[readers.readers[:, None], self.concept_table[readers.papers]] = True
        return entered[:, :NOTHING]

    @property
    def content(self) -> Content:
        return self.catalogue.content

    @cached_property
    def carries(self) -> sparse.csr_array:
        """Papers × concepts: 1 for a paper's own concepts, without their ancestors."""
        return ones_at(self.content.concepts)

    @cached_property
    def concept_table(self) -> Ints:
        """Papers × their concepts, padded with NOTHING."""
        carries, papers = self.carries, rows_of(self.carries.indptr)
        table = np.full((len(self.catalogue), CONCEPTS_A_PAPER), NOTHING, np.int32)
        table[papers, np.arange(carries.nnz) - carries.indptr[papers]] = carries.indices
        return table

    @cached_property
    def popularity(self) -> Ints:
        """How many shared readers hold each paper."""
        return np.bincount(self.histories.papers, minlength=len(self.catalogue))

    @cached_property
    def read(self) -> Mask:
        return self.popularity > 0

    @cached_property
    def has_crowd(self) -> bool:
        """Whether there are enough readers for their number to say more than one person's whims."""
        return bool(np.count_nonzero(self.histories.counts) >= CROWD)

    @cached_property
    def unread(self) -> Mask:
        """Public papers that nobody has read, with any that are published after the cut-off."""
        return self.catalogue.public & ~self.read

    @cached_property
    def reads(self) -> sparse.csr_array:
        """Shared readers × papers."""
        return self.histories.matrix()

    @cached_property
    def known(self) -> Mask:
        """The papers that may be recommended."""
        return np.asarray(self.read | (self.catalogue.public & (self.catalogue.published < self.cutoff)))

    @cached_property
    def last_day(self) -> int:
        """The present, as far as the reads tell. Ages count from it, so an idle workspace never fades."""
        return last_of(self.histories.likely_days(self.catalogue.published))

    @cached_property
    def _reader_rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.histories.names)}
