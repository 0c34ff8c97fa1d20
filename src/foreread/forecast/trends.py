"""Which of a reader's present interests are rising or fading."""

from datetime import date

import numpy as np

from foreread.arrays import Floats
from foreread.corpus import Corpus, Histories
from foreread.corpus.days import UNDATED, YEAR
from foreread.results import Trend

_LEAST_READS = 5  # on each side
_LEAST_PAPERS = 3  # on the concept, on its stronger side
_NOTABLE = 1.64  # standard errors between the two shares
_MOST_EACH_WAY = 5


def trends(corpus: Corpus, readers: Histories, months: int) -> list[list[Trend]]:
    """Each reader's last `months` of dated reads against the rest, by a test of two proportions."""
    dated = readers.where((readers.days != UNDATED) & (readers.days <= date.today().toordinal()))
    is_recent = dated.latest(dated.days)[dated.readers] - dated.days < int(months * YEAR / 12)
    sides = dated.where(is_recent), dated.where(~is_recent)
    recent, earlier = (corpus.concepts_of(side).toarray() for side in sides)
    now, before = (side.counts[:, None].clip(min=1) for side in sides)
    pooled = (recent + earlier) / (now + before)
    change = (recent / now - earlier / before) / np.sqrt(
        pooled * (1 - pooled) * (1 / now + 1 / before) + 1e-12
    )
    change *= (np.minimum(now, before) >= _LEAST_READS) & (np.maximum(recent, earlier) >= _LEAST_PAPERS)

    def trend(reader: int, concept: int) -> Trend:
        shares = (
            float(recent[reader, concept] / now[reader, 0]),
            float(earlier[reader, concept] / before[reader, 0]),
        )
        named = corpus.taxonomy.ids[concept], corpus.taxonomy.labels[concept]
        return Trend(*named, "rising" if change[reader, concept] > 0 else "fading", *shares)

    def strongest(changes: Floats) -> list[int]:
        return sorted(np.flatnonzero(changes >= _NOTABLE).tolist(), key=lambda concept: -changes[concept])[
            :_MOST_EACH_WAY
        ]

    return [
        [trend(reader, it) for it in strongest(row) + strongest(-row)] for reader, row in enumerate(change)
    ]
