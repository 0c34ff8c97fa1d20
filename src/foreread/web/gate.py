"""What every request must pass before its body is read. A route is closed to strangers unless named here."""

import ipaddress
import re
from urllib.parse import unquote

from fastapi import Request
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from foreread.errors import ForereadError
from foreread.web.failures import failure_response, is_api
from foreread.web.site import Site, Visitor

SESSION_COOKIE = "foreread_session"
READER_COOKIE = "foreread_reader"

UPLOAD_BYTES = 100 * 2**20
API_BYTES = 10 * 2**20
FORM_BYTES = 2**18

# An invitation and a feed carry their secret in their address.
_OPEN = re.compile(r"/login|/api/openapi\.json|/(join|feed|static/\w+)/[^/]+")
_HOST = re.compile(r"(?:\[(.+)\]|([^:]+))(?::\d+)?")
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    b"content-security-policy": _POLICY.encode(),
    b"x-content-type-options": b"nosniff",
    b"referrer-policy": b"same-origin",
    b"cross-origin-opener-policy": b"same-origin",
    b"cross-origin-resource-policy": b"same-origin",
    b"cache-control": b"no-store",
}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Gate:
    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app = app
        self._site = site

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                own = dict(message["headers"])
                message["headers"] += [header for header in _HEADERS.items() if header[0] not in own]
            await send(message)

        request = Request(scope)
        try:
            self._admit(request)
            receive = _limited(request, receive)
        except (HTTPException, ForereadError) as error:
            return await (await failure_response(request, error))(scope, receive, send_guarded)
        return await self._app(scope, receive, send_guarded)

    def _admit(self, request: Request) -> None:
        has_accounts = self._site.has_accounts
        if not has_accounts and not _addressed_to_this_computer(request):
            raise HTTPException(
                403, "Without accounts this app answers only at localhost; `foreread members add` makes one."
            )
        if request.method not in ("GET", "HEAD") and _from_another_site(request):
            raise HTTPException(403, "Another site sent this request, so nothing was changed.")
        if _OPEN.fullmatch(request.scope["path"]):
            return
        request.state.visitor = self._member(request) if has_accounts else self._owner(request)

    def _owner(self, request: Request) -> Visitor:
        """Without accounts, whoever is at this computer may do all that the command line allows."""
        chosen = "" if is_api(request) else unquote(request.cookies.get(READER_COOKIE, ""))
        known = chosen.isprintable() and 0 < len(chosen.strip()) <= 200
        reader = chosen if known and self._site.workspace.is_shared(chosen) is not None else self._site.reader
        return Visitor(self._site, reader, serves_others=True)

    def _member(self, request: Request) -> Visitor:
        workspace = self._site.workspace
        if is_api(request):
            scheme, _, secret = request.headers.get("authorization", "").partition(" ")
            token = workspace.token(secret.strip(), "api", "service") if scheme.lower() == "bearer" else None
        else:
            token = workspace.token(request.cookies.get(SESSION_COOKIE, ""), "session")
        if token is None or (member := workspace.member(token.reader)) is None:
            message = "Send a valid token in the header `Authorization: Bearer TOKEN`."
            raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})
        return Visitor(self._site, member.name, member.admin, serves_others=token.kind == "service")


def _addressed_to_this_computer(request: Request) -> bool:
    """A foreign name that resolves to this computer would let its site read the answers."""
    host = _HOST.fullmatch(request.headers.get("host", ""))
    proxied = any(header in request.headers for header in _PROXY_HEADERS)
    return host is not None and is_loopback(host[1] or host[2]) and not proxied


def _from_another_site(request: Request) -> bool:
    """Browsers send one of these headers with every write, and no page can forge either."""
    if relation := request.headers.get("sec-fetch-site"):
        return relation not in ("same-origin", "none")
    origin = request.headers.get("origin")
    return origin is not None and origin.partition("://")[2] != request.headers.get("host")


def _limited(request: Request, receive: Receive) -> Receive:
    limit = (
        UPLOAD_BYTES if request.scope["path"] == "/upload" else API_BYTES if is_api(request) else FORM_BYTES
    )
    too_large = HTTPException(
        413, f"That is over the limit of {limit / 2**20:g} MB; `foreread import` takes larger files."
    )
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    received = 0

    async def counting() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > limit:
            raise too_large
        return message

    return counting
