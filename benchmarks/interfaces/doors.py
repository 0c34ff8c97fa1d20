"""The three ways in: what each offers, and how one of its calls is made."""

import logging
import re
import resource
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import click
from click.testing import CliRunner

from benchmarks.interfaces import calls
from foreread import Workspace, cli

Times = dict[str, float]


class Commands:
    """Each in a process of its own, start-up included."""

    name, calls = "commands", calls.COMMANDS

    def __init__(self, folder: Path, values: dict[str, object]) -> None:
        self.folder, self.values = folder, values

    def call(self, line: str) -> None:
        words = [word.format(**self.values) for word in shlex.split(line)]
        if failure := self._failure(["--workspace", str(self.folder), *words]):
            raise RuntimeError(failure)

    def _failure(self, words: list[str]) -> str:
        done = subprocess.run([sys.executable, "-m", "foreread", *words], capture_output=True, check=False)
        return done.stderr.decode() if done.returncode else ""

    @classmethod
    def offered(cls, group: click.Group = cli.main) -> Iterator[tuple[str, str]]:
        """Each name, with a pattern for the start of its calls."""
        for name, command in group.commands.items():
            if not isinstance(command, click.Group):
                yield name, f"{name}( |$)"
                continue
            if command.invoke_without_command:
                yield name, f"{name}$"
            yield from ((f"{name} {inner}", f"{name} {pattern}") for inner, pattern in cls.offered(command))


class CommandsInOneProcess(Commands):
    def _failure(self, words: list[str]) -> str:
        result = CliRunner().invoke(cli.main, words, catch_exceptions=False)
        return result.output if result.exit_code else ""


class Methods:
    """On one workspace object that has been refreshed."""

    name, calls = "python", calls.METHODS

    def __init__(self, folder: Path, values: dict[str, object]) -> None:
        self.workspace, self.values = Workspace(folder), values
        self.workspace.refresh()

    def call(self, line: str) -> None:
        result = eval(f"workspace.{line}", {**self.values, "workspace": self.workspace})
        if isinstance(result, Iterator):
            list(result)

    @staticmethod
    def offered() -> Iterator[tuple[str, str]]:
        return ((name, rf"{name}\b") for name in dir(Workspace) if not name.startswith("_"))


class Routes(Methods):
    """The app with a service token, and without a socket: `benchmarks.web` times a real server."""

    name, calls = "http", calls.ROUTES

    def __init__(self, folder: Path, values: dict[str, object]) -> None:
        from fastapi.testclient import TestClient

        from foreread.web.app import create_app

        super().__init__(folder, values)
        headers = {"Authorization": f"Bearer {values['token']}", "Content-Type": "application/json"}
        self.client = TestClient(create_app(self.workspace), "http://127.0.0.1", headers=headers)

    def call(self, line: str) -> None:
        method, address, *body = line.format(**self.values).split(maxsplit=2)
        self.client.request(method, address, content="".join(body)).raise_for_status()

    @staticmethod
    def offered() -> Iterator[tuple[str, str]]:
        from fastapi.openapi.utils import get_openapi

        from foreread.web.api import router

        for path, methods in get_openapi(title="API", version="0", routes=router.routes)["paths"].items():
            for name in (f"{method.upper()} {path}" for method in methods):
                yield name, re.sub(r"\{\w+\}", "[^/ ]+", name) + "([ ?]|$)"


def cpu_time() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def measure(kind, lines: list[str], folder: Path, values: dict[str, object], cpu: bool) -> Times:
    logging.disable(logging.WARNING)
    clock, times = cpu_time if cpu else time.perf_counter, {}
    door = kind(shutil.copytree(folder / "workspace", folder / kind.name), values)
    for line in lines:
        started = clock()
        try:
            door.call(line)
        except Exception as error:
            error.add_note(f"In: {line}")
            raise
        times[line] = clock() - started
    return times
