"""A reader's own papers, and the feedback that they have given."""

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
    # What a search finds is counted. The whole library is loaded only as far as the page shows it.
    narrowed = search.q.strip() or search.collection or search.tag or search.topic
    found = _found(visitor, search) if narrowed else None
    if found is not None:
        entries = found[search.start :]
    else:
        entries = workspace.library(reader, limit=PAGE + 1, offset=search.start) if exists else []
    return page(
        request,
        "library.html",
        search=search,
        entries=entries[:PAGE],
        matches=None if found is None else len(found),
        size=PAGE,
        more=len(entries) > PAGE,
        topic=workspace.concept(search.topic) if search.topic else None,
        collections=_options(workspace.collections(reader)) if exists else [],
        tags=_options(workspace.tags(reader)) if exists else [],
    )


@router.get("/library/export")
def export_library(visitor: Visiting, search: Annotated[Search, Query()]) -> Response:
    return download(_found(visitor, search), "library", search.format)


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


def _found(visitor: Visitor, search: Search) -> list[Entry]:
    if not visitor.exists:
        return []
    entries = visitor.workspace.library(
        visitor.reader,
        query=search.q.strip(),
        collection=search.collection or None,
        tag=search.tag or None,
    )
    if not search.topic:
        return entries
    on_topic = visitor.answers.held_on(search.topic, reader=visitor.reader)
    return [entry for entry in entries if entry.paper.id in on_topic]


def _options(counts: dict[str, int]) -> list[tuple[str, str]]:
    return [(label, f"{label} ({count:,})") for label, count in counts.items()]
