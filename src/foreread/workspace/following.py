"""Adding, syncing and removing sources. A service's client loads only when it is asked."""

import logging
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import replace

from foreread.errors import ForereadError, NotFoundError
from foreread.locks import one_at_a_time
from foreread.records import DEFAULT_READER
from foreread.sources import naming
from foreread.sources.citations import bring_back
from foreread.sources.source import COMMUNITY, PRIVATE_LIBRARY, SET_ASIDE, Source, SyncReport
from foreread.sources.sync import Sync
from foreread.store import erasing, readers, sources
from foreread.store.importing import ImportReport
from foreread.workspace.answers import AnswerWorkspace


class FollowingWorkspace(AnswerWorkspace):
    def sources(self, reader: str | None = None) -> list[Source]:
        """One reader's sources, or everybody's, each with its last success and last error."""
        name = None if reader is None else readers.clean_name(reader)
        return [source for source in sources.all_sources(self.database) if name in (None, source.reader)]

    def add_source(
        self,
        service: str,
        target: str,
        *,
        reader: str = DEFAULT_READER,
        private: bool = False,
        days: int | None = None,
        budget: int | None = None,
        author: str | None = None,
        key_variable: str | None = None,
    ) -> Source:
        """Follow something from the next `update` on, or change its options. `private` makes a new reader so.

        - `arxiv`: a category, from `days` ago.
        - `openalex`: `community`, `abstracts` or an ORCID, with a `budget` of list calls a day. `author` is
          the reader's name in print or their ORCID, to be left out of their community.
        - `zotero`: `users/ID` or `groups/ID`. A key is sent only if `key_variable` names the environment
          variable that holds it, so that a server's members cannot borrow the operator's.
        """
        target, options = naming.checked(service, target, days, budget, author, key_variable)
        with self.database.transaction():
            if private:
                readers.require_private(self.database, [reader])
            if not readers.lookup(self.database, reader):
                self.add_reader(reader, private=private)
            key, shared = readers.find(self.database, reader)
            if target == COMMUNITY and not shared:
                raise ForereadError(PRIVATE_LIBRARY)
            for earlier in self.sources(reader):
                if earlier.target == target and earlier.options.since and options.since:
                    options = replace(options, since=min(earlier.options.since, options.since))
            return self._source(sources.put_source(self.database, key, service, target, options), reader)

    def remove_source(self, id: int, *, reader: str | None = None, withdraw: bool = False) -> Source:
        """Stop following a source; with a reader, only one of theirs.

        What it brought stays, unless `withdraw` is set. A community always goes with its source.
        """
        with self.database.transaction():
            source = self._source(id, reader)
            sources.delete_source(self.database, id)
            if (withdraw or source.target == COMMUNITY) and all(
                other.label != source.label for other in self.sources()
            ):
                self._withdraw(source)
        return source

    def update(self, reader: str | None = None) -> list[SyncReport]:
        """Sync every source, or one reader's, and refresh the models. A source's failure is in its report."""
        return self._update(self.sources(reader))

    def import_ids(
        self, lines: Iterable[str], *, reader: str = DEFAULT_READER, private: bool = False
    ) -> ImportReport:
        """Import papers by DOI or arXiv id, one to a line. The identifiers are sent to OpenAlex and arXiv."""
        from foreread.sources.lookups import entries_named

        readers.clean_name(reader)
        if private:
            readers.require_private(self.database, [reader])
        return self.add(entries_named(lines), source="DOIs and arXiv ids", reader=reader, private=private)

    def share(self, reader: str, shared: bool = True) -> None:
        """A community would go on telling of a private library, so it is set aside meanwhile."""
        with self.database.transaction():
            communities = [source for source in self.sources(reader) if source.target == COMMUNITY]
            for source in communities:
                if not shared and not source.set_aside:
                    sources.set_entries_aside(self.database, source)
                    self._withdraw(source)
                    logging.getLogger(__name__).info(SET_ASIDE)
            super().share(reader, shared)
            for source in communities:
                if shared and source.set_aside:
                    bring_back(Sync(self, source))

    def delete_reader(self, reader: str) -> None:
        """Erase a reader, all that is theirs alone, and what the caches derived from it."""
        with self.database.transaction():
            _, shared = readers.find(self.database, reader)
            for source in self.sources(reader):
                self.remove_source(source.id, withdraw=source.service == "zotero" and not shared)
            erasing.erase(self.database, reader)
        shutil.rmtree(self.cache_folder, ignore_errors=True)

    def _withdraw(self, source: Source) -> None:
        """Take back its papers, and the readers that it brought."""
        members = sources.readers_of(self.database, source.label) - {source.reader}
        self.withdraw_source(source.label)
        sources.delete_unused_readers(self.database, members)

    def _update(self, chosen: Sequence[Source]) -> list[SyncReport]:
        from foreread.sources.updating import sync_all

        with one_at_a_time(self.folder, "update"):
            reports = sync_all(self, chosen)
        self.refresh()
        return reports

    def _source(self, id: int, reader: str | None) -> Source:
        for source in self.sources(reader):
            if source.id == id:
                return source
        raise NotFoundError(f"There is no source {id}; `foreread source list` shows them.")
