"""Where a reader's papers come from."""

import os

from fastapi import APIRouter, Request, Response

from foreread.sources.source import ZOTERO_KEY
from foreread.sources.wording import in_words
from foreread.web.gate import UPLOAD_BYTES
from foreread.web.pages import fields
from foreread.web.rendering import page, redirect
from foreread.web.site import Visiting

router = APIRouter()

IMPORTS_SHOWN = 50


@router.get("/sources")
def sources(request: Request, visitor: Visiting) -> Response:
    workspace, reader = visitor.workspace, visitor.reader
    followed = [(source, in_words(source)) for source in workspace.sources(reader)]
    imports = workspace.file_imports(reader)[:IMPORTS_SHOWN] if visitor.exists else []
    return page(request, "sources.html", sources=followed, imports=imports, limit=UPLOAD_BYTES)


@router.post("/sources")
def add_source(visitor: Visiting, service: fields.Name, target: fields.Name) -> Response:
    # The key in the server's environment is its operator's, and no member may borrow it.
    own_key = ZOTERO_KEY if not visitor.site.has_accounts and os.environ.get(ZOTERO_KEY) else None
    visitor.workspace.add_source(service, target.strip(), reader=visitor.reader, key_variable=own_key)
    return redirect("/sources")


@router.post("/sources/{source_id}/remove")
def remove_source(visitor: Visiting, source_id: int) -> Response:
    visitor.workspace.remove_source(source_id, reader=visitor.reader)
    return redirect("/sources")


@router.post("/sources/update")
def update(visitor: Visiting) -> Response:
    visitor.site.jobs.fetch(visitor.reader, "update", "Updating your sources")
    return redirect("/progress")


@router.post("/imports/{import_id}/undo")
def undo_import(visitor: Visiting, import_id: int) -> Response:
    visitor.workspace.undo_import(import_id, reader=visitor.reader)
    return redirect("/sources")
