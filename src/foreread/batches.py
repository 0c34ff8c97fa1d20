"""Work on many readers, a batch at a time on every core."""

import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from foreread.progress import track

T = TypeVar("T")

_CELLS_IN_A_BATCH = 2_000_000  # keeps a batch's readers × papers arrays small
_LARGEST_BATCH = 256
_thread = threading.local()


def batch_size(width: int) -> int:
    """How many readers to take at once when each needs a row of `width` numbers."""
    return min(max(_CELLS_IN_A_BATCH // max(width, 1), 8), _LARGEST_BATCH)


def in_batches(work: Callable[[slice], T], count: int, size: int, label: str) -> Iterator[T]:
    """`work` for each slice of `range(count)`, in order; one empty slice if there is nothing to do."""
    parts = [slice(start, start + size) for start in range(0, max(count, 1), size)]
    if len(parts) == 1 or getattr(_thread, "in_pool", False):
        yield from map(work, parts)
        return

    from threadpoolctl import threadpool_limits

    # The first batch runs alone, so that whatever the work derives on first use is derived once.
    yield work(parts[0])
    pool = ThreadPoolExecutor(os.cpu_count(), initializer=lambda: setattr(_thread, "in_pool", True))
    try:
        with threadpool_limits(1, "blas"):
            yield from track(pool.map(work, parts[1:]), label, len(parts) - 1)
    finally:
        pool.shutdown(cancel_futures=True)
