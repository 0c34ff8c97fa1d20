"""The default method: learned relevance, weighed against the topics that a reader is about to enter."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from foreread.arrays import NOTHING, Floats, Ints, Mask
from foreread.corpus import Corpus, Histories
from foreread.corpus.days import UNDATED
from foreread.forecast.forecaster import Forecaster
from foreread.learn.models import Models, Weights
from foreread.recommend import few_readers, new_papers, read_papers, selection
from foreread.recommend.boosting import woven
from foreread.recommend.candidates import Candidates, Pool
from foreread.recommend.method import Ranking, Request
from foreread.recommend.reasons import Reasons
from foreread.settings import Settings
from foreread.signals.readership import years_between
from foreread.signals.shortlist import at, log_shares
from foreread.signals.tastes import Tastes, tastes_of

_FRESH_YEARS = 2
_FRESH_PULL = 2.0  # how many read papers one fresh unread paper counts for
ON_TOPIC = 4.0  # what a concept's weight in a paper adds to its score when that concept is asked for


@dataclass(frozen=True)
class _Shelf:
    """Read papers and new papers have different signals, so each kind is ranked on its own first."""

    papers: Mask
    shortlist: Callable[[Pool, int], Candidates]
    weights: Weights
    pull: float


class Foreread:
    def __init__(self, corpus: Corpus, settings: Settings, models: Models | None = None) -> None:
        """Learns from the corpus, unless it is given what was learned."""
        if models is None:
            from foreread.learn.training import learn

            models = corpus.derived(learn, settings.horizon)
        self._corpus, self._explore, self._forecaster = corpus, settings.explore, Forecaster(corpus, models)
        self._shelves = [
            _Shelf(corpus.read, read_papers.shortlist, models.read_papers or read_papers.DEFAULT_WEIGHTS, 1),
            _Shelf(
                corpus.unread,
                new_papers.shortlist,
                models.new_papers or new_papers.DEFAULT_WEIGHTS,
                _FRESH_PULL,
            ),
        ]
        if not corpus.has_crowd:
            self._shelves = [
                _Shelf(corpus.read | corpus.unread, few_readers.shortlist, few_readers.WEIGHTS, 1)
            ]

    def forecast(self, readers: Histories, top: int) -> tuple[Ints, Floats | None]:
        return self._forecaster.forecast(Tastes(self._corpus, readers), top)

    def rank(self, request: Request) -> Ranking:
        tastes = tastes_of(self._corpus, request.readers)
        entering = np.zeros((len(request.readers), len(self._corpus.taxonomy) + 1), np.float32)
        if self._explore and request.allowed.any():
            entering[:, :-1] = self._forecaster.chances(tastes)
        bias = -self._corpus.derived(_staleness)
        usual = self._rank(tastes, replace(request, boosted=None), entering, bias)
        usual.papers[request.readers.counts == 0] = NOTHING
        if request.boosted is None:
            return usual
        on_topic = (self._corpus.content.concepts @ request.boosted).astype(np.float32)
        asked_for = replace(request, allowed=request.allowed & (on_topic > 0))
        return woven(self._rank(tastes, asked_for, entering, bias + ON_TOPIC * on_topic), usual)

    def _rank(self, tastes: Tastes, request: Request, entering: Floats, bias: Floats) -> Ranking:
        corpus, readers, explore = self._corpus, request.readers, self._explore
        if not request.allowed.any():
            nothing = np.full((len(readers), request.top), NOTHING)
            return Ranking(
                nothing, np.zeros(nothing.shape), [[] for _ in nothing] if request.explain else None
            )
        parts, log_chances, appeal = [], [], np.exp(bias) * request.allowed
        if explore:
            novelty = selection.novelty_bonus(entering[:, :-1] @ corpus.carries.T, explore)
        for shelf in self._shelves:
            if not (allowed := request.allowed & shelf.papers).any():
                continue
            pool = Pool(tastes, allowed)
            pool.rough += bias.take(pool.papers)
            if explore:
                pool.rough += novelty.take(pool.papers, axis=1)
            candidates = shelf.shortlist(pool, request.top)
            scores = candidates.scores(shelf.weights) + bias[candidates.items]
            scores[candidates.cosines >= selection.DUPLICATE] = -np.inf
            # A shelf's share of the reader's attention follows how much it has to offer.
            offer = shelf.pull * appeal.take(pool.papers).sum() / appeal.sum()
            log_chances.append(log_shares(scores)[0] + np.log(offer))
            parts.append((candidates, shelf.weights))

        items = np.hstack([candidates.items for candidates, _ in parts])
        places, worths = selection.select(
            corpus, items, np.hstack(log_chances), entering, explore, request.top
        )
        papers = np.where(places == NOTHING, NOTHING, at(items, places))
        if not request.explain:
            return Ranking(papers, worths)
        return Ranking(papers, worths, Reasons(tastes, parts, papers, places).all(entering, request.boosted))


class MoreLikeThese(Foreread):
    """For a few chosen papers in place of a history. Likeness is all that counts, not who reads a paper."""

    def __init__(self, corpus: Corpus, settings: Settings) -> None:
        super().__init__(corpus, settings, Models())
        # Only unread papers are indexed by their rare terms, which would give them a start.
        weights = new_papers.DEFAULT_WEIGHTS | {"rare terms": 0.0}
        self._shelves = [_Shelf(corpus.known, new_papers.shortlist, weights, 1)]


def _staleness(corpus: Corpus) -> Floats:
    """A paper that is still unread after some years is ever less likely to be."""
    published = corpus.catalogue.published
    newest = published[corpus.known & (published <= date.today().toordinal())].max(initial=UNDATED)
    overdue = (years_between(published, newest) - _FRESH_YEARS).clip(min=0)
    return np.asarray(np.log1p(overdue) * (~corpus.read & (published != UNDATED)))


def warm_up(corpus: Corpus, settings: Settings, models: Models) -> None:
    """Derive now whatever a first request would have to wait for."""
    none = np.zeros(0, np.int64)
    nobody = Histories.from_posts([""], none, none, none, len(corpus.catalogue))
    Foreread(corpus, settings.but(explore=1), models).rank(Request(nobody, corpus.known, 1, explain=True))
