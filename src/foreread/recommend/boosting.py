"""Room in a list for the concepts that a reader asked for, however far they lie from their reading."""

import numpy as np

from foreread.arrays import NOTHING
from foreread.recommend.method import Ranking, Reason

_USUAL_BETWEEN = 2


def woven(asked_for: Ranking, usual: Ranking) -> Ranking:
    """The first paper asked for, then two of the usual list, and so on. Either fills in for the other."""
    papers, scores = np.full_like(usual.papers, NOTHING), np.zeros_like(usual.scores)
    top = papers.shape[1]
    turns = [(place * _USUAL_BETWEEN - 0.5, asked_for, place) for place in range(top)]
    turns += [(place, usual, place) for place in range(top)]
    turns.sort(key=lambda turn: turn[0])
    reasons = []
    for reader in range(len(papers)):
        listed: dict[int, list[Reason]] = {}
        for _, ranking, place in turns:
            paper = ranking.papers[reader, place]
            if paper != NOTHING and paper not in listed and len(listed) < top:
                papers[reader, len(listed)], scores[reader, len(listed)] = (
                    paper,
                    ranking.scores[reader, place],
                )
                listed[paper] = ranking.reasons[reader][place] if ranking.reasons else []
        reasons.append(list(listed.values()))
    # Scores keep falling down the list, as they do in every other.
    return Ranking(papers, -np.sort(-scores, axis=1), reasons if usual.reasons else None)
