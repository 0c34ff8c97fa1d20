"""Keeping a served workspace up to date, without making any request wait for it."""

import gc
import logging
import math
import threading
import time

from foreread.errors import ForereadError
from foreread.web.answerers import Answerers
from foreread.web.processes import Processes, Progress
from foreread.workspace import Workspace

logger = logging.getLogger(__name__)

_LOOK_EVERY_SECONDS = 0.5
_SHORTEST_REST_SECONDS = 5
_REST = 5  # times as long as the last refresh took, so that learning never takes over the machine
_LONGEST_REST_SECONDS = 120


class Refresher:
    def __init__(self, workspace: Workspace, processes: Processes, answerers: Answerers) -> None:
        workspace.pinned = True
        self.progress = Progress()
        self.failure: str | None = None
        self._workspace = workspace
        self._processes = processes
        self._answerers = answerers
        self._one_at_a_time = threading.Lock()
        self._closed = threading.Event()
        self._rested_at = -math.inf

    def start(self) -> None:
        threading.Thread(target=self._watch, name="refresher", daemon=True).start()

    def close(self) -> None:
        self._closed.set()

    def catch_up(self, *, awaited: bool = True) -> None:
        """Return once answers reflect everything that was written before the call."""
        with self._one_at_a_time:
            # On a new workspace, even asking whether it is stale would fetch the text model.
            if self._workspace.ready and not self._workspace.stale:
                return
            started, self.progress = time.monotonic(), Progress()
            try:
                self._processes.run("refresh", self.progress, awaited=awaited)
                self.progress.step = None
                self._answerers.stop()
                self._workspace.refresh()  # finds all in the cache
                _free_the_old_snapshot()
                self._answerers.start()
            finally:
                rest = min(_REST * (time.monotonic() - started), _LONGEST_REST_SECONDS)
                self._rested_at = time.monotonic() + max(rest, _SHORTEST_REST_SECONDS)
            self.failure = None
            for notice in self.progress.notices:
                logger.info("%s", notice)

    def _watch(self) -> None:
        while not self._closed.is_set():
            try:
                urgent = not self._workspace.ready and self.failure is None
                if urgent or time.monotonic() >= self._rested_at:
                    self.catch_up(awaited=urgent)
            except Exception as error:  # the last good state goes on being served
                if str(error) != self.failure and not self._closed.is_set():
                    logger.error("Cannot refresh: %s", error, exc_info=not isinstance(error, ForereadError))
                self.failure = str(error)
            self._closed.wait(_LOOK_EVERY_SECONDS)


def _free_the_old_snapshot() -> None:
    """Its arrays hang in reference cycles. What stays is frozen, so that no request pays for walking it."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()
