"""More of the same, as most recommenders give: the papers closest to the mean of a reader's own."""

import numpy as np

from foreread.arrays import Floats
from foreread.corpus import Histories
from foreread.recommend.method import Reason, Scorer
from foreread.signals.tastes import Tastes


class SimilarText(Scorer):
    def scores(self, readers: Histories) -> Floats:
        tastes = Tastes(self.corpus, readers)
        cosines = tastes.texts.vectors.products(tastes.direction, np.arange(readers.catalogue_size))
        return np.where(readers.counts[:, None] > 0, cosines, -np.inf)

    def reasons(self, paper: int, score: float) -> list[Reason]:
        return [Reason(f"Its text has a cosine of {score:.2f} to that of your papers")]
