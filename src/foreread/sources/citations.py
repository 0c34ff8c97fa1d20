"""A community's citation graph, and the readers and candidates that it gives the workspace."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain

from foreread.records import Entry, Skipped
from foreread.sources.authors import Member, authors_among, choose_members
from foreread.sources.source import ABSTRACTS, COMMUNITY, doi_of
from foreread.sources.sync import Sync
from foreread.store import sources


class Citations:
    """What OpenAlex has told of the works around one reader's library. It makes no call."""

    def __init__(self, sync: Sync) -> None:
        self.sync = sync
        self.works = sources.citing_works(sync.database, sync.source.id)
        self.library = [entry.paper for entry in sync.workspace.library(sync.source.reader)]
        self.dois = list(dict.fromkeys(filter(None, map(doi_of, self.library))))  # newest first
        self.ids: dict[str, str | None] = dict(sync.state.get("ids", {}))  # of the DOIs that were looked up
        self._selves = _selves(sync)

    @property
    def seeds(self) -> list[str]:
        """The library's works."""
        return list(dict.fromkeys(work for doi in self.dois if (work := self.ids.get(doi))))

    def members(self) -> list[Member]:
        return choose_members(self.works, set(self.seeds), chain(*self._selves.values()))

    def publish(self, entries: Iterable[Entry | Skipped], members: Iterable[Member]) -> int:
        """Add the entries as candidates and the members as readers. Says how many the readers are."""
        sync, own, unread = self.sync, self._own_works(), self.works.keys() - self.seeds
        # Until one of their other references has arrived, an author would only mirror the library.
        reads = {member.name: member.reads for member in members if not unread.isdisjoint(member.reads)}
        sync.withdraw(own)
        sync.add([entry for entry in entries if entry.where not in own], candidates=True)
        sources.replace_reads(sync.database, sync.source.label, reads)
        return len(reads)

    def _own_works(self) -> set[str]:
        """Those that the reader wrote but does not hold, of which they need not be told."""
        selves = authors_among(self.works.values(), self._selves[self.sync.source.reader])
        written = {key for key, work in self.works.items() if any(one.id in selves for one in work.authors)}
        return written.difference(self.seeds)


def bring_back(sync: Sync) -> None:
    """Publish a community that was set aside."""
    citations = Citations(sync)
    citations.publish(sources.take_entries_back(sync.database, sync.source), citations.members())


def _selves(sync: Sync) -> dict[str, list[str]]:
    """The names and ORCIDs of the shared readers who use OpenAlex: none is to meet themselves.

    To leave out a private reader would tell a colleague that they are here, and under which name.
    """
    shared = {reader.name for reader in sync.workspace.readers() if reader.shared}
    selves: dict[str, list[str]] = defaultdict(list)
    for source in sources.all_sources(sync.database):
        if source.service == "openalex" and source.reader in shared:
            orcid = None if source.target in (COMMUNITY, ABSTRACTS) else source.target
            selves[source.reader] += filter(None, (source.reader, source.options.author, orcid))
    return selves
