"""A forecast at a glance: without the reasons and first papers, which take most of its time."""

import math

from foreread.answers.shares import Named, named
from foreread.answers.view import View
from foreread.arrays import NOTHING
from foreread.forecast.forecaster import Forecaster
from foreread.signals.tastes import tastes_of

Glance = list[tuple[Named, float | None]]  # each with its probability, where one can be stated


def glances(view: View, top: int) -> dict[str, Glance]:
    """By reader, for those who have reads."""
    corpus, found = view.corpus, {}
    for group, steering in view.groups(hiding=False):
        if not len(readers := group[group.counts > 0]):
            continue
        forecaster = Forecaster(corpus, view.models(view.settings.horizon))
        concepts, chances = forecaster.forecast(
            tastes_of(corpus, readers), min(top, len(corpus.taxonomy)), steering.muted
        )
        for row, name in enumerate(readers.names):
            stated = [math.nan] * top if chances is None else chances[row].tolist()
            found[name] = [
                (named(corpus, concept), None if math.isnan(chance) else chance)
                for concept, chance in zip(concepts[row].tolist(), stated, strict=False)
                if concept != NOTHING
            ]
    return found
