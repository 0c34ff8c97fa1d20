"""What the shared readers have lately been reading, the same for everybody."""

import numpy as np

from foreread.arrays import Floats, Ints
from foreread.corpus import Corpus, Histories
from foreread.recommend.method import Reason, Scorer, unentered_concepts
from foreread.signals.readership import Readership


def _recent_reads(corpus: Corpus) -> Floats:
    return np.asarray(corpus.derived(Readership).reads(half_life=1).sum(axis=0))


class RecentlyPopular(Scorer):
    def scores(self, readers: Histories) -> Floats:
        scores = np.where(self.corpus.read, self.corpus.derived(_recent_reads), -np.inf)
        return np.broadcast_to(scores, (len(readers), len(scores)))

    def reasons(self, paper: int, score: float) -> list[Reason]:
        return [Reason(f"In the library of {self.corpus.popularity[paper]} of the readers here")]

    def forecast(self, readers: Histories, top: int) -> tuple[Ints, None]:
        return unentered_concepts(
            self.corpus, readers, self.corpus.derived(_recent_reads) @ self.corpus.carries, top
        ), None
