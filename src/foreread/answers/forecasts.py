"""Forecasts, with their reasons and first papers."""

from collections.abc import Iterator
from itertools import tee
from typing import NamedTuple

import numpy as np

from foreread.answers.view import Steering, View
from foreread.arrays import NOTHING, Floats, Ints
from foreread.batches import batch_size, on_cores, slices, tracked
from foreread.cluster import Cluster
from foreread.corpus import Histories
from foreread.forecast.forecaster import Forecaster
from foreread.forecast.reasons import first_papers, reasons
from foreread.forecast.trends import trends
from foreread.learn.models import Models
from foreread.results import FirstPaper, Forecast, ForecastConcept, Trend
from foreread.settings import Settings
from foreread.signals.tastes import tastes_of


class _Outlook(NamedTuple):
    """A batch's forecasts as far as they need no database. Each field has a row a reader."""

    concepts: Ints
    stated: Floats
    firsts: Ints
    whys: list[list[list[str]]]
    changes: list[list[Trend]]


def forecasts(view: View, settings: Settings, cluster: Cluster | None = None) -> Iterator[Forecast]:
    models = view.models(settings.horizon) if len(view.readers.papers) else Models()
    size = batch_size(len(view.corpus.catalogue))
    asked, batches = tee(
        (group[part], steering) for group, steering in view.groups() for part in slices(len(group), size)
    )
    outlooks = (cluster or on_cores)(_outlook, (Forecaster(view.corpus, models), settings), batches)
    answers = (
        forecast
        for (readers, _), outlook in zip(asked, outlooks, strict=True)
        for forecast in _described(view, readers, outlook, models, settings.horizon)
    )
    yield from tracked(answers, "Forecasting", len(view.readers))


def _outlook(shared: tuple[Forecaster, Settings], batch: tuple[Histories, Steering]) -> _Outlook | None:
    (forecaster, settings), (readers, steering) = shared, batch
    if not len(readers.papers):
        return None
    corpus = forecaster.corpus
    tastes = tastes_of(corpus, readers)
    concepts, stated = forecaster.forecast(tastes, min(settings.top, len(corpus.taxonomy)), steering.muted)
    return _Outlook(
        concepts,
        np.full(concepts.shape, np.nan) if stated is None else stated,
        first_papers(tastes, concepts, steering.allowed),
        reasons(tastes, concepts),
        trends(corpus, readers, settings.horizon),
    )


def _described(
    view: View, readers: Histories, outlook: _Outlook | None, models: Models, horizon: int
) -> Iterator[Forecast]:
    if outlook is None:
        yield from (Forecast(name, horizon, [], [], None, [_NO_READS]) for name in readers.names)
        return
    taxonomy, metadata = view.corpus.taxonomy, view.papers(outlook.firsts)
    for reader, (concepts, stated, firsts, whys, changes) in enumerate(zip(*outlook, strict=True)):
        listed = []
        for concept, chance, rows, why in zip(concepts, stated, firsts.tolist(), whys, strict=False):
            papers = [metadata[row] for row in rows if row != NOTHING and row in metadata]
            first = [FirstPaper(str(paper.id), paper.title, paper.year, paper.link) for paper in papers]
            probability = None if np.isnan(chance) else float(chance)
            listed.append(
                ForecastConcept(taxonomy.ids[concept], taxonomy.labels[concept], probability, why, first)
            )
        notes = _notes(models, listed) if readers.counts[reader] else [_NO_READS]
        yield Forecast(readers.names[reader], horizon, listed, changes, models.check, notes)


_NO_READS = "A forecast starts from what you have read: import a library, or save a few papers."
_NO_PAPERS = "These are weak guesses, since no paper here leads to them: `foreread start` fetches papers."


def _notes(models: Models, listed: list[ForecastConcept]) -> list[str]:
    if not listed:
        return ["There is no concept left that you have not entered or muted."]
    if models.concepts is None:
        note = "Ranked with fixed default weights, without probabilities: there is too little dated history."
        return [note] if any(concept.papers for concept in listed) else [note, _NO_PAPERS]
    if models.check is None:
        return ["No probabilities: a backtest needs two horizons of dated history from 30 readers."]
    if models.calibration is None:
        return ["No probabilities: they did not hold up in the backtest on this workspace."]
    if listed[0].probability is None:
        return ["No probabilities: they need five dated reads of yours, on more than one day."]
    return []
