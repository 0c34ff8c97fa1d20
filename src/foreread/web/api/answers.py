"""Recommendations, forecasts, trees and communities."""

from typing import Annotated

from fastapi import APIRouter, Query

from foreread.results import Community, Forecast, Profile, Recommendations
from foreread.web.api.asking import Asking
from foreread.web.api.bodies import ConceptNode, Day
from foreread.web.site import Visiting

router = APIRouter()

Top = Annotated[int | None, Query(ge=1, le=200, description="Default: the setting `top`.")]
Several = Annotated[list[str], Query(max_length=200, default_factory=list)]


@router.get("/recommendations")
def recommend(
    asking: Asking,
    concept: Several,
    exclude: Several,
    like: Several,
    top: Top = None,
    explore: Annotated[float | None, Query(ge=0, le=1)] = None,
    since: Day | None = None,
    until: Day | None = None,
    collection: str | None = None,
    tag: str | None = None,
) -> Recommendations:
    """Papers for a reader, best first, each with its reasons.

    `explore` goes from 0, most likely to be read, to 1, most likely to open a new topic. `since` and `until`
    bound the publication date; `concept` keeps papers on any of those concepts; `exclude` leaves papers out.
    `like` (paper ids), `collection` and `tag` start from those papers instead of the whole library.
    """
    return asking.ask(
        asking.workspace.recommend,
        top=top,
        explore=explore,
        since=since,
        until=until,
        concepts=concept,
        exclude=exclude,
        like=like,
        collection=collection,
        tag=tag,
    )


@router.get("/forecast")
def forecast(asking: Asking, top: Top = None) -> Forecast:
    """The concepts that a reader is likely to enter. `probability` is null unless a backtest supports it."""
    return asking.ask(asking.workspace.forecast, top=top)


@router.get("/profile")
def profile(asking: Asking) -> Profile:
    """A reader's tree: a weight for each concept id."""
    return asking.answers.profile(asking.reader)


@router.get("/community")
def community(asking: Asking) -> Community:
    """The shared readers whose trees are closest, and their mean tree."""
    return asking.answers.community(asking.reader)


@router.get("/concepts")
def concepts(visitor: Visiting) -> list[ConceptNode]:
    """The taxonomy, with each concept after its parents."""
    taxonomy = visitor.workspace.taxonomy
    parents = ([taxonomy.ids[parent] for parent in some] for some in taxonomy.parents)
    return list(map(ConceptNode, taxonomy.ids, taxonomy.labels, parents, taxonomy.ccs))
