import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

CUT = "the right answer, cut off halfway"


@dataclass
class Answer:
    status: int = 200
    body: object = b""  # bytes, text, or else JSON
    headers: dict = field(default_factory=dict)

    @property
    def content(self):
        if isinstance(self.body, bytes):
            return self.body
        return (self.body if isinstance(self.body, str) else json.dumps(self.body)).encode()


@dataclass
class Request:
    target: str
    path: str
    query: dict
    headers: object
    at: float


class StandIn:
    """`faults` are played first, one to a request: an Answer, CUT, None for the right answer, or a function
    of the request that gives one of those. `offences` are the rules that the client broke."""

    variable = None  # that points foreread here
    path = ""
    pause = 0  # seconds that a client must leave between requests

    def __init__(self, clock=time.monotonic):
        self.clock = clock
        self.faults, self.requests, self.offences = [], [], []
        self._due = 0

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.stand_in = self
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        self.url = f"http://127.0.0.1:{self._server.server_port}{self.path}"
        self.environment = {self.variable: self.url}
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def answer(self, request):
        return Answer(body="fine")

    def respond(self, request):
        """The answer, and whether to cut it."""
        self.requests.append(request)
        if request.at < self._due - 1e-6:
            self.offences.append(f"{request.target} came {self._due - request.at:.2f} s early")
        fault = self.faults.pop(0) if self.faults else None
        fault = fault(request) if callable(fault) else fault
        answer = fault if isinstance(fault, Answer) else self.answer(request)
        waits = [str(answer.headers.get(name, "")) for name in ("Retry-After", "Backoff")]
        self._due = request.at + max([self.pause, *(int(wait) for wait in waits if wait.isdecimal())])
        return answer, fault is CUT


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        stand_in, address = self.server.stand_in, urlsplit(self.path)
        query = dict(parse_qsl(address.query))
        answer, cut = stand_in.respond(
            Request(self.path, unquote(address.path), query, self.headers, stand_in.clock())
        )
        content = answer.content
        self.send_response(answer.status)
        for name, value in {**answer.headers, "Content-Length": len(content)}.items():
            self.send_header(name, str(value))
        try:
            self.end_headers()
            self.wfile.write(content[: len(content) // 2] if cut else content)
        except ConnectionError:
            pass  # the client has refused the rest

    def log_message(self, *_):
        pass
