"""Limits on guessing passwords."""

import threading
import time
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import contextmanager

from starlette.exceptions import HTTPException

WINDOW_SECONDS = 15 * 60
# The tightest limit is on the pair, so that a stranger elsewhere cannot easily lock a member out.
PER_NAME_AND_ADDRESS = 5
PER_ADDRESS = 30
PER_NAME = 50


class Attempts:
    def __init__(self) -> None:
        self._failures: deque[tuple[float, str, str]] = deque()
        self._lock = threading.Lock()

    @contextmanager
    def trying(self, name: str, address: str) -> Iterator[None]:
        """An attempt counts as failed until it succeeds, so that parallel ones gain nothing."""
        with self._lock:
            now = time.monotonic()
            while self._failures and self._failures[0][0] < now - WINDOW_SECONDS:
                self._failures.popleft()
            same = Counter((who == name, where == address) for _, who, where in self._failures)
            both = same[True, True]
            if (
                both >= PER_NAME_AND_ADDRESS
                or both + same[False, True] >= PER_ADDRESS
                or both + same[True, False] >= PER_NAME
            ):
                message = f"Too many wrong passwords; try again in {WINDOW_SECONDS // 60} minutes."
                raise HTTPException(429, message, {"Retry-After": str(WINDOW_SECONDS)})
            self._failures.append((now, name, address))
        yield
        with self._lock:
            self._failures = deque(it for it in self._failures if it[1:] != (name, address))
