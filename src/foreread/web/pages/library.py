"""A reader's own papers, and the feedback that they have given."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field

from foreread.records import Entry
from foreread.web.pages import fields
from foreread.web.rendering import download, page, redirect
from foreread.web.site import Visiting, Visitor

router = APIRouter()

PAGE = 25


class Search(BaseModel):
    q: str = ""
    collection: str = ""
    tag: str = ""
    topic: str = ""
    start: int = Field(0, ge=0)
    format: str = "bibtex"


@router.get("/library")
def library(request: Request, visitor: Visiting, search: Annotated[Search, Query()]) -> Response:
    workspace, reader, exists = visitor.workspace, visitor.reader, visitor.exists
    found = _found(visitor, search, PAGE + 1)
    return page(
        request,
        "library.html",
        entries=found[:PAGE],
        start=search.start,
        size=PAGE,
        more=len(found) > PAGE,
        topic=workspace.concept(search.topic) if search.topic else None,
        collections=workspace.collections(reader) if exists else {},
        tags=workspace.tags(reader) if exists else {},
    )


@router.get("/library/export")
def export_library(visitor: Visiting, search: Annotated[Search, Query()]) -> Response:
    return download(_found(visitor, search, None), "library", search.format)


@router.post("/library/remove")
def remove_paper(visitor: Visiting, paper: fields.Field, then: fields.Field = "/library") -> Response:
    visitor.workspace.remove(paper, reader=visitor.reader)
    return redirect(then)


@router.get("/library/feedback")
def feedback_given(request: Request, visitor: Visiting, start: Annotated[int, Query(ge=0)] = 0) -> Response:
    steers = visitor.workspace.steering(visitor.reader)[start:]
    return page(
        request, "feedback.html", steers=steers[:PAGE], start=start, size=PAGE, more=len(steers) > PAGE
    )


def _found(visitor: Visitor, search: Search, limit: int | None) -> list[Entry]:
    if not visitor.exists:
        return []
    library = partial(
        visitor.workspace.library,
        visitor.reader,
        query=search.q.strip(),
        collection=search.collection or None,
        tag=search.tag or None,
    )
    if not search.topic:
        return library(limit=limit, offset=search.start)
    on_topic = visitor.answers.held_on(search.topic, reader=visitor.reader)
    return [entry for entry in library() if entry.paper.id in on_topic][search.start :][:limit]
