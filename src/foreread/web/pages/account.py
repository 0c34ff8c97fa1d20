"""A reader's own settings: sharing, password, tokens, and leaving."""

from typing import Annotated, Literal
from urllib.parse import quote

from fastapi import APIRouter, Form, Request, Response

from foreread.errors import ForereadError, NotFoundError
from foreread.store import readers
from foreread.store.accounts import SHORTEST_PASSWORD
from foreread.web.gate import READER_COOKIE
from foreread.web.pages import fields
from foreread.web.pages.login import check_password, logged_in
from foreread.web.rendering import page, redirect
from foreread.web.site import Visiting, Visitor

router = APIRouter()

MOST_TOKENS = 50


@router.get("/settings")
@router.get("/settings/tokens")  # where the browser is after making one
def settings(request: Request, visitor: Visiting) -> Response:
    return _settings(request, visitor)


@router.post("/settings/sharing")
def choose_sharing(visitor: Visiting, shared: fields.Flag) -> Response:
    visitor.ensure_reader()
    visitor.workspace.share(visitor.reader, shared)
    return redirect("/settings")


@router.post("/settings/password")
def change_password(
    request: Request, visitor: Visiting, current: fields.Field, password: fields.Field
) -> Response:
    check_password(request, visitor.site, visitor.reader, current)
    visitor.workspace.set_password(visitor.reader, password)
    return logged_in(request, visitor.site, visitor.reader, "/settings?changed=password#change-password")


@router.post("/settings/tokens")
def create_token(
    request: Request,
    visitor: Visiting,
    kind: Annotated[Literal["api", "feed"], Form()],
    label: fields.Name = "",
) -> Response:
    visitor.ensure_reader()
    if len(visitor.workspace.tokens(visitor.reader)) >= MOST_TOKENS:
        raise ForereadError(f"You have {MOST_TOKENS} tokens already; revoke one first.")
    secret = visitor.workspace.create_token(visitor.reader, kind, label.strip())
    return _settings(
        request, visitor, (kind, f"{request.base_url}feed/{secret}" if kind == "feed" else secret)
    )


@router.post("/settings/tokens/{token_id}/revoke")
def revoke_token(visitor: Visiting, token_id: int) -> Response:
    visitor.workspace.revoke_token(token_id, reader=visitor.reader)
    return redirect("/settings#tokens")


@router.post("/settings/reader")
def read_as(visitor: Visiting, name: fields.Name) -> Response:
    if visitor.site.has_accounts:
        raise NotFoundError("With accounts, each member sees their own pages alone; log in as another.")
    name = readers.clean_name(name)
    if name != visitor.site.reader:
        readers.find(visitor.workspace.database, name)
    response = redirect("/")
    response.set_cookie(READER_COOKIE, quote(name, safe=""), httponly=True, samesite="lax")
    return response


@router.post("/settings/erase")
def erase_account(request: Request, visitor: Visiting, password: fields.Field) -> Response:
    check_password(request, visitor.site, visitor.reader, password)
    erase(visitor, visitor.reader)
    return redirect("/login")


def erase(visitor: Visitor, name: str) -> None:
    """A member with all their data. A library left behind would be open to the next who got that name."""
    if [member.name for member in visitor.workspace.members() if member.admin and member.joined] == [name]:
        raise ForereadError("The only admin cannot leave; add another admin first.")
    if visitor.site.jobs.busy(name):
        raise ForereadError(f"An import or update for {name} is running; try again once it ends.")
    visitor.workspace.delete_reader(name)
    visitor.site.jobs.forget(name)


def _settings(request: Request, visitor: Visitor, fresh: tuple[str, str] | None = None) -> Response:
    shared = visitor.workspace.is_shared(visitor.reader)
    tokens = [] if shared is None else visitor.workspace.tokens(visitor.reader)
    return page(
        request,
        "settings.html",
        shared=shared is not False,
        tokens=tokens,
        fresh=fresh,
        shortest=SHORTEST_PASSWORD,
    )
