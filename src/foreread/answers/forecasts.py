"""Forecasts, with their reasons and first papers."""

from collections.abc import Iterator

import numpy as np

from foreread.answers.view import Steering, View
from foreread.arrays import NOTHING
from foreread.batches import batch_size
from foreread.corpus import Histories
from foreread.forecast.forecaster import Forecaster
from foreread.forecast.reasons import first_papers, reasons
from foreread.forecast.trends import trends
from foreread.learn.models import Models
from foreread.progress import track
from foreread.results import FirstPaper, Forecast, ForecastConcept
from foreread.settings import Settings
from foreread.signals.tastes import Tastes


def forecasts(view: View, settings: Settings) -> Iterator[Forecast]:
    size = batch_size(len(view.corpus.catalogue))
    for group, steering in view.groups():
        for start in track(range(0, len(group), size), "Forecasting"):
            yield from _forecasts(view, group[start : start + size], steering, settings)


def _forecasts(view: View, readers: Histories, steering: Steering, settings: Settings) -> Iterator[Forecast]:
    corpus, taxonomy, horizon = view.corpus, view.corpus.taxonomy, settings.horizon
    if not len(readers.papers):
        yield from (Forecast(name, horizon, [], [], None, [_NO_READS]) for name in readers.names)
        return
    models, tastes = view.models(horizon), Tastes(corpus, readers)
    concepts, stated = Forecaster(corpus, models).forecast(
        tastes, min(settings.top, len(taxonomy)), steering.muted
    )
    stated = np.full(concepts.shape, np.nan) if stated is None else stated
    firsts, whys = first_papers(tastes, concepts, steering.allowed), reasons(tastes, concepts)
    metadata = view.papers(firsts)
    for reader, changes in enumerate(trends(corpus, readers, horizon)):
        listed = []
        for concept, chance, rows, why in zip(
            concepts[reader], stated[reader], firsts[reader].tolist(), whys[reader], strict=False
        ):
            papers = [metadata[row] for row in rows if row != NOTHING and row in metadata]
            first = [FirstPaper(str(paper.id), paper.title, paper.year, paper.link) for paper in papers]
            probability = None if np.isnan(chance) else float(chance)
            listed.append(
                ForecastConcept(taxonomy.ids[concept], taxonomy.labels[concept], probability, why, first)
            )
        notes = _notes(models, listed) if readers.counts[reader] else [_NO_READS]
        yield Forecast(readers.names[reader], horizon, listed, changes, models.check, notes)


_NO_READS = "A forecast starts from what you have read: import a library, or save a few papers."


def _notes(models: Models, listed: list[ForecastConcept]) -> list[str]:
    if not listed:
        return ["There is no concept left that you have not entered or muted."]
    if models.concepts is None:
        return [
            "Ranked with fixed default weights, without probabilities: there is too little dated history."
        ]
    if models.check is None:
        return ["No probabilities: a backtest needs two horizons of dated history from 30 readers."]
    if models.calibration is None:
        return ["No probabilities: they did not hold up in the backtest on this workspace."]
    if listed[0].probability is None:
        return ["No probabilities: they need five dated reads of yours, on more than one day."]
    return []
