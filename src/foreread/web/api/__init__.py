"""The HTTP API. It uses the words and fields of the Python API and the command line."""

from fastapi import APIRouter, Security
from fastapi.security import HTTPBearer

from foreread.web.api import answers, libraries
from foreread.web.api.bodies import Failure

DESCRIPTION = """\
Post what readers read; get the papers and topics that they are likely to turn to next.

Without accounts, the server answers only on its own computer and needs no token. With accounts, a member's
token acts for that member, and a service token also for every reader who is not a member.
"""

_FAILURES = {
    400: "The body cannot be read.",
    401: "The token is missing, unknown or revoked.",
    403: "The token may not act for that reader.",
    404: "There is no such reader, paper, concept or feedback.",
    409: "The workspace cannot do that in its present state.",
    413: "The body is over the limit.",
    422: "A value is missing or outside its range.",
    503: "The workspace is being prepared; ask again after `Retry-After` seconds.",
}

router = APIRouter(
    prefix="/api",
    dependencies=[Security(HTTPBearer(auto_error=False))],  # for the document; the gate does the checking
    responses={status: {"model": Failure, "description": text} for status, text in _FAILURES.items()},
)
router.include_router(answers.router, tags=["Answers"])
router.include_router(libraries.router, tags=["Libraries"])
