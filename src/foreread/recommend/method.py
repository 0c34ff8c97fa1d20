"""What every method is asked, and what it answers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

import numpy as np

from foreread.arrays import NOTHING, Floats, Ints, Mask, best_columns
from foreread.batches import batch_size, on_cores, slices, tracked
from foreread.cluster import Cluster
from foreread.corpus import Corpus, Histories
from foreread.settings import Settings


@dataclass(frozen=True)
class Request:
    readers: Histories  # their own papers are never recommended
    allowed: Mask  # papers
    top: int
    explain: bool = False
    boosted: Mask | None = None  # concepts that the readers asked for more of

    def batches(self) -> list["Request"]:
        parts = slices(len(self.readers), batch_size(len(self.allowed)))
        return [replace(self, readers=self.readers[part]) for part in parts]


class Reason(NamedTuple):
    text: str
    paper: int | None = None  # its title ends the sentence
    names_author: bool = False  # the sentence starts with an author whom the two papers share


@dataclass(frozen=True)
class Ranking:
    papers: Ints  # readers × top, best first, padded with NOTHING
    scores: Floats
    reasons: list[list[list[Reason]]] | None = None  # by reader and place, if asked for


class Method(Protocol):
    def rank(self, request: Request) -> Ranking: ...


class AmongReaders(Protocol):
    """A method that first finds some other readers, the best first, and then ranks what they hold."""

    def members(self, readers: Histories) -> Ints: ...

    def rank_among(self, members: Ints, request: Request) -> Ranking: ...


MethodFactory = Callable[[Corpus, Settings], Method]


def rank_in_batches(
    method: Method, request: Request, cluster: Cluster | None = None
) -> Iterator[tuple[Histories, Ranking]]:
    batches = request.batches()
    ranked = tracked(rank_each(method, batches, cluster), "Ranking", len(batches))
    return zip((batch.readers for batch in batches), ranked, strict=True)


def rank_each(method: Method, requests: Iterable[Request], cluster: Cluster | None) -> Iterator[Ranking]:
    return (cluster or on_cores)(_rank, method, requests)


def _rank(method: Method, request: Request) -> Ranking:
    return method.rank(request)


def explained(
    request: Request, papers: Ints, scores: Floats, why: Callable[[int, int], list[Reason]]
) -> Ranking:
    """A ranking with `why(reader, place)` for each paper, if the request wants reasons."""
    if not request.explain:
        return Ranking(papers, scores)
    lengths = (papers != NOTHING).sum(axis=1)
    reasons = [[why(reader, place) for place in range(length)] for reader, length in enumerate(lengths)]
    return Ranking(papers, scores, reasons)


def unentered_concepts(corpus: Corpus, readers: Histories, scores: Floats, top: int) -> Ints:
    """A plain forecast: each reader's best-scoring concepts among those that they have not entered."""
    open_to_them = ~corpus.entered_by(readers) & (scores > 0)
    return best_columns(np.where(open_to_them, scores, -np.inf), top)[0]


class Scorer(ABC):
    """The short way to write a method: score every paper, and leave the ranking to this class."""

    def __init__(self, corpus: Corpus, settings: Settings) -> None:
        self.corpus = corpus
        self.settings = settings

    @abstractmethod
    def scores(self, readers: Histories) -> Floats:
        """Readers × papers, higher is better; minus infinity for a paper that must not be listed."""

    def reasons(self, paper: int, score: float) -> list[Reason]:
        return []

    def rank(self, request: Request) -> Ranking:
        scores = np.where(request.allowed, self.scores(request.readers), -np.inf)
        scores[request.readers.readers, request.readers.papers] = -np.inf
        papers, best = best_columns(scores, request.top)
        return explained(request, papers, best, lambda *at: self.reasons(papers[at], best[at]))
