"""The one HTTP client: time-outs, pacing, bounded retries and a cap on what a reply may hold.

Keys travel in headers, to their own host only. No error quotes a request or a reply's body.
"""

import json
import logging
import os
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cache
from importlib.metadata import version
from time import monotonic, sleep
from typing import Any, Self, TypeVar

import httpx
import tenacity

from foreread.errors import ForereadError

T = TypeVar("T")

logger = logging.getLogger(__name__)

ATTEMPTS = 6
LONGEST_WAIT = 300  # seconds; a service that asks for more is left until the next run
MAX_REPLY_BYTES = 64 * 2**20  # after decompression
SILENCE_SECONDS = 60
REPLY_SECONDS = 600
_REDIRECTS = 5


class ServiceError(ForereadError):
    """A service could not be used."""


class TransientError(ServiceError):
    """Worth asking again."""


@dataclass(frozen=True, slots=True)
class Reply:
    status: int
    headers: Mapping[str, str]  # in any case
    body: bytes

    def json(self, shape: type[T]) -> T:
        try:
            value = json.loads(self.body)
        except (ValueError, RecursionError):
            value = None
        if not isinstance(value, shape):
            raise TransientError("its reply was not the expected JSON")
        return value

    def number(self, header: str) -> int | None:
        text = self.headers.get(header, "").strip()
        return int(text) if text.isdecimal() and len(text) < 19 else None


