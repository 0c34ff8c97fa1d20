"""One source's turn in an update."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from foreread.errors import ForereadError
from foreread.records import Entry, Skipped
from foreread.sources.source import Source, SyncReport
from foreread.store import readers, sources

if TYPE_CHECKING:
    from foreread.workspace.library import LibraryWorkspace


class Sync:
    """Where a service's module puts what it receives. `state` is its own, and is saved with each batch."""

    def __init__(self, workspace: "LibraryWorkspace", source: Source) -> None:
        self.workspace = workspace
        self.database = workspace.database
        self.source = source
        self.state = sources.state_of(self.database, source.id)
        self.report = SyncReport(source.id, source.name, source.reader)

    @property
    def private(self) -> bool:
        return not readers.find(self.database, self.source.reader)[1]

    @contextmanager
    def saving(self) -> Iterator[None]:
        """A transaction that ends by saving the state, so that the two always agree."""
        with self.database.transaction():
            if not sources.save_state(self.database, self.source.id, self.state):
                raise ForereadError("The source was removed during the update; add it again to go on.")
            yield
            sources.save_state(self.database, self.source.id, self.state)

    def add(self, entries: Iterable[Entry | Skipped], *, candidates: bool = False) -> None:
        source = self.source
        added = self.workspace.add(
            entries, source=source.label, reader=source.reader, candidates=candidates, private=self.private
        )
        self.report.added += added.added
        self.report.merged += added.merged
        self.report.skipped += added.skipped

    def withdraw(self, keys: Iterable[str]) -> None:
        self.report.removed += self.workspace.withdraw(self.source.label, keys)
