"""From scored candidates to a list: likely to be read, opening new topics, and not all alike."""

import numpy as np

from foreread.arrays import NOTHING, Floats, Ints
from foreread.corpus import Corpus
from foreread.signals.shortlist import at, promising
from foreread.signals.texts import Texts

DUPLICATE = 0.92  # the cosine from which two papers count as one
_ALIKE = 0.3  # the cosine from which a paper starts to crowd another
_STILL_NEW = 0.4  # what a concept is worth once the list has a paper on it
_FAMILIAR = 0.15  # the novelty of a paper without a new concept
_RELEVANCE_GIVEN_UP = 0.7  # at explore 1
_FINALISTS = 60  # more than the list's length


def novelty_bonus(novelty: Floats, explore: float) -> Floats:
    """What novelty adds to the logarithm of a paper's chance of being read.

    Novelty is the expected number of the paper's concepts that the reader is about to enter.
    """
    return np.asarray(explore / (1 - _RELEVANCE_GIVEN_UP * explore) * np.log(novelty + _FAMILIAR))


def select(
    corpus: Corpus, papers: Ints, log_chances: Floats, entering: Floats, explore: float, top: int
) -> tuple[Ints, Floats]:
    """Fill each reader's list one place at a time. Returns columns of `papers`, and what each was worth.

    `entering` is readers × concepts: the chance of entering each, and a last column of zeros for NOTHING.
    """
    readers, entering = np.arange(len(papers)), entering.copy()

    def bonus(concepts: Ints) -> Floats | float:
        if not explore:
            return 0
        novelty = sum(at(entering, concepts[:, :, slot]) for slot in range(concepts.shape[2]))
        return novelty_bonus(np.asarray(novelty), explore)

    finalists = promising(log_chances + bonus(corpus.concept_table[papers]), top + _FINALISTS)
    relevance = np.where(finalists == NOTHING, -np.inf, at(log_chances, finalists))
    papers = at(papers, finalists)
    concepts, vectors = corpus.concept_table[papers], corpus.derived(Texts).vectors[papers]
    likeness = np.zeros_like(relevance)
    places, worths = np.full((len(readers), top), NOTHING), np.zeros((len(readers), top))
    for place in range(min(top, finalists.shape[1])):
        worth = (1 - _RELEVANCE_GIVEN_UP * explore) * (relevance + bonus(concepts)) - (
            likeness - _ALIKE
        ).clip(min=0)
        best = worth.argmax(axis=1)
        places[:, place] = np.where(np.isfinite(worth[readers, best]), finalists[readers, best], NOTHING)
        worths[:, place] = np.exp(worth[readers, best])
        likeness = np.maximum(likeness, (vectors @ vectors[readers, best, :, None])[:, :, 0])
        relevance[likeness >= DUPLICATE] = relevance[readers, best] = -np.inf
        entering[readers[:, None], concepts[readers, best]] *= _STILL_NEW
    return places, worths
