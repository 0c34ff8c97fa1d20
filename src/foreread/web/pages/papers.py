"""For you: the list, and feedback on it."""

from datetime import date, datetime, timedelta
from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from foreread.records import Entry
from foreread.results import Action
from foreread.sources.source import Source
from foreread.web.pages import fields
from foreread.web.rendering import download, page, redirect
from foreread.web.site import Visiting

router = APIRouter()

LONGEST_LIST = 100
AGES = {7: "Past week", 31: "Past month", 366: "Past year", 1827: "Past five years"}


class Filters(BaseModel):
    explore: float | None = Field(None, ge=0, le=1)
    days: int = Field(0, ge=0, le=36_500)
    topic: str = ""
    collection: str = ""
    like: str = ""
    top: int | None = Field(None, ge=1, le=LONGEST_LIST)


@router.get("/")
def for_you(request: Request, visitor: Visiting, filters: Annotated[Filters, Query()]) -> Response:
    workspace, reader = visitor.workspace, visitor.reader
    if not (visitor.has_reads or workspace.steering(reader)):
        return redirect("/welcome")
    listed, glance, main_concepts = visitor.ask(
        workspace.morning,
        top=filters.top,
        explore=filters.explore,
        since=date.today() - timedelta(filters.days) if filters.days else None,
        concepts=[filters.topic] if filters.topic else [],
        like=[filters.like] if filters.like else [],
        collection=filters.collection or None,
    )
    chosen = [workspace.concept(filters.topic)] if filters.topic else []
    topics = {topic.id: topic.label for topic in main_concepts + chosen}
    settings, sources = workspace.settings, workspace.sources(reader)
    usual = 0 if filters.like or filters.collection else settings.explore
    top = filters.top or settings.top
    return page(
        request,
        "for_you.html",
        listed=listed,
        filters=filters,
        explore=usual if filters.explore is None else filters.explore,
        like=workspace.papers([filters.like], reader=reader)[0] if filters.like else None,
        in_force=[f"On {topic.label}" for topic in chosen] + _in_words(filters),
        topics=sorted(topics.items(), key=lambda topic: topic[1].casefold()),
        collections=[(name, name) for name in workspace.collections(reader)],
        sources=sources,
        due=any(map(_is_due, sources)),
        ages=AGES,
        glance=[] if filters.like else glance,
        longer=min(top + settings.top, LONGEST_LIST) if len(listed.papers) == top < LONGEST_LIST else None,
        today=date.today(),
    )


@router.get("/export")
def export_papers(visitor: Visiting, paper: Annotated[list[str], Query(max_length=LONGEST_LIST)]) -> Response:
    papers = visitor.workspace.papers(paper, reader=visitor.reader)
    return download([Entry(one) for one in papers], "foreread", "bibtex")


@router.post("/feedback")
def give_feedback(
    request: Request,
    visitor: Visiting,
    action: Annotated[Action, Form()],
    target: fields.Field,
    then: fields.Field = "/",
) -> Response:
    steer = visitor.workspace.steer(action, target, reader=visitor.reader)
    return _answer(request, steer.id, then)


@router.post("/feedback/{steer_id}/undo")
def undo_feedback(request: Request, visitor: Visiting, steer_id: int, then: fields.Field = "/") -> Response:
    steer = visitor.workspace.undo(steer_id, reader=visitor.reader)
    return _answer(request, steer.id, then)


def _in_words(filters: Filters) -> list[str]:
    age = [AGES.get(filters.days, f"Past {filters.days} days")] if filters.days else []
    return age + ([f"Starting from {filters.collection}"] if filters.collection else [])


def _is_due(source: Source) -> bool:
    """Only arXiv has something new every day."""
    updated = source.last_success and datetime.fromisoformat(source.last_success).astimezone().date()
    return source.service == "arxiv" and updated != date.today()


def _answer(request: Request, steer_id: int, then: str) -> Response:
    from_script = request.headers.get("accept") == "application/json"
    return JSONResponse({"id": steer_id}) if from_script else redirect(then)
