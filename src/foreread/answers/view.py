"""Everything that an answer for some readers needs."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np

from foreread.answers.concepts import beneath
from foreread.arrays import NOTHING, Ints, Mask
from foreread.corpus import Corpus, Histories
from foreread.learn.models import Models
from foreread.records import Paper
from foreread.results import Action, Steer
from foreread.settings import Settings


@dataclass(frozen=True)
class Steering:
    """Feedback as masks. Where a boost and a mute overlap, the later one wins."""

    allowed: Mask  # papers: known, not dismissed, and on no muted concept
    boosted: Mask | None = None  # concepts
    muted: Mask | None = None


@dataclass(frozen=True)
class View:
    corpus: Corpus
    readers: Histories
    steers: list[Steer]  # newest first
    settings: Settings
    models: Callable[[int], Models]  # for a horizon
    fetch: Callable[[Ints], dict[int, Paper]]
    _fetched: dict[int, Paper] = field(default_factory=dict)

    def papers(self, rows: Ints) -> dict[int, Paper]:
        """Metadata by row, for at least those rows. A paper that has just been deleted is missing."""
        wanted = set(rows.ravel().tolist()) - {NOTHING}
        self._fetched.update(self.fetch(np.array([row for row in wanted if row not in self._fetched], int)))
        return self._fetched

    def groups(self) -> Iterator[tuple[Histories, Steering]]:
        """The readers in order: those who have steered one by one, the others in runs."""
        by_reader: dict[str | None, list[Steer]] = {}
        for steer in self.steers:
            by_reader.setdefault(steer.reader, []).append(steer)
        start = 0
        for steerer, names in groupby(self.readers.names, lambda name: name if name in by_reader else None):
            stop = start + len(list(names))
            yield self.readers[start:stop], self._steering(by_reader.get(steerer, []))
            start = stop

    def _steering(self, steers: list[Steer]) -> Steering:
        corpus = self.corpus
        allowed = corpus.known.copy()
        allowed[corpus.catalogue.rows_of(steer.target for steer in steers if steer.action == "dismiss")] = (
            False
        )
        wishes = np.full(len(corpus.taxonomy), "", dtype="U5")
        for steer in reversed(steers):
            if steer.action in ("boost", "mute") and steer.target in corpus.taxonomy.index:
                wishes[beneath(corpus.taxonomy, [corpus.taxonomy.index[steer.target]])] = steer.action

        def wished(action: Action) -> Mask | None:
            return wishes == action if action in wishes else None

        if (muted := wished("mute")) is not None:
            allowed &= ~corpus.papers_on(muted)
        return Steering(allowed, wished("boost"), muted)
