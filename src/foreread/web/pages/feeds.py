"""Private Atom feeds. A feed reader cannot log in, so the secret is in the address."""

from fastapi import APIRouter, Request, Response

from foreread.errors import NotFoundError
from foreread.web.site import ThisSite, Visitor

router = APIRouter()


@router.get("/feed/{secret}")
def feed(request: Request, site: ThisSite, secret: str) -> Response:
    token = site.workspace.token(secret, "feed")
    if token is None or (site.has_accounts and site.workspace.member(token.reader) is None):
        raise NotFoundError("There is no such feed; make a new one on the Settings page.")
    text = Visitor(site, token.reader).answers.live_feed(token.reader, address=str(request.url))
    return Response(text, media_type="application/atom+xml; charset=utf-8")
