"""The admin's page. An admin adds and removes members, but has no way into anybody's library."""

from fastapi import APIRouter, Depends, Request, Response
from starlette.exceptions import HTTPException

from foreread.errors import ForereadError, NotFoundError
from foreread.store.readers import clean_name
from foreread.web.pages import fields
from foreread.web.pages.account import erase
from foreread.web.rendering import page, redirect
from foreread.web.site import Visiting, Visitor


async def _admins_only(visitor: Visiting) -> None:
    if not visitor.admin:
        raise HTTPException(403, "Only an admin can look after members.")


router = APIRouter(dependencies=[Depends(_admins_only)])


@router.get("/members")
def members(request: Request, visitor: Visiting) -> Response:
    return _members(request, visitor)


@router.post("/members")
def add_member(
    request: Request, visitor: Visiting, name: fields.Name, admin: fields.Flag = False
) -> Response:
    workspace = visitor.workspace
    with workspace.database.transaction():
        # Whoever holds the invitation gets the library, so only the server's operator may hand one over.
        if workspace.is_shared(name) is not None:
            raise ForereadError(
                f"There is a reader '{name}' already; choose another name, "
                "or give that reader an account on the server with `foreread members add`."
            )
        invitation = workspace.add_member(name, admin=admin)
    return _members(request, visitor, (clean_name(name), f"{request.base_url}join/{invitation}"))


@router.post("/members/erase")
def erase_member(visitor: Visiting, name: fields.Name) -> Response:
    if (member := visitor.workspace.member(name)) is None:
        raise NotFoundError(f"There is no member '{name}'; they may have left already.")
    erase(visitor, member.name)
    return redirect("/members")


def _members(request: Request, visitor: Visitor, invited: tuple[str, str] | None = None) -> Response:
    return page(request, "members.html", members=visitor.workspace.members(), invited=invited)
