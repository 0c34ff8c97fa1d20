"""Batches on a Dask cluster.

What the batches of a job share is left with the scheduler, and each worker fetches it once. So a worker
needs no disk in common with this process, and one that joins late or replaces another just fetches it too.
"""

import gc
import io
import logging
import pickle
import re
import threading
import uuid
import zlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from typing import Any, TypeVar

from foreread.batches import as_one_of_many, cores, in_order, one_blas_thread
from foreread.corpus import Corpus
from foreread.errors import ForereadError, InvalidValueError

S = TypeVar("S")
P = TypeVar("P")
T = TypeVar("T")

_ADDRESS = re.compile(r"((tcp|tls)://)?[^\s/]+:\d{1,5}")
_CONNECT_SECONDS = 10
_BATCHES_A_THREAD = 4  # under way at once, so that one slow batch leaves no worker idle

logger = logging.getLogger(__name__)


class Cluster:
    """Called like `batches.on_cores`, and gives the same results."""

    def __init__(self, client: Any) -> None:
        self._client = client
        self._sent: dict[int, tuple[str, object]] = {}  # by id; holding a value keeps its id from reuse

    def __call__(self, work: Callable[[S, P], T], shared: S, parts: Iterable[P]) -> Iterator[T]:
        from distributed import KilledWorker

        def submit(part: P) -> Any:
            # A part is mostly a mask of papers, which packs to almost nothing.
            batch = zlib.compress(pickle.dumps((work, part)), 1)
            return self._client.submit(_run, self._send(shared), batch, pure=False)

        try:
            yield from in_order(submit, parts, lambda: _BATCHES_A_THREAD * max(self.threads(), 1))
        except KilledWorker as error:
            raise ForereadError(
                "Several workers died on the same batch: give them more memory, or see their logs."
            ) from error
        except ImportError as error:
            raise ForereadError(
                f"The cluster lacks some code ({error}): install the same foreread on every machine."
            ) from error
        except Exception as error:
            if self._client.status == "running" and not isinstance(error, CancelledError | OSError):
                raise
            raise ForereadError(
                "The cluster stopped answering: check its scheduler, and run this again."
            ) from error

    def threads(self) -> int:
        return sum(self._client.nthreads().values())

    def clear(self) -> None:
        """Leave nothing of the readers on a cluster that outlives the job."""
        names = [name for name, _ in self._sent.values()]
        if names and self._client.status == "running":
            with suppress(OSError):
                self._client.unpublish_dataset(names)
                self._client.run(_forget, names, on_error="ignore")

    def _send(self, value: object) -> str:
        """The name under which workers find the value. A corpus within it goes apart, so only once."""
        import cloudpickle

        if id(value) not in self._sent:
            # A copy of a corpus has nothing derived, which is large and which workers can derive themselves.
            bare = replace(value) if isinstance(value, Corpus) else value
            send, name, file = self._send, f"foreread-{uuid.uuid4().hex}", io.BytesIO()

            class Packer(cloudpickle.Pickler):  # type: ignore[misc]
                def persistent_id(self, part: object) -> str | None:
                    return send(part) if isinstance(part, Corpus) and part is not bare else None

            try:
                Packer(file).dump(bare)
            except (TypeError, pickle.PicklingError) as error:
                raise ForereadError(
                    f"This method cannot be sent to workers ({error}): run it without a cluster."
                ) from error
            self._sent[id(value)] = name, value
            self._client.publish_dataset(file.getvalue(), name=name)
        return self._sent[id(value)][0]


@contextmanager
def connected(address: str | None) -> Iterator[Cluster | None]:
    """The cluster of that scheduler, a new one on this machine for `local`, and none for None."""
    if address is None:
        yield None
        return
    if address != "local" and not _ADDRESS.fullmatch(address):
        raise InvalidValueError(
            f"{address!r} is no cluster: give `local`, or an address like tcp://HOST:8786."
        )
    with ExitStack() as stack:
        try:
            from distributed import Client

            scheduler = stack.enter_context(_local_cluster()) if address == "local" else address
        except ImportError as error:
            raise ForereadError(
                'A cluster needs Dask: run `pip install ".[cluster]"` in the source folder of foreread.'
            ) from error
        try:
            client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, OverflowError, RuntimeError, TypeError, ValueError) as error:
            raise ForereadError(
                f"Cannot reach a Dask scheduler at {address}: check that it runs, and any TLS settings."
            ) from error
        stack.callback(client.close)
        cluster = Cluster(client)
        stack.callback(cluster.clear)
        if not cluster.threads():
            logger.info("The cluster at %s has no workers yet; batches will wait for the first.", address)
        yield cluster


def streamed(address: str | None, answer: Callable[[Cluster | None], Iterator[T]]) -> Iterator[T]:
    """Call `answer` at once, and stay connected until its results have been used up or dropped."""

    def results(connection: ExitStack, answers: Iterator[T]) -> Iterator[T]:
        with connection:
            yield from answers

    with ExitStack() as stack:
        answers = answer(stack.enter_context(connected(address)))
        return results(stack.pop_all(), answers)


@contextmanager
def _local_cluster() -> Iterator[Any]:
    """A process a core. Throwaway TLS keys and no web pages keep this machine's other users out."""
    import dask
    from distributed import LocalCluster

    with (
        dask.config.set({"distributed.scheduler.http.routes": [], "distributed.worker.http.routes": []}),
        LocalCluster(  # type: ignore[no-untyped-call]
            host="127.0.0.1",
            n_workers=cores(),
            threads_per_worker=1,
            memory_limit=0,
            security=True,
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
            silence_logs=logging.ERROR,
        ) as cluster,
    ):
        yield cluster


# The rest runs on workers.

_held: dict[str, Any] = {}
_fetching = threading.RLock()


@one_blas_thread()
def _run(name: str, batch: bytes) -> Any:
    work, part = pickle.loads(zlib.decompress(batch))
    as_one_of_many()
    with _fetching:
        if name not in _held:
            # As on one machine, the first batch runs alone, so that what it derives is derived once.
            return work(_fetched(name), part)
        shared = _held[name]
    return work(shared, part)


def _fetched(name: str) -> Any:
    from distributed import get_client

    class Unpacker(pickle.Unpickler):
        def persistent_load(self, inner: str) -> Any:
            return _fetched(inner)

    if name not in _held:
        _held[name] = Unpacker(io.BytesIO(get_client().get_dataset(name))).load()
    return _held[name]


async def _forget(names: list[str]) -> None:
    import asyncio

    def forget() -> None:
        with _fetching:  # waits for a fetch that is under way
            for name in names:
                _held.pop(name, None)
        gc.collect()  # a corpus and what is derived from it refer to each other

    await asyncio.to_thread(forget)
