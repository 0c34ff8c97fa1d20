"""Progress on standard error, once a job has taken a moment: bars in a terminal, lines in a log."""

import io
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import TYPE_CHECKING, Any, TextIO

import click

from foreread.cli.terminal import plain
from foreread.progress import reporting_to

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

QUIET_SECONDS = 1.0
_LOG_SECONDS = 15.0
_FRAME_SECONDS = 0.1


@contextmanager
def showing_progress() -> Iterator[None]:
    if not (sys.stderr and sys.stderr.isatty()) or os.environ.get("TERM") == "dumb":
        with reporting_to(_Log()):
            yield
        return
    bars = _Bars(sys.stderr)
    with ExitStack() as stack:
        for name in ("stdin", "stdout", "stderr"):
            stream = getattr(sys, name)
            if isinstance(stream, io.TextIOWrapper) and (stream.writable() or stream.isatty()):
                taking_turns: Any = _TakingTurns(stream, bars.aside)
                setattr(
                    sys,
                    name,
                    io.TextIOWrapper(taking_turns, stream.encoding, stream.errors, write_through=True),
                )
                stack.callback(setattr, sys, name, stream)
        with reporting_to(bars), bars.drawn():
            yield


class _Log:
    def __init__(self) -> None:
        self._due: dict[str, float] = {}
        self._logged: set[str] = set()

    def __call__(self, label: str, done: int, total: int | None) -> None:
        now = time.monotonic()
        if done == total:
            self._due.pop(label, None)
        elif now >= self._due.setdefault(label, now + QUIET_SECONDS):
            self._due[label] = now + _LOG_SECONDS
            line = f"{plain(label)}: {f'{done / total:.0%}' if total else f'{done:,}'}"
            if line not in self._logged:  # a sweep runs the same inner job for every setting
                self._logged.add(line)
                click.echo(line, err=True)


class _Bars:
    """Drawn by the clock, so that a command never looks stuck, whether or not it reports any job."""

    def __init__(self, terminal: TextIO) -> None:
        self._terminal = terminal
        self._jobs: dict[str, tuple[float, int, int | None]] = {}  # each one's start, units done and total
        self._silent_since = time.monotonic()
        self._turn = threading.RLock()
        self._display: Progress | None = None
        self._tasks: dict[str, TaskID] = {}

    def __call__(self, label: str, done: int, total: int | None) -> None:
        if done == total:
            self._jobs.pop(label, None)
        else:
            job = self._jobs.get(label)
            self._jobs[label] = job[0] if job else time.monotonic(), done, total

    @contextmanager
    def drawn(self) -> Iterator[None]:
        ended = threading.Event()

        def keep_drawing() -> None:
            while not ended.wait(_FRAME_SECONDS):
                with self._turn:
                    self._draw()

        drawer = threading.Thread(target=keep_drawing, daemon=True)
        drawer.start()
        try:
            yield
        finally:
            ended.set()
            drawer.join()
            self._clear()

    @contextmanager
    def aside(self, clear: bool) -> Iterator[None]:
        """Draw nothing while the command writes, or waits for an answer or a pager."""
        with self._turn:
            if clear or not self._jobs:
                self._clear()
            try:
                yield
            finally:
                self._silent_since = time.monotonic()

    def _draw(self) -> None:
        now = time.monotonic()
        jobs = {label: job for label, job in self._jobs.copy().items() if now - job[0] >= QUIET_SECONDS}
        if not jobs and now - self._silent_since >= QUIET_SECONDS:
            jobs = {"Working": (self._silent_since, 0, None)}
        if not jobs:
            self._clear()
            return
        display = self._display = self._display or _new_display(self._terminal)
        for label in self._tasks.keys() - jobs.keys():
            display.remove_task(self._tasks.pop(label))
        for label, (start, done, total) in jobs.items():
            fields: dict[str, Any] = {"total": total, "completed": done, "seconds": now - start}
            if label not in self._tasks:
                self._tasks[label] = display.add_task(plain(label), **fields)
            display.update(self._tasks[label], **fields)
        display.refresh()

    def _clear(self) -> None:
        if self._display:
            self._display.stop()
        self._display, self._tasks = None, {}


def _new_display(terminal: TextIO) -> "Progress":
    from rich import progress
    from rich.console import Console

    display = progress.Progress(
        progress.SpinnerColumn("line"),
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TextColumn("{task.fields[seconds]:.0f} s"),
        progress.TimeRemainingColumn(),
        console=Console(file=terminal),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    display.start()
    return display


class _TakingTurns(io.BufferedIOBase):
    """A standard stream that takes turns with the bars. Without a `fileno`, nothing can go around it."""

    def __init__(self, stream: TextIO, aside: Callable[[bool], AbstractContextManager[None]]):
        self._stream, self._aside = stream, aside

    def isatty(self) -> bool:
        return self._stream.isatty()

    def readable(self) -> bool:
        return self._stream.readable()

    def writable(self) -> bool:
        return self._stream.writable()

    def write(self, data: Any) -> int:
        with self._aside(self.isatty()):
            written = self._stream.buffer.write(data)
            self._stream.flush()
        return written

    def read1(self, size: int = -1) -> bytes:
        with self._aside(self.isatty()):
            return self._stream.buffer.readline(size)
