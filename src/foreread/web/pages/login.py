"""Joining, and logging in and out."""

from fastapi import APIRouter, Request, Response
from starlette.exceptions import HTTPException

from foreread.store.accounts import SHORTEST_PASSWORD
from foreread.store.readers import clean_name
from foreread.store.tokens import LIFETIMES
from foreread.web.gate import SESSION_COOKIE
from foreread.web.pages import fields
from foreread.web.rendering import page, redirect
from foreread.web.site import Site, ThisSite, Visiting

router = APIRouter()


@router.get("/login")
def login_form(request: Request, site: ThisSite, then: str = "/") -> Response:
    return (
        page(request, "login.html", then=then, name="", message=None) if site.has_accounts else redirect("/")
    )


@router.post("/login")
def log_in(
    request: Request, site: ThisSite, name: fields.Name, password: fields.Field, then: fields.Field = "/"
) -> Response:
    try:
        check_password(request, site, name, password)
    except HTTPException as refusal:
        return page(
            request, "login.html", status=refusal.status_code, then=then, name=name, message=refusal.detail
        )
    return logged_in(request, site, name, then)


@router.post("/logout")
def log_out(request: Request, visitor: Visiting) -> Response:
    if session := visitor.workspace.token(request.cookies.get(SESSION_COOKIE, ""), "session"):
        visitor.workspace.revoke_token(session.id, reader=session.reader)
    response = redirect("/login")
    response.delete_cookie(SESSION_COOKIE)
    return response


@router.get("/join/{invitation}")
def join_form(request: Request, site: ThisSite, invitation: str) -> Response:
    return page(request, "join.html", name=site.workspace.invited(invitation), shortest=SHORTEST_PASSWORD)


@router.post("/join/{invitation}")
def join(
    request: Request, site: ThisSite, invitation: str, password: fields.Field, shared: fields.Flag = False
) -> Response:
    return logged_in(request, site, site.workspace.join(invitation, password, shared=shared), "/")


def check_password(request: Request, site: Site, name: str, password: str) -> None:
    with site.attempts.trying(clean_name(name), request.client.host if request.client else ""):
        if not site.workspace.password_matches(name, password):
            raise HTTPException(403, "That name and password do not match.")


def logged_in(request: Request, site: Site, name: str, then: str) -> Response:
    response = redirect(then)
    response.set_cookie(
        SESSION_COOKIE,
        site.workspace.create_token(name, "session"),
        max_age=int(LIFETIMES["session"].total_seconds()),
        secure=request.scope["scheme"] == "https",
        httponly=True,
        samesite="lax",
    )
    return response
