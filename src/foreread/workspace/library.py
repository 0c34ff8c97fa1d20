"""Importing, exporting and looking after libraries."""

import logging
import os
import shutil
from collections.abc import Iterable, Mapping
from datetime import date
from pathlib import Path

from foreread import formats
from foreread.errors import InvalidValueError
from foreread.records import DEFAULT_READER, Entry, Paper, Skipped
from foreread.store import datasets, holdings, importing, libraries, readers, search, undoing
from foreread.store.importing import ImportReport
from foreread.store.readers import Reader
from foreread.store.undoing import Import
from foreread.workspace.base import WorkspaceBase

logger = logging.getLogger(__name__)


class LibraryWorkspace(WorkspaceBase):
    def import_(
        self,
        path: str | os.PathLike[str],
        *,
        reader: str = DEFAULT_READER,
        candidates: bool = False,
        private: bool = False,
        since: date | None = None,
        before: date | None = None,
        computing: bool = False,
    ) -> ImportReport:
        """Import a library file, "zotero" for Zotero's own database, a data set or a BibSonomy dump.

        `since`, `before` and `computing` select a dump's posts by their date and their users' field.
        """
        from foreread.formats import bibsonomy, folders

        if candidates and private:
            raise InvalidValueError("Candidates are offered to every reader, so they cannot be private.")
        selection = bibsonomy.Selection(since, before, computing)
        found = folders.locate(path)
        source = os.fsencode(found).decode(errors="replace")
        if selection and not bibsonomy.is_dump(found):
            raise InvalidValueError(f"{source} is no BibSonomy dump; leave out since, before and computing.")
        self.database.check_if_small()
        if found.is_dir():
            if reader != DEFAULT_READER:
                raise InvalidValueError(f"{source} names its own readers; leave out the reader.")
            papers, reads = folders.read_folder(found, selection, with_reads=not candidates)
            return datasets.add_data_set(self.database, papers, reads, source, private=private)
        return importing.add_file(
            self.database,
            formats.read_library(found),
            source,
            None if candidates else reader,
            private=private,
        )

    def add(
        self,
        entries: Iterable[Entry | Skipped],
        *,
        source: str,
        reader: str = DEFAULT_READER,
        candidates: bool = False,
        private: bool = False,
    ) -> ImportReport:
        """Add entries as one import. `private` applies to the readers that it creates.

        An entry's own `reader` overrides the argument. One with a `key` replaces the entry of the same
        source, reader and key.
        """
        owner = None if candidates else reader
        return importing.add_entries(self.database, entries, source, owner, private=private)

    def hold(
        self, paper_id: str, *, reader: str, added: date | None, source: str, collection: str | None = None
    ) -> int:
        """Put a paper of the workspace in a reader's library. `undo_import` takes the result."""
        return importing.hold(self.database, paper_id, reader, added, source, collection)

    def fill_in(self, papers: Mapping[str, Paper], *, source: str) -> None:
        """Add metadata to the papers with these ids, with no effect on reads or on who sees them."""
        importing.fill_in(self.database, papers, source)

    def imports(self, reader: str | None = None) -> list[Import]:
        """Newest first. With a reader, those that brought papers for them alone."""
        return undoing.imports(self.database, reader)

    def undo_import(self, id: int, *, reader: str | None = None) -> None:
        """Take back all that an import brought. With a reader, only one of `imports(reader)`."""
        with search.discarding_indexes(self.database, self.cache_folder):
            undoing.undo(self.database, id, reader)

    def entry_keys(self, source: str) -> set[str]:
        return undoing.entry_keys(self.database, source)

    def withdraw(self, source: str, keys: Iterable[str]) -> int:
        """Take back the source's entries with these keys, and say how many there were."""
        with search.discarding_indexes(self.database, self.cache_folder):
            return undoing.withdraw(self.database, source, keys)

    def withdraw_source(self, source: str) -> int:
        with search.discarding_indexes(self.database, self.cache_folder):
            return undoing.withdraw_source(self.database, source)

    def remove(self, paper_id: str, *, reader: str = DEFAULT_READER) -> None:
        """Take a paper out of one reader's library."""
        with search.discarding_indexes(self.database, self.cache_folder):
            undoing.remove(self.database, paper_id, reader)

    def library(
        self,
        reader: str = DEFAULT_READER,
        *,
        query: str | None = None,
        collection: str | None = None,
        tag: str | None = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> list[Entry]:
        """A reader's papers, newest first. `query` is words or their beginnings, and "quoted phrases"."""
        return self.library_page(reader, query, collection, tag, limit, offset)[0]

    def library_page(
        self,
        reader: str,
        query: str | None,
        collection: str | None,
        tag: str | None,
        limit: int | None,
        offset: int,
    ) -> tuple[list[Entry], int]:
        """The same, and how many papers there are on all pages."""
        if offset < 0 or (limit is not None and limit < 0):
            raise InvalidValueError("limit and offset cannot be negative.")
        page = slice(offset, None if limit is None else offset + limit)
        with self.database.transaction(write=False):
            owner = self._reader_key(reader)
            keys = holdings.newest_first(self.database, owner, collection, tag)
            if query and keys:
                found = search.matching(self.database, owner, query, self.cache_folder)
                keys = [key for key in keys if key in found]
            return holdings.entries(self.database, owner, keys[page]), len(keys)

    def collections(self, reader: str = DEFAULT_READER) -> dict[str, int]:
        """Each of the reader's collections, with its number of papers."""
        return holdings.tally(self.database, self._reader_key(reader), "collections")

    def tags(self, reader: str = DEFAULT_READER) -> dict[str, int]:
        """Each of the reader's tags, with its number of papers."""
        return holdings.tally(self.database, self._reader_key(reader), "tags")

    def papers(self, ids: Iterable[str], *, reader: str | None = None) -> list[Paper]:
        """The papers, in order. A reader gets only public papers and their own."""
        with self.database.transaction(write=False):
            viewer = None if reader is None else self._reader_key(reader)
            keys = libraries.paper_keys(self.database, ids, viewer)
            papers = libraries.load(self.database, keys, viewer)
        return [papers[key] for key in keys]

    def export(self, reader: str | None = None, format: str = "jsonl") -> str:
        """A reader's library, or else every public paper, as the text of a file."""
        if reader is not None:
            return formats.write_library(self.library(reader), format)
        with self.database.transaction(write=False):
            if self.database.value("SELECT 1 FROM papers WHERE NOT public"):
                logger.info("Private papers are left out; name a reader to export theirs.")
            return formats.write_library(holdings.public_entries(self.database), format)

    def readers(self) -> list[Reader]:
        return readers.all_readers(self.database)

    def is_shared(self, reader: str) -> bool | None:
        """None if there is no such reader."""
        found = readers.lookup(self.database, reader)
        return found[1] if found else None

    def add_reader(self, name: str, *, private: bool = False) -> None:
        readers.add(self.database, name, private=private)

    def share(self, reader: str, shared: bool = True) -> None:
        """Let a reader's library inform what others see, or stop it."""
        readers.share(self.database, reader, shared)

    def backup(self, path: str | os.PathLike[str]) -> None:
        """Write all that cannot be recomputed to one zip file. The workspace may be in use."""
        from foreread.store import backups

        backups.write(self.database, self.settings_file, Path(path))

    def restore(self, path: str | os.PathLike[str], *, replace: bool = False) -> None:
        """Make this workspace what a backup holds. If it has papers or readers, that takes `replace`."""
        from foreread.store import backups

        backups.restore(self.database, self.settings_file, Path(path), replace=replace)
        shutil.rmtree(self.cache_folder, ignore_errors=True)

    def _reader_key(self, name: str) -> int:
        return readers.find(self.database, name)[0]
