"""A past and the future that followed it. Models learn from splits and are judged on them."""

from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from foreread.arrays import Ints, Mask
from foreread.corpus.corpus import Corpus
from foreread.corpus.days import NEVER, UNDATED, day_of, months_after
from foreread.corpus.histories import Histories

LEAST_PAST_READS = 5
_PAST_SHARE = 0.6


@dataclass(frozen=True)
class Split:
    corpus: Corpus  # all that a model may see
    past: Histories
    future: Histories  # of the same readers
    candidates: Mask

    def __len__(self) -> int:
        return len(self.past)

    def __getitem__(self, chosen: slice | Ints | Mask) -> Self:
        return replace(self, past=self.past[chosen], future=self.future[chosen])

    def sample(self, size: int) -> Self:
        """At most `size` of the readers, the same ones each time."""
        return self[np.sort(np.random.default_rng(0).permutation(len(self))[:size])]

    @cached_property
    def future_concepts(self) -> sparse.csr_array:
        """Readers × concepts: how many later papers carry a concept that none of the earlier ones did."""
        later = self.corpus.concepts_of(self.future)
        unseen = later - later.multiply(self.corpus.concepts_of(self.past) > 0)
        unseen.eliminate_zeros()
        return unseen


def paper_split(corpus: Corpus, readers: Histories) -> Split:
    """The paper's protocol: each reader's first 60% of reads are their past, whatever the date."""

    def past_of(histories: Histories) -> Histories:
        return histories.before(_cut_days(histories)[histories.readers], corpus.catalogue.published)

    future = readers.where(readers.days >= _cut_days(readers)[readers.readers])
    split = Split(
        replace(corpus, histories=past_of(corpus.histories)), past_of(readers), future, corpus.known
    )
    return split[(readers.counts >= LEAST_PAST_READS) & (np.diff(split.future_concepts.indptr) > 0)]


def _cut_days(readers: Histories) -> Ints:
    """The change of date nearest to 60% of each reader's dated reads, the earlier of two; else NEVER."""
    dated = readers.where(readers.days != UNDATED)
    days = dated.days[np.lexsort((dated.days, dated.readers))]
    earlier = np.arange(len(days)) - dated.ends[dated.readers]
    changes = np.flatnonzero((earlier > 0) & (np.diff(days, prepend=0) > 0))
    owners = dated.readers[changes]
    misses = np.abs(earlier[changes] - _PAST_SHARE * dated.counts[owners]).round(6)
    order = np.lexsort((misses, owners))
    cut_readers, nearest = np.unique(owners[order], return_index=True)
    cuts = np.full(len(readers), NEVER)
    cuts[cut_readers] = days[changes[order[nearest]]]
    return cuts


def backtest_split(corpus: Corpus, readers: Histories, cutoff: date, months: int) -> Split:
    """One cut-off for everybody; the candidates are the papers that somebody had read by then."""
    earlier = corpus.as_of(cutoff)
    # An unread paper may be in the workspace only because of a later read, so no model gets to know of it.
    earlier = replace(earlier, catalogue=replace(earlier.catalogue, public=earlier.read))
    future = readers.where(_within(readers.days, cutoff, months))
    split = Split(earlier, earlier.past(readers), future, earlier.read)
    return split[(split.past.counts >= LEAST_PAST_READS) & (future.counts >= 3)]


def new_papers_split(corpus: Corpus, readers: Histories, cutoff: date, months: int) -> Split:
    """The same cut-off, but the candidates are all papers published in the window, read or not."""
    earlier = corpus.as_of(cutoff)
    candidates = corpus.known & _within(corpus.catalogue.published, cutoff, months)
    future = readers.where(_within(readers.days, cutoff, months) & candidates[readers.papers])
    split = Split(earlier, earlier.past(readers), future, candidates)
    return split[(split.past.counts >= LEAST_PAST_READS) & (future.counts >= 2)]


def latest_cutoff(last_day: int, months: int) -> date:
    """The cut-off whose window ends with that day."""
    return months_after(date.fromordinal(last_day + 1), -months)


def _within(days: Ints, cutoff: date, months: int) -> Mask:
    return (days >= day_of(cutoff)) & (days < day_of(months_after(cutoff, months)))
