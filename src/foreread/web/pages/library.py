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
    narrowed = search.q.strip() or search.collection or search.tag or search.topic
    entries, total = _found(visitor, search, PAGE, search.start)
    return page(
        request,
        "library.html",
        search=search,
        entries=entries,
        matches=total if narrowed else None,
        size=PAGE,
        more=total > search.start + PAGE,
        topic=workspace.concept(search.topic) if search.topic else None,
        collections=_options(workspace.collections(reader)) if exists else [],
        tags=_options(workspace.tags(reader)) if exists else [],
    )


@router.get("/library/export")
def export_library(visitor: Visiting, search: Annotated[Search, Query()]) -> Response:
    return download(_found(visitor, search)[0], "library", search.format)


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


def _found(
    visitor: Visitor, search: Search, limit: int | None = None, offset: int = 0
) -> tuple[list[Entry], int]:
    """Some of the papers that the search finds, and the number of all."""
    if not visitor.exists:
        return [], 0
    wanted = visitor.reader, search.q.strip(), search.collection or None, search.tag or None
    if not search.topic:
        return visitor.workspace.library_page(*wanted, limit, offset)
    on_topic = visitor.answers.held_on(search.topic, reader=visitor.reader)
    found = [it for it in visitor.workspace.library_page(*wanted, None, 0)[0] if it.paper.id in on_topic]
    return found[offset:][:limit], len(found)


def _options(counts: dict[str, int]) -> list[tuple[str, str]]:
    return [(label, f"{label} ({count:,})") for label, count in counts.items()]
