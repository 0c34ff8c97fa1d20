"""Signals for a workspace without a crowd. Every paper is judged as if new, plus a colleague's word."""

from foreread.learn.models import Weights
from foreread.recommend import new_papers
from foreread.recommend.candidates import Candidates, Pool, logged
from foreread.signals.shortlist import at

WEIGHTS: Weights = new_papers.DEFAULT_WEIGHTS | {"community": 0.3}


def shortlist(pool: Pool, top: int) -> Candidates:
    candidates, tastes = new_papers.shortlist(pool, top), pool.tastes
    candidates.signals["community"] = at(
        logged(tastes.community @ tastes.readership.recent, 20), candidates.items
    )
    return candidates
