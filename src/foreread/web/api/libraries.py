"""Reads, feedback, readers and candidate papers."""

from dataclasses import fields
from datetime import date
from typing import Annotated

from fastapi import APIRouter, Query
from starlette.exceptions import HTTPException

from foreread.errors import NotFoundError
from foreread.formats.jsonl import draft_from_json
from foreread.records import Entry, Skipped
from foreread.results import Steer
from foreread.store import readers
from foreread.web.api.asking import Asking
from foreread.web.api.bodies import (
    Feedback,
    Held,
    PaperIn,
    Papers,
    ReaderState,
    ReadIn,
    Reads,
    Sharing,
    Stored,
)
from foreread.web.site import Visiting, Visitor

router = APIRouter()

SOURCE = "HTTP API"


@router.get("/reads")
def list_reads(
    asking: Asking,
    query: str | None = None,
    collection: str | None = None,
    tag: str | None = None,
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
    offset: Annotated[int, Query(ge=0)] = 0,
) -> list[Held]:
    """A reader's library, newest first. `query` is words or their beginnings, and "quoted phrases"."""
    entries = asking.workspace.library(
        asking.reader, query=query, collection=collection, tag=tag, limit=limit, offset=offset
    )
    names = [field.name for field in fields(Held)]
    return [Held(*(getattr(it if hasattr(it, name) else it.paper, name) for name in names)) for it in entries]


@router.post("/reads")
def add_reads(asking: Asking, body: Reads) -> Stored:
    """Add papers to a library. A new reader is made, and is private. A read sent again counts once."""
    workspace, skipped = asking.workspace, []
    with workspace.database.transaction():
        asking.ensure_reader()
        entries = []
        for number, read in enumerate(body.reads):
            where, added = f"reads[{number}]", read.added or date.today()
            if read.title or not read.id:
                entries.append(_entry(asking, read, where, added))
            elif reason := _hold(asking, read, added):
                skipped.append(Skipped(where, reason))
        skipped += workspace.add(entries, source=SOURCE, reader=asking.reader).skipped
    return Stored(len(body.reads), len(body.reads) - len(skipped), skipped)


@router.delete("/reads", status_code=204)
def remove_read(asking: Asking, paper: str) -> None:
    """Take a paper, by its id, out of a library."""
    asking.workspace.remove(paper, reader=asking.reader)


@router.post("/papers")
def add_papers(visitor: Visiting, body: Papers) -> Stored:
    """Add papers that nobody has read yet, to be offered to every reader. A member's token may not."""
    _require_service(visitor)
    entries = [_entry(visitor, paper, f"papers[{number}]", None) for number, paper in enumerate(body.papers)]
    skipped = visitor.workspace.add(entries, source=SOURCE, candidates=True).skipped
    return Stored(len(entries), len(entries) - len(skipped), skipped)


@router.get("/feedback")
def list_feedback(asking: Asking) -> list[Steer]:
    """A reader's feedback, newest first."""
    return asking.workspace.steering(asking.reader)


@router.post("/feedback")
def give_feedback(asking: Asking, body: Feedback) -> Steer:
    """Save, mark read or dismiss a paper; boost or mute a concept. It shapes the very next list."""
    with asking.workspace.database.transaction():
        asking.ensure_reader()
        return asking.workspace.steer(body.action, body.target, reader=asking.reader)


@router.delete("/feedback/{id}")
def undo_feedback(asking: Asking, id: int) -> Steer:
    """Take back one piece of feedback."""
    return asking.workspace.undo(id, reader=asking.reader)


@router.get("/reader")
def show_reader(asking: Asking) -> ReaderState:
    """Whether a reader is shared."""
    _, shared = readers.find(asking.workspace.database, asking.reader)
    return ReaderState(asking.reader, shared)


@router.put("/reader")
def put_reader(asking: Asking, body: Sharing) -> ReaderState:
    """Share a reader's library or make it private. A reader who is new is made."""
    with asking.workspace.database.transaction():
        asking.ensure_reader()
        asking.workspace.share(asking.reader, body.shared)
    return ReaderState(asking.reader, body.shared)


@router.delete("/reader", status_code=204)
def delete_reader(asking: Asking) -> None:
    """Erase a reader and all their data. Members leave through the app instead."""
    if asking.workspace.member(asking.reader):
        raise HTTPException(403, "A token cannot erase a member; they can leave on the Settings page.")
    asking.workspace.delete_reader(asking.reader)
    asking.site.jobs.forget(asking.reader)


def _require_service(visitor: Visitor) -> None:
    if not visitor.serves_others:
        raise HTTPException(403, "This takes a service token; `foreread members token` makes one.")


def _entry(visitor: Visitor, paper: PaperIn, where: str, added: date | None) -> Entry | Skipped:
    # A member who could choose ids could attach their own text to anybody's paper.
    given = paper.model_dump(
        mode="json", exclude_none=True, exclude=None if visitor.serves_others else {"id"}
    )
    return draft_from_json(given, where).entry(added)


def _hold(visitor: Visitor, read: ReadIn, added: date) -> str | None:
    """Why the paper cannot be added, if it cannot."""
    if read.tags or len(read.collections) > 1:
        return "an id alone takes no tags and at most one collection; send the title too"
    collection = next(iter(read.collections), None)
    try:
        visitor.workspace.hold(
            str(read.id), reader=visitor.reader, added=added, source=SOURCE, collection=collection
        )
    except NotFoundError:
        return "no title, and no paper with that id"
    return None
