"""From scored candidates to a list: likely to be read, opening new topics, and not all alike."""

import numpy as np

from foreread.arrays import NOTHING, Floats, Ints

_DUPLICATE = 0.92  # the cosine from which two papers count as one
_ALIKE = 0.3  # the cosine from which a paper starts to crowd another
_CROWDING = 1.0
_STILL_NEW = 0.4  # what a concept is worth once the list has a paper on it
_FAMILIAR = 0.15  # the novelty of a paper without a new concept
_RELEVANCE_GIVEN_UP = 0.7  # at explore 1


def relevance_weight(explore: float) -> float:
    return 1 - _RELEVANCE_GIVEN_UP * explore


def novelty_bonus(novelty: Floats, explore: float) -> Floats:
    """`novelty` is the expected number of a paper's concepts that the reader is about to enter."""
    return np.asarray(explore * np.log(novelty + _FAMILIAR))


def select(
    log_chances: Floats,
    vectors: Floats,
    own_cosines: Floats,
    concepts: Ints,
    entering: Floats,
    explore: float,
    top: int,
) -> tuple[Ints, Floats]:
    """Fill each reader's list one place at a time, and return the candidates' places and their worth.

    The first four are readers × candidates (× dimensions, × three concepts). `entering` is readers ×
    concepts: the chance of entering each, with a last column of zeros for NOTHING.
    """
    readers = np.arange(len(log_chances))
    places, worths = np.full((len(readers), top), NOTHING), np.zeros((len(readers), top))
    relevance = np.where(own_cosines < _DUPLICATE, relevance_weight(explore) * log_chances, -np.inf)
    entering, likeness = entering.copy(), np.zeros_like(relevance)
    for place in range(min(top, relevance.shape[1])):
        worth = relevance - _CROWDING * (likeness - _ALIKE).clip(min=0)
        if explore:
            worth += novelty_bonus(entering[readers[:, None, None], concepts].sum(axis=2), explore)
        best = worth.argmax(axis=1)
        places[:, place] = np.where(np.isfinite(worth[readers, best]), best, NOTHING)
        worths[:, place] = np.exp(worth[readers, best])
        likeness = np.maximum(likeness, (vectors @ vectors[readers, best, :, None])[:, :, 0])
        relevance[likeness >= _DUPLICATE] = relevance[readers, best] = -np.inf
        entering[readers[:, None], concepts[readers, best]] *= _STILL_NEW
    return places, worths