class _Turn:
    """When an address may be asked again, for every client in this process."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.due = 0.0


_turns: dict[str, _Turn] = {}
_tls = cache(httpx.create_ssl_context)  # reading the certificates takes longer than most requests


class Client:
    """Talks to one service, a request at a time. Each service's module has a subclass."""

    def __init__(self, name: str, url: str, *, pause: float = 0, headers: Mapping[str, str] | None = None):
        self.name = name
        self._url = url.rstrip("/")
        self._pause = pause
        self._turn = _turns.setdefault(self._url, _Turn())
        self._keyed = bool(headers)
        ours = {"User-Agent": f"foreread/{version('foreread')}", "Accept-Encoding": "gzip"}
        self._http = httpx.Client(headers=ours | dict(headers or {}), timeout=SILENCE_SECONDS, verify=_tls())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._http.close()

    def get(
        self,
        path: str,
        query: Mapping[str, Any],
        read: Callable[[Reply], T],
        *,
        also: tuple[int, ...] = (),
        doubtful: Callable[[T], bool] = lambda _: False,
        limit: int = MAX_REPLY_BYTES,
    ) -> T:
        """What `read` makes of a reply with status 200 or one of `also`. It may raise TransientError.

        A `doubtful` result, such as an empty page amid full ones, is asked for twice more before it stands.
        """
        doubts = 0

        def attempt() -> T:
            nonlocal doubts
            self.about_to_ask(path)
            reply = self._follow(
                self._http.build_request("GET", self._url + path, params=query or None), limit
            )
            if reply.status != 200 and reply.status not in also:
                raise self.refusal(reply)
            result = read(reply)
            if doubtful(result) and (doubts := doubts + 1) <= 2:
                raise TransientError("it sent an empty page")
            return result

        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(TransientError),
            stop=tenacity.stop_after_attempt(ATTEMPTS),
            wait=tenacity.wait_exponential(multiplier=0.5),
            sleep=self._hold_off,
            reraise=True,
        )
        try:
            return retrying(attempt)
        except TransientError as error:
            raise ServiceError(f"{self.name} failed {ATTEMPTS} times: {error}; try again later.") from None
        except (httpx.InvalidURL, httpx.UnsupportedProtocol):
            raise ServiceError(
                f"The address of {self.name} is not an http or https URL; correct it."
            ) from None

    def about_to_ask(self, path: str) -> None:
        """Called before every attempt, for a service that is metered."""

    def refusal(self, reply: Reply) -> ServiceError:
        """The error for a status that the caller did not expect."""
        if reply.status in (408, 429) or reply.status >= 500:
            return TransientError(f"it answered {reply.status}")
        return ServiceError(f"{self.name} answered {reply.status}; check its address, or try again later.")

    def _follow(self, request: httpx.Request, limit: int) -> Reply:
        for _ in range(_REDIRECTS + 1):
            reply, onward = self._send(request, limit)
            if onward is None:
                return reply
            here, there = request.url, onward.url
            elsewhere = (here.scheme, here.netloc) != (there.scheme, there.netloc)
            if (elsewhere and self._keyed) or (here.scheme, there.scheme) == ("https", "http"):
                raise ServiceError(f"{self.name} redirected to another address, which was not followed.")
            request = onward
        raise ServiceError(f"{self.name} redirected more than {_REDIRECTS} times; check its address.")

    def _send(self, request: httpx.Request, limit: int) -> tuple[Reply, httpx.Request | None]:
        with self._turn.lock:
            self._wait_for_turn()
            try:
                response = self._http.send(request, stream=True)
                try:
                    self._hold_off(max(_seconds(response.headers.get(name)) for name in _WAIT_HEADERS))
                    reply = Reply(response.status_code, response.headers, self._body(response, limit))
                    return reply, response.next_request
                finally:
                    response.close()
            except httpx.UnsupportedProtocol:
                raise
            except httpx.RequestError as error:
                raise TransientError(_cause(error)) from None
            finally:
                self._hold_off(self._pause)

    def _body(self, response: httpx.Response, limit: int) -> bytes:
        # Compression within compression could fill the memory from a single chunk.
        if response.headers.get("Content-Encoding", "gzip").lower() not in ("gzip", "identity"):
            raise ServiceError(f"{self.name} packed its reply in a way not asked for; check its address.")
        deadline = monotonic() + REPLY_SECONDS
        body = bytearray()
        for chunk in response.iter_bytes():
            body += chunk
            if len(body) > limit:
                raise ServiceError(
                    f"{self.name} sent more than the limit of {limit / 2**20:g} MB in one reply."
                )
            if monotonic() > deadline:
                raise ServiceError(f"{self.name} took over {REPLY_SECONDS} s for one reply; try again later.")
        return bytes(body)

    def _hold_off(self, seconds: float) -> None:
        self._turn.due = max(self._turn.due, monotonic() + seconds)

    def _wait_for_turn(self) -> None:
        wait = self._turn.due - monotonic()
        if wait > LONGEST_WAIT:
            raise ServiceError(
                f"{self.name} asks for a pause of {wait / 60:.0f} minutes; try again after it."
            )
        if wait > 10:
            logger.info("Waiting %.0f s for %s.", wait, self.name)
        if wait > 0:
            sleep(wait)


def download(url: str, *, name: str, limit: int = MAX_REPLY_BYTES) -> bytes:
    """One public file of at most `limit` bytes. `name` stands for its host in errors."""
    with Client(name, url) as client:
        return client.get("", {}, lambda reply: reply.body, limit=limit)


def key_from(variable: str) -> str | None:
    key = os.environ.get(variable, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise ServiceError(f"{variable} holds characters that no key has; copy the key again.")
    return key or None


_WAIT_HEADERS = ("Retry-After", "Backoff")
_DAY = 86_400


def _seconds(header: str | None) -> float:
    """A wait given in seconds or as a date, up to a day."""
    if not header:
        return 0
    try:
        if header.replace(".", "", 1).isdecimal():
            return min(float(header), _DAY)
        return min((parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds(), _DAY)
    except (TypeError, ValueError):
        return 0


def _cause(error: httpx.RequestError) -> str:
    if isinstance(error, httpx.TimeoutException):
        return "it did not answer in time"
    if isinstance(error, httpx.ConnectError):
        return f"it could not be reached ({error})"
    return "the connection was cut"
