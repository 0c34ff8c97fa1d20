"""Listening for requests."""

import contextlib
import socket
from collections.abc import Callable

import uvicorn

from foreread.batches import one_blas_thread
from foreread.errors import ForereadError
from foreread.records import DEFAULT_READER
from foreread.store import readers
from foreread.web.app import create_app
from foreread.web.gate import is_loopback
from foreread.workspace import Workspace


def serve(
    workspace: Workspace,
    host: str,
    port: int,
    on_start: Callable[[str], None],
    *,
    reader: str = DEFAULT_READER,
    notice: str | None = None,
) -> None:
    """Answer until interrupted. `on_start` is told the app's address; port 0 takes any free one."""
    if not is_loopback(host) and not workspace.has_members:
        raise ForereadError(
            f"Other computers could reach {host or 'that address'}, which needs accounts; "
            "make the first with `foreread members add NAME`."
        )
    if reader != DEFAULT_READER:
        readers.find(workspace.database, reader)
    app = create_app(workspace, reader=reader, exposed=not is_loopback(host), notice=notice)
    # An access log would keep searches, and the secrets in the addresses of feeds and invitations.
    config = uvicorn.Config(
        app,
        access_log=False,
        log_level="warning",
        server_header=False,
        http="h11",  # the other parser, if it is installed, puts no limit on headers
        ws="none",
        timeout_graceful_shutdown=3,
    )
    with _listening(host, port) as listener, contextlib.suppress(KeyboardInterrupt):
        on_start(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}")
        with one_blas_thread():  # the cores are for answering several requests at once
            uvicorn.Server(config).run([listener])


def _listening(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise ForereadError(
            f"Cannot listen at {host}, port {port} ({error.strerror}); choose another with --port or --host."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or an answer's body waits for 40 ms
    return listener
