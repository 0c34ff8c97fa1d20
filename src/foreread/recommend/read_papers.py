"""Signals for papers that somebody has read."""

import numpy as np

from foreread.arrays import Floats
from foreread.corpus import Corpus
from foreread.learn.models import Weights
from foreread.recommend.candidates import Candidates, Pool, author_signal, logged
from foreread.signals.readership import Readership, years_between
from foreread.signals.shortlist import dots

DEFAULT_WEIGHTS: Weights = {
    "text": 1.0,
    "nearest paper": 0.5,
    "audience": 1.3,
    "authors": 0.12,
    "venue": 0.1,
    "community": 0.09,
    "co-readers": 0.03,
    "collaborators": 0.16,
    "popularity": 0.11,
    "acclaim": 0.1,
    "age": -0.23,
    "old age": -0.04,
    "time since first read": -0.05,
}

_LENGTH = 150


def shortlist(pool: Pool, top: int) -> Candidates:
    tastes, readership = pool.tastes, pool.tastes.readership
    links = {
        "authors": author_signal(tastes),
        "community": logged(tastes.community @ readership.recent, 20),
        "co-readers": logged(tastes.co_readers @ readership.recent, 30),
        "collaborators": logged(tastes.collaborators @ tastes.corpus.reads, 10),
    }
    add_readership(pool)
    candidates = Candidates.drawn(pool, links, DEFAULT_WEIGHTS, max(_LENGTH, 2 * top))
    papers = candidates.items
    candidates.signals.update(
        {name: signal[papers] for name, signal in tastes.corpus.derived(_standing).items()}
        | {"audience": dots(readership.audiences[papers], tastes.audience)}
    )
    return candidates


def add_readership(pool: Pool) -> None:
    """Add to the rough scores who reads each paper, and how much."""
    tastes = pool.tastes
    pool.rough += tastes.readership.audiences.products(
        DEFAULT_WEIGHTS["audience"] * tastes.audience, pool.papers
    )
    pool.rough += tastes.corpus.derived(_rough_standing)[pool.papers]


def _standing(corpus: Corpus) -> dict[str, Floats]:
    """The signals that are the same for every reader."""
    readership = corpus.derived(Readership)
    recent = readership.reads(half_life=1).sum(axis=0)
    age = np.log1p(years_between(corpus.catalogue.published, corpus.last_day))
    return {
        "popularity": np.log(corpus.popularity + 2, dtype=np.float32),
        "acclaim": np.log(recent + 0.1) ** 2,
        "age": age,
        "old age": age**2,
        "time since first read": np.log1p(4 * years_between(readership.first_read, corpus.last_day)),
    }


def _rough_standing(corpus: Corpus) -> Floats:
    return np.asarray(sum(DEFAULT_WEIGHTS[name] * it for name, it in corpus.derived(_standing).items()))
