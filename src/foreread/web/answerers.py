"""Further processes that make lists and forecasts, since threads alone cannot use a second core for them.

Each has a workspace of its own. The server asks one that is idle, and otherwise answers by itself.
"""

import gc
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, Any, Generic, TypeVar

from foreread.batches import cores, one_blas_thread
from foreread.errors import ForereadError
from foreread.workspace import Workspace

T = TypeVar("T")
Process = subprocess.Popen[bytes]

_LEAST_READERS = 1000  # fewer hardly ever ask at the same moment
_MOST_PAPERS = 200_000  # beyond that a copy is dear, and most of a list's time goes where threads do help
_MOST_PROCESSES = 4  # the server cannot keep more of them busy


class Answerers:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._idle: SimpleQueue[Process] = SimpleQueue()
        self._processes: list[Process] = []

    def start(self) -> None:
        """For the workspace as it is now. Each joins in once it has warmed up."""
        corpus = self._workspace.corpus()
        if len(corpus.histories) < _LEAST_READERS or len(corpus.catalogue) > _MOST_PAPERS or cores() == 1:
            return
        command = [sys.executable, "-P", "-m", __name__]
        for _ in range(min(cores(), _MOST_PROCESSES)):
            process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            self._processes.append(process)
            Thread(target=_ask, args=(process, self._workspace.folder, self._idle), daemon=True).start()

    def stop(self) -> None:
        processes, self._processes, self._idle = self._processes, [], SimpleQueue()
        for process in processes:
            with suppress(OSError), process:
                process.kill()

    def answer(self, question: Callable[..., T], reader: str, options: dict[str, object]) -> T:
        """`question` is a method of the workspace."""
        idle, answer = self._idle, None
        with suppress(Empty):
            answer = _ask(idle.get_nowait(), (question.__name__, reader, options), idle)
        return question(reader, **options) if answer is None else answer


@dataclass(frozen=True)
class Delegated(Generic[T]):
    """Called like the question, and equal whenever that is, so that its answers can be remembered."""

    answerers: Answerers
    question: Callable[..., T]

    def __call__(self, reader: str, **options: object) -> T:
        return self.answerers.answer(self.question, reader, options)


def _ask(process: Process, message: object, idle: SimpleQueue[Process]) -> Any:
    """None if the process has no answer, or has ended; then it is not asked again."""
    assert process.stdin and process.stdout
    try:
        _send(message, process.stdin)
        answer = pickle.load(process.stdout)
    except (OSError, EOFError, ValueError, pickle.UnpicklingError):
        return None
    idle.put(process)
    return answer


def _send(message: object, pipe: IO[bytes]) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C, the server ends this process
    questions, answers = sys.stdin.buffer, sys.stdout.buffer
    with one_blas_thread(), suppress(EOFError, BrokenPipeError, ForereadError):
        workspace = Workspace(pickle.load(questions))
        workspace.pinned = True
        workspace.refresh()
        gc.freeze()
        answer = None
        while True:
            _send(answer, answers)
            name, reader, options = pickle.load(questions)
            answer = None
            with suppress(ForereadError):  # the server meets it again, and tells the visitor
                answer = getattr(workspace, name)(reader, **options) if workspace.ready else None


if __name__ == "__main__":
    main()
