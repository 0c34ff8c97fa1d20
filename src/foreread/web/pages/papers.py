"""For you: the list, and feedback on it."""

from datetime import date, timedelta
from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from foreread.records import Entry
from foreread.results import Action
from foreread.web.pages import fields
from foreread.web.rendering import download, page, redirect
from foreread.web.site import Visiting

router = APIRouter()

LONGEST_LIST = 100
AGES = {0: "Any time", 7: "Past week", 31: "Past month", 366: "Past year", 1827: "Past five years"}


class Wishes(BaseModel):
    explore: float | None = Field(None, ge=0, le=1)
    days: int = Field(0, ge=0, le=36_500)
    topic: str = ""
    collection: str = ""
    like: str = ""
    top: int | None = Field(None, ge=1, le=LONGEST_LIST)


@router.get("/")
def for_you(request: Request, visitor: Visiting, wishes: Annotated[Wishes, Query()]) -> Response:
    workspace, reader = visitor.workspace, visitor.reader
    if not visitor.exists or not (workspace.has_reads(reader) or workspace.steering(reader)):
        return redirect("/welcome")
    listed = visitor.ask(
        workspace.recommend,
        top=wishes.top,
        explore=wishes.explore,
        since=date.today() - timedelta(wishes.days) if wishes.days else None,
        concepts=[wishes.topic] if wishes.topic else [],
        like=[wishes.like] if wishes.like else [],
        collection=wishes.collection or None,
    )
    topics, settings = workspace.main_concepts(reader), workspace.settings
    if wishes.topic and wishes.topic not in (topic.id for topic in topics):
        topics.append(workspace.concept(wishes.topic))
    usual = 0 if wishes.like or wishes.collection else settings.explore
    top = wishes.top or settings.top
    return page(
        request,
        "for_you.html",
        listed=listed,
        wishes=wishes,
        explore=usual if wishes.explore is None else wishes.explore,
        like=workspace.papers([wishes.like], reader=reader)[0] if wishes.like else None,
        topics=sorted(topics, key=lambda topic: topic.label.casefold()),
        collections=workspace.collections(reader),
        ages=AGES,
        glance=[] if wishes.like else visitor.ask(workspace.glance),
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


def _answer(request: Request, steer_id: int, then: str) -> Response:
    from_script = request.headers.get("accept") == "application/json"
    return JSONResponse({"id": steer_id}) if from_script else redirect(then)
