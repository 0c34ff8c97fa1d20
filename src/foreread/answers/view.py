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

_NONE: Ints = np.zeros(0, np.int64)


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
    hidden: Callable[[], dict[str, Ints]]  # papers, for each reader who has steered or holds a twin
    settings: Settings
    models: Callable[[int], Models]  # for a horizon
    fetch: Callable[[Ints], dict[int, Paper]]
    _fetched: dict[int, Paper] = field(default_factory=dict)

    def papers(self, rows: Ints) -> dict[int, Paper]:
        """Metadata by row, for at least those rows. A paper that has just been deleted is missing."""
        wanted = set(rows.ravel().tolist()) - {NOTHING}
        self._fetched.update(self.fetch(np.array([row for row in wanted if row not in self._fetched], int)))
        return self._fetched

    def groups(self, *, hiding: bool = True) -> Iterator[tuple[Histories, Steering]]:
        """The readers in order: those who have steered one by one, the others in runs.

        An answer that names no paper can do without `hiding`, which is slow for a large library.
        """
        start, hidden = 0, self.hidden() if hiding else {steer.reader: _NONE for steer in self.steers}
        for special, names in groupby(self.readers.names, lambda name: name if name in hidden else None):
            stop = start + len(list(names))
            yield self.readers[start:stop], self._steering(special, hidden)
            start = stop

    def _steering(self, reader: str | None, hidden: dict[str, Ints]) -> Steering:
        corpus = self.corpus
        if reader is None:
            return Steering(corpus.known)
        steers, allowed = [steer for steer in self.steers if steer.reader == reader], corpus.known.copy()
        allowed[hidden[reader]] = False
        wishes = np.full(len(corpus.taxonomy), "", dtype="U5")
        for steer in reversed(steers):
            if steer.action in ("boost", "mute") and steer.target in corpus.taxonomy.index:
                wishes[beneath(corpus.taxonomy, [corpus.taxonomy.index[steer.target]])] = steer.action

        def wished(action: Action) -> Mask | None:
            return wishes == action if action in wishes else None

        if (muted := wished("mute")) is not None:
            allowed &= ~corpus.papers_on(muted)
        return Steering(allowed, wished("boost"), muted)
