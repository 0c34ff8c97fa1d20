"""One running app, and who is asking it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, TypeVar

from fastapi import Depends, Request

from foreread.web.answerers import Answerers, Delegated
from foreread.web.attempts import Attempts
from foreread.web.jobs import Jobs
from foreread.web.processes import Processes
from foreread.web.refresher import Refresher
from foreread.workspace import Workspace

T = TypeVar("T")


class NotReadyError(Exception):
    """An answer must wait for a refresh."""


class Site:
    def __init__(self, workspace: Workspace, *, reader: str, exposed: bool, notice: str | None) -> None:
        self.workspace = workspace
        self.reader = reader  # whose pages show while there are no accounts
        self.notice = notice  # stands on every page
        self.attempts = Attempts()
        self.processes = Processes(workspace.folder)
        self.answerers = Answerers(workspace)
        self.refresher = Refresher(workspace, self.processes, self.answerers)
        self.jobs = Jobs(self.processes, self.refresher)
        self._has_accounts = exposed or workspace.has_members

    @property
    def has_accounts(self) -> bool:
        """Once true, it stays so: removing the last member must not open the door."""
        if not self._has_accounts and self.workspace.has_members:
            self._has_accounts = True
        return self._has_accounts

    def close(self) -> None:
        self.refresher.close()
        self.processes.close()
        self.answerers.stop()


@dataclass(frozen=True)
class Visitor:
    """Somebody whom the gate has let in."""

    site: Site
    reader: str
    admin: bool = False
    serves_others: bool = False  # whether they may act for readers who are not members

    @property
    def workspace(self) -> Workspace:
        return self.site.workspace

    @property
    def answers(self) -> Workspace:
        """The workspace, for any question that draws on other readers."""
        if not self.workspace.ready:
            raise NotReadyError
        return self.workspace

    def ask(self, question: Callable[..., T], **options: object) -> T:
        """One of the workspace's costlier answers for this reader, who will often come back to it."""
        return self.answers.remembered(Delegated(self.site.answerers, question), self.reader, **options)

    @property
    def exists(self) -> bool:
        """The default reader is made only when there is something to keep for them."""
        return self.workspace.is_shared(self.reader) is not None

    @property
    def has_reads(self) -> bool:
        return self.exists and self.workspace.has_reads(self.reader)

    @property
    def lab_readers(self) -> list[str]:
        """Those on the lab's map, if there is one to show without waiting."""
        lab = self.workspace.lab() if self.workspace.ready else None
        return lab.coverage.columns if lab else []

    def ensure_reader(self) -> None:
        """As on the command line, the workspace's own reader is shared. Anybody else starts private."""
        with self.workspace.database.transaction():
            if not self.exists:
                private = self.site.has_accounts or self.reader != self.site.reader
                self.workspace.add_reader(self.reader, private=private)


async def _site(request: Request) -> Site:
    return request.app.state.site  # type: ignore[no-any-return]


async def _visitor(request: Request) -> Visitor:
    return request.state.visitor  # type: ignore[no-any-return]


ThisSite = Annotated[Site, Depends(_site)]
Visiting = Annotated[Visitor, Depends(_visitor)]
