"""Jobs of which a workspace runs one at a time, whichever process asks."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from foreread.errors import ForereadError

logger = logging.getLogger(__name__)

PATIENCE_SECONDS = 1800


@contextmanager
def one_at_a_time(folder: Path, job: str) -> Iterator[None]:
    """The lock goes with its process, so a crash leaves none behind."""
    from filelock import FileLock, Timeout

    lock = FileLock(folder / f"{job}.lock")
    try:
        try:
            lock.acquire(timeout=1)
        except Timeout:
            logger.info("Waiting for another %s to finish.", job)
            lock.acquire(timeout=PATIENCE_SECONDS)
    except Timeout:
        raise ForereadError(f"Another {job} is still running; try again when it is done.") from None
    try:
        yield
    finally:
        lock.release()
