"""Every expected failure as one line: in JSON for programs, on a page for people."""

from http import HTTPStatus
from urllib.parse import urlencode

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from foreread.errors import ForereadError, InvalidValueError, NotFoundError
from foreread.web.rendering import page, redirect, within_the_app
from foreread.web.site import NotReadyError

EXPECTED = (ForereadError, HTTPException, NotReadyError, RequestValidationError)

_FAULTS_NAMED = 3


def is_api(request: Request) -> bool:
    return bool(request.scope["path"].startswith("/api/"))


async def failure_response(request: Request, error: Exception) -> Response:
    failure = _as_http(error)
    status, headers = failure.status_code, failure.headers
    if is_api(request) or request.headers.get("accept") == "application/json":
        # A lone surrogate, which JSON can carry in, cannot be written out.
        return JSONResponse({"detail": failure.detail.encode(errors="replace").decode()}, status, headers)
    if status == HTTPStatus.UNAUTHORIZED:
        wanted = f"{request.scope['path']}?{request.url.query}".rstrip("?")
        return redirect("/login" + (f"?{urlencode({'then': wanted})}" if request.method == "GET" else ""))
    template = "preparing.html" if isinstance(error, NotReadyError) else "failure.html"
    unusable = "A value in the address or form cannot be used. " * isinstance(error, RequestValidationError)
    response = page(
        request, template, status=status, message=unusable + failure.detail, back=_form_page(request)
    )
    response.headers.update(headers or {})
    return response


def _form_page(request: Request) -> str | None:
    """The page whose form was refused, to go back to."""
    referrer, root = request.headers.get("referer", ""), str(request.base_url)
    from_a_form = request.method == "POST" and referrer.startswith(root)
    return within_the_app("/" + referrer.removeprefix(root)) if from_a_form else None


def _as_http(error: Exception) -> HTTPException:
    match error:
        case HTTPException():
            return error
        case NotReadyError():
            return HTTPException(
                503, "The workspace is being prepared; ask again soon.", {"Retry-After": "2"}
            )
        case RequestValidationError():
            faults = (
                f"{'.'.join(map(str, it['loc']))}: {it['msg']}" for it in error.errors()[:_FAULTS_NAMED]
            )
            return HTTPException(422, "; ".join(faults) + ".")
        case NotFoundError():
            return HTTPException(404, str(error))
        case InvalidValueError():
            return HTTPException(422, str(error))
    return HTTPException(409, str(error))
