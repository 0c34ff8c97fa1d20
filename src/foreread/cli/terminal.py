"""Results go to standard output; progress and notices to standard error."""

import dataclasses
import io
import json
import logging
import os
import re
import sys
from datetime import date
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from rich.console import RenderableType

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
