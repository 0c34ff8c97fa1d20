"""The server's side of `tasks`: starting one, and following it."""

import json
import subprocess
import sys
import threading
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from foreread.errors import ForereadError


class Step(NamedTuple):
    label: str
    done: int = 0
    total: int | None = None


@dataclass
class Progress:
    step: Step | None = None
    notices: list[str] = field(default_factory=list)


class Processes:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._running: set[subprocess.Popen[bytes]] = set()
        self._lock = threading.Lock()
        self._closed = False

    def run(self, task: str, progress: Progress, **arguments: object) -> str:
        """Wait for the task, and return its result."""
        order = json.dumps({"task": task, "folder": str(self._folder), "arguments": arguments})
        command = [sys.executable, "-P", "-m", "foreread.web.tasks"]
        with self._lock:
            if self._closed:
                raise ForereadError("The server is stopping; try again once it is back.")
            process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            self._running.add(process)
        try:
            with process:
                return _follow(process, order, progress)
        finally:
            with self._lock:
                self._running.remove(process)

    def close(self) -> None:
        """Every write is a transaction, so a task that is cut short leaves nothing half done."""
        with self._lock:
            self._closed = True
            for process in self._running:
                process.terminate()


def _follow(process: subprocess.Popen[bytes], order: str, progress: Progress) -> str:
    assert process.stdin and process.stdout
    process.stdin.write(order.encode())
    process.stdin.close()
    for line in process.stdout:
        match json.loads(line):
            case {"step": step}:
                progress.step = Step(*step)
            case {"notice": notice}:
                progress.notices.append(notice)
            case {"error": error}:
                raise ForereadError(error)
            case {"result": result}:
                return str(result)
    raise ForereadError("The work stopped unexpectedly; the server's log may say why.")
