"""Work on many readers, a batch at a time on every core."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, partial
from itertools import chain, islice
from operator import call
from typing import Any, TypeVar

from foreread.progress import track

S = TypeVar("S")
P = TypeVar("P")
T = TypeVar("T")

_CELLS_IN_A_BATCH = 2_000_000  # keeps a batch's readers × papers arrays small
_LARGEST_BATCH = 256
_BATCHES_A_CORE = 4  # under way at once; more would only pile up results
_thread = threading.local()
_limiting = threading.Lock()
_limits: list[Any] = []


def batch_size(width: int) -> int:
    """How many readers to take at once when each needs a row of `width` numbers."""
    return min(max(_CELLS_IN_A_BATCH // max(width, 1), 8), _LARGEST_BATCH)


def slices(count: int, size: int) -> list[slice]:
    """`range(count)` in pieces; one empty piece if there is nothing to do."""
    return [slice(start, start + size) for start in range(0, max(count, 1), size)]


def in_batches(work: Callable[[slice], T], count: int, size: int, label: str) -> Iterator[T]:
    """`work` for each of the `slices`, in order, on this machine."""
    parts = slices(count, size)
    return tracked(on_cores(call, work, parts), label, len(parts))


def tracked(results: Iterator[T], label: str, total: int) -> Iterator[T]:
    """One result alone has no progress to show."""
    return track(results, label, total) if total > 1 else results


def in_turn(work: Callable[[S, P], T], shared: S, parts: Iterable[P]) -> Iterator[T]:
    """`work(shared, part)` for each part, in order. `on_cores` and a `Cluster` do the same in parallel."""
    for part in parts:
        with one_blas_thread():
            result = work(shared, part)
        yield result


def on_cores(work: Callable[[S, P], T], shared: S, parts: Iterable[P]) -> Iterator[T]:
    parts = iter(parts)
    # The first batch runs alone, so that whatever the work derives on first use is derived once.
    yield from in_turn(work, shared, islice(parts, 1))
    yield from at_once(partial(work, shared), parts)


def at_once(work: Callable[[P], T], parts: Iterable[P]) -> Iterator[T]:
    """`work` for each part, in order, with a thread for each core."""
    parts = iter(parts)
    firsts = list(islice(parts, 2))
    if len(firsts) < 2 or cores() == 1:
        yield from in_turn(call, work, chain(firsts, parts))
        return
    ahead, pool = _BATCHES_A_CORE * cores(), ThreadPoolExecutor(cores(), initializer=as_one_of_many)
    try:
        with one_blas_thread():
            yield from in_order(lambda part: pool.submit(work, part), chain(firsts, parts), lambda: ahead)
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """More threads would add up in another order on each machine, and spin on long after small products.

    The limit holds for the whole process, so the last thread to leave lifts it.
    """
    with _limiting:
        _limits.append(_blas().limit(limits=1))
        _cede_control()
    try:
        yield
    finally:
        with _limiting:
            _limits.pop().restore_original_limits()
            _cede_control()


def _cede_control() -> None:
    """Otherwise threadpoolctl ignores every other thread that sets a limit on OpenBLAS."""
    from threadpoolctl import OpenBLASController

    OpenBLASController.clear_controlling_thread()


@cache
def _blas() -> Any:
    """Finding the library takes milliseconds."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


def in_order(submit: Callable[[P], Future[T]], parts: Iterable[P], ahead: Callable[[], int]) -> Iterator[T]:
    """Each part's result, with no more than `ahead()` parts under way."""
    under_way: deque[Future[T]] = deque()
    for part in parts:
        under_way.append(submit(part))
        while len(under_way) >= ahead():
            yield under_way.popleft().result()
    while under_way:
        yield under_way.popleft().result()


def cores() -> int:
    """How many cores this thread may keep busy."""
    return 1 if getattr(_thread, "one_of_many", False) else os.cpu_count() or 1


def as_one_of_many() -> None:
    """Other threads have the other cores, so work on this one starts no more."""
    _thread.one_of_many = True
