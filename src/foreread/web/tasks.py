"""Long work, done in a process of its own so that it cannot slow the pages.

The server writes a task's name and arguments to this module's standard input, and reads its progress, its
notices and its result from standard output, all as JSON lines.
"""

import json
import logging
import os
import signal
import sqlite3
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from foreread import formats
from foreread.errors import ForereadError
from foreread.progress import reporting_to
from foreread.records import Entry, Skipped
from foreread.sources.source import SyncReport
from foreread.workspace import Workspace

logger = logging.getLogger("foreread")

_SKIPS_NAMED = 20
_SECONDS_BETWEEN_REPORTS = 0.2


def refresh(workspace: Workspace, awaited: bool) -> str:
    if not awaited and hasattr(os, "nice"):
        os.nice(5)  # pages come first
    workspace.refresh()
    return ""


def upload(workspace: Workspace, reader: str, path: str) -> str:
    file = Path(path)
    # A file may name other readers, and ids of other people's papers. An upload speaks for its sender alone.
    entries = [
        replace(item, reader=None, key=None, paper=replace(item.paper, id=None))
        if isinstance(item, Entry)
        else item
        for item in formats.read_library(file)
    ]
    report = workspace.add(entries, source=f"Upload of {file.name}", reader=reader)
    _name_skips(report.skipped)
    # How many were merged would tell what private libraries hold.
    return f"Imported {report.reads:,} of {report.entries:,} entries from {file.name}."


def start(
    workspace: Workspace, reader: str, categories: list[str], budget: int | None, author: str | None
) -> str:
    return _outcome(workspace.start(reader, categories=categories, budget=budget, author=author))


def update(workspace: Workspace, reader: str) -> str:
    return _outcome(workspace.update(reader))


TASKS: dict[str, Callable[..., str]] = {
    "refresh": refresh,
    "upload": upload,
    "start": start,
    "update": update,
}


def _outcome(reports: list[SyncReport]) -> str:
    for report in reports:
        _name_skips(report.skipped)
        for line in filter(None, (report.error, *report.notes)):
            logger.warning("%s: %s", report.source, line)
    failed = sum(report.error is not None for report in reports)
    if reports and failed == len(reports):
        raise ForereadError("No source could be updated. What had arrived is kept.")
    received = sum(report.added + report.merged for report in reports)
    outcome = f"Received {received:,} paper{'s' * (received != 1)}."
    return f"{outcome} {failed} of the {len(reports)} sources failed." if failed else outcome


def _name_skips(skips: list[Skipped]) -> None:
    for skipped in skips[:_SKIPS_NAMED]:
        logger.warning("Skipped %s: %s.", skipped.where, skipped.reason.rstrip("."))
    if len(skips) > _SKIPS_NAMED:
        logger.warning("Skipped %d more entries.", len(skips) - _SKIPS_NAMED)


def _say(**message: object) -> None:
    print(json.dumps(message), flush=True)


class _Reports(logging.Handler):
    _due = 0.0

    def emit(self, record: logging.LogRecord) -> None:
        _say(notice=record.getMessage())

    def progress(self, label: str, done: int, total: int | None) -> None:
        if done in (0, total) or time.monotonic() >= self._due:
            self._due = time.monotonic() + _SECONDS_BETWEEN_REPORTS
            _say(step=[label, done, total])


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C, the server ends this process
    order, reports = json.load(sys.stdin), _Reports()
    logger.setLevel(logging.INFO)
    logger.addHandler(reports)
    try:
        with reporting_to(reports.progress):
            _say(result=TASKS[order["task"]](Workspace(order["folder"]), **order["arguments"]))
    except (ForereadError, OSError, sqlite3.DatabaseError) as error:
        _say(error=str(error))


if __name__ == "__main__":
    main()
