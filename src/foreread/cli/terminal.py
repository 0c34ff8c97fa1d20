"""Results go to standard output; progress and notices to standard error."""

import dataclasses
import io
import json
import logging
import os
import re
import sys
import time
from datetime import date
from typing import TYPE_CHECKING, Self

import click

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.progress import Progress, TaskID

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def plain(text: object) -> str:
    """Users' text without the characters that a terminal would obey."""
    return _CONTROL_CHARACTERS.sub("", str(text))


def leave_ascii_locale() -> None:
    """Start again in UTF-8 mode: in ASCII, an accent in an argument or a library's path is beyond use."""
    if sys.getfilesystemencoding() == "ascii" and os.environ.get("PYTHONUTF8") != "1":
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], os.environ | {"PYTHONUTF8": "1"})


def prepare_output() -> None:
    """Files and pipes get UTF-8, on Windows too. A terminal shows ? for what its encoding lacks."""
    if not isinstance(sys.stdout, io.TextIOWrapper):
        return
    if sys.stdout.isatty():
        sys.stdout.reconfigure(errors="replace")
    else:
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")  # a path keeps its bytes


def print_json(value: object) -> None:
    """One JSON line for a result: dataclasses become objects, dates ISO text."""
    click.echo(json.dumps(value, default=_jsonable))


def _jsonable(value: object) -> object:
    if isinstance(value, date):
        return value.isoformat()
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    raise TypeError(f"{type(value).__name__} has no JSON form")


def show(*renderables: "RenderableType") -> None:
    """Print Rich objects. Markup is off, so square brackets in a title stay text."""
    from rich.console import Console

    console = Console(markup=False, emoji=False, highlight=False)
    for renderable in renderables:
        console.print(renderable)


class Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        click.echo(plain(record.getMessage()), file=sys.stderr)


class ProgressBars:
    """A progress listener. Jobs show once they have taken a moment: as bars, or as lines in a log."""

    QUIET_SECONDS = 1.0
    LOG_SECONDS = 15.0

    def __init__(self) -> None:
        self._due: dict[str, float] = {}
        self._logged: set[str] = set()
        self._bars: Progress | None = None
        self._tasks: dict[str, TaskID] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bars:
            self._bars.stop()
            self._bars = None

    def __call__(self, label: str, done: int, total: int | None) -> None:
        now = time.monotonic()
        if done == total:
            self._finish(label)
        elif now >= self._due.setdefault(label, now + self.QUIET_SECONDS):
            if sys.stderr.isatty():
                self._draw(label, done, total)
                self._due[label] = now + 0.1
            else:
                self._log(f"{plain(label)}: {f'{done / total:.0%}' if total else f'{done:,}'}")
                self._due[label] = now + self.LOG_SECONDS

    def _log(self, line: str) -> None:
        if line not in self._logged:  # a sweep runs the same inner job for every setting
            self._logged.add(line)
            click.echo(line, err=True)

    def _draw(self, label: str, done: int, total: int | None) -> None:
        from rich.console import Console
        from rich.markup import escape
        from rich.progress import Progress

        if self._bars is None:
            self._bars = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
            self._bars.start()
        if label not in self._tasks:
            self._tasks[label] = self._bars.add_task(escape(plain(label)), total=total)
        self._bars.update(self._tasks[label], completed=done)

    def _finish(self, label: str) -> None:
        self._due.pop(label, None)
        if self._bars and label in self._tasks:
            self._bars.remove_task(self._tasks.pop(label))
            if not self._tasks:
                self.__exit__()
