"""Pages are made a few at a time, in order. Threads that all run at once only fight over the interpreter."""

import asyncio
import contextlib
import os

from starlette.types import ASGIApp, Receive, Scope, Send

_PATIENCE_SECONDS = 0.25  # a long export or a slow client holds nobody up for more than this


class Turns:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._turns = asyncio.Semaphore(os.cpu_count() or 1)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with contextlib.AsyncExitStack() as turn:
            # A write may be waiting for the database, and must not hold a turn meanwhile.
            if scope.get("method") == "GET":
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(_PATIENCE_SECONDS):
                        await turn.enter_async_context(self._turns)
            await self._app(scope, receive, send)
