"""The uploads and updates that readers have asked for. Each reader sees only their own."""

import os
import threading
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from foreread.errors import ForereadError
from foreread.web.processes import Processes, Progress, Step
from foreread.web.refresher import Refresher


@dataclass
class Job:
    title: str
    then: str  # the page to go on to
    progress: Progress = field(default_factory=Progress)
    result: str | None = None
    error: str | None = None
    finished: threading.Event = field(default_factory=threading.Event)


class Jobs:
    def __init__(self, processes: Processes, refresher: Refresher) -> None:
        self._processes = processes
        self._refresher = refresher
        self._latest: dict[str, Job] = {}
        self._starting = threading.Lock()
        # An upload need not wait for a slow service, while services must be asked by one client at a time.
        self._files, self._services = threading.Lock(), threading.Lock()

    def latest(self, reader: str) -> Job | None:
        return self._latest.get(reader)

    def busy(self, reader: str) -> bool:
        return (job := self.latest(reader)) is not None and not job.finished.is_set()

    def forget(self, reader: str) -> None:
        self._latest.pop(reader, None)

    def step(self, job: Job) -> Step:
        if job.result is None:
            return job.progress.step or Step("Starting")
        return self._refresher.progress.step or Step("Bringing your list up to date")

    def upload(self, reader: str, folder: TemporaryDirectory[str], file: Path, then: str) -> None:
        """The folder is removed afterwards."""
        job = self._claim(reader, Job(f"Importing {file.name}", then))

        def work() -> None:
            with folder:
                self._run(job, self._files, "upload", folder.name + os.sep, reader=reader, path=str(file))

        threading.Thread(target=work, daemon=True).start()

    def fetch(self, reader: str, task: str, title: str, **options: object) -> None:
        job = self._claim(reader, Job(title, then="/"))
        work = partial(self._run, job, self._services, task, "", reader=reader, **options)
        threading.Thread(target=work, daemon=True).start()

    def _claim(self, reader: str, job: Job) -> Job:
        with self._starting:
            if self.busy(reader):
                raise ForereadError("Your last import or update is still running; try again once it ends.")
            self._latest[reader] = job
        return job

    def _run(self, job: Job, lane: threading.Lock, task: str, hidden: str, **arguments: object) -> None:
        """`hidden` is left out of every message: the server's folders mean nothing to a reader."""
        try:
            job.progress.step = Step("Waiting for its turn")
            with lane:
                job.progress.step = None
                job.result = self._processes.run(task, job.progress, **arguments)
            self._refresher.catch_up()
        except (ForereadError, OSError) as error:
            job.error = str(error).replace(hidden, "")
        finally:
            job.progress.notices = [notice.replace(hidden, "") for notice in job.progress.notices]
            job.finished.set()
