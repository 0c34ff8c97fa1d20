"""A public community: the authors who cite what a reader reads, with their references as dated reads.

A day's list calls go, in this order, to the reader's own papers, the newest works that cite them, the other
works of the closest authors, and the references that those authors share. Each step keeps its place.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict, replace
from datetime import date, timedelta
from itertools import chain

from foreread.errors import ForereadError
from foreread.progress import track
from foreread.sources.authors import Member, authors_among, choose_members, wanted_references
from foreread.sources.openalex import PAGE, BadRequestError, Budget, OpenAlex, Search, Work, batches, doi_of
from foreread.sources.source import ABSTRACTS, COMMUNITY, PRIVATE_LIBRARY
from foreread.sources.sync import Sync
from foreread.store import sources

# The most that a step may take of the day's calls. References get what is left.
LIBRARY_SHARE = 0.2
CITING_SHARE = 0.2
AUTHORS_SHARE = 0.2

MOST_WORKS = 20_000  # from here on, only new works are followed
_FOLLOWED_AUTHORS = 200
_DEPTH = 2000  # works from one search
_CITED_BY_EVERYONE = 1000  # such a paper's citers would drown those of the others
_SINCE = ",from_publication_date:"
_POLL_EVERY = timedelta(days=7)
_POLL_OVERLAP = timedelta(days=60)  # works are indexed well after their date


class _Builder:
    def __init__(self, sync: Sync, budget: Budget, openalex: OpenAlex) -> None:
        self.sync, self.budget, self.openalex = sync, budget, openalex
        state = sync.state
        self.works = sources.citing_works(sync.database, sync.source.id)
        self.received: dict[str, Work] = {}
        self.library = [entry.paper for entry in sync.workspace.library(sync.source.reader)]
        self.dois = list(dict.fromkeys(filter(None, map(doi_of, self.library))))  # newest first
        self.ids: dict[str, str | None] = dict(state.get("ids", {}))  # of the DOIs that were looked up
        self.asked = set(state.get("asked", []))  # works and authors that are in a search
        self.unknown = set(state.get("unknown", []))  # cited, but not in OpenAlex
        self.searches = [Search(**search) for search in state.get("searches", [])]
        self.polled = date.fromisoformat(state.get("polled", budget.today.isoformat()))
        self.selves = _selves(sync)

    @property
    def seeds(self) -> list[str]:
        """The library's works."""
        return list(dict.fromkeys(work for doi in self.dois if (work := self.ids.get(doi))))

    def members(self) -> list[Member]:
        return choose_members(self.works, set(self.seeds), chain(*self.selves.values()))

    def grow(self) -> None:
        calls = self.budget.left
        self._look_up_library(max(round(calls * LIBRARY_SHARE), 1))
        if not self.seeds:
            return
        self._poll()
        self._search_for("cites", self._telling_seeds())
        self._read_searches("cites", max(round(calls * CITING_SHARE), 1))
        closest = [member.author.id for member in self.members()[:_FOLLOWED_AUTHORS]]
        self._search_for("authorships.author.id", closest)
        self._read_searches("authorships.author.id", max(round(calls * AUTHORS_SHARE), 1))
        self._fetch_references()

    def save(self) -> None:
        sync, unread = self.sync, self.works.keys() - self.seeds
        # Until one of their other references has arrived, an author would only mirror the library.
        members = [member for member in self.members() if not unread.isdisjoint(member.reads)]
        own = self._own_works()
        with sync.saving():
            if sync.private:
                raise ForereadError(PRIVATE_LIBRARY)
            sync.withdraw(own)
            sync.add([work.entry for key, work in self.received.items() if key not in own], candidates=True)
            sources.save_citing_works(
                sync.database, sync.source.id, (work.links for work in self.received.values())
            )
            sources.replace_reads(sync.database, sync.source.label, {one.name: one.reads for one in members})
            sync.state.update(
                ids={doi: self.ids[doi] for doi in self.dois if doi in self.ids},
                asked=sorted(self.asked),
                unknown=sorted(self.unknown),
                searches=[asdict(search) for search in self.searches if search.cursor],
                polled=self.polled.isoformat(),
            )
        sync.report.notes.append(
            f"The community has {len(members):,} authors and {len(self.works):,} papers, "
            f"found through {len(self.seeds):,} of the library's {len(self.library):,}."
        )

    def _own_works(self) -> set[str]:
        """Those that the reader wrote but does not hold, of which they need not be told."""
        selves = authors_among(self.works.values(), self.selves[self.sync.source.reader])
        written = {key for key, work in self.works.items() if any(one.id in selves for one in work.authors)}
        return written.difference(self.seeds)

    def _keep(self, works: Iterable[Work]) -> None:
        for work in works:
            self.received[work.links.id], self.works[work.links.id] = work, work.links

    def _look_up_library(self, calls: int) -> None:
        stop = self.budget.left - calls
        for found in self.openalex.by_doi(doi for doi in self.dois if doi not in self.ids):
            self._keep(filter(None, found.values()))
            self.ids |= {doi: work.links.id if work else None for doi, work in found.items()}
            if self.budget.left <= stop and self.seeds:
                return

    def _poll(self) -> None:
        """Ask for what the closest authors, and the citers of the latest reads, have published since."""
        if self.budget.today - self.polled >= _POLL_EVERY:
            since = f"{_SINCE}{self.polled - _POLL_OVERLAP}"
            closest = [member.author.id for member in self.members()[:_FOLLOWED_AUTHORS]]
            filters = ["authorships.author.id:" + "|".join(batch) + since for batch in batches(closest)]
            filters.append("cites:" + "|".join(self._telling_seeds()[:PAGE]) + since)
            self.searches[:0] = map(Search, filters)
            self.polled = self.budget.today

    def _telling_seeds(self) -> list[str]:
        return [work for work in self.seeds if self.works[work].citations < _CITED_BY_EVERYONE] or self.seeds

    def _search_for(self, field: str, ids: Iterable[str]) -> None:
        new = [one for one in ids if one not in self.asked]
        self.searches += [Search(f"{field}:{'|'.join(batch)}") for batch in batches(new)]
        self.asked.update(new)

    def _read_searches(self, field: str, calls: int) -> None:
        """A page at a time from whichever search has had the fewest."""
        for _ in track(range(calls), "Searching OpenAlex"):
            if len(self.works) >= MOST_WORKS:
                self.searches = [one for one in self.searches if _SINCE in one.filter]
            waiting = [one for one in self.searches if one.cursor and one.filter.startswith(field)]
            if not waiting:
                return
            search = min(waiting, key=lambda one: one.seen)
            try:
                # Ctrl-C saves what is here, so the search moves on only once its page is kept.
                self._keep(self.openalex.next_page(ahead := replace(search)))
                search.cursor, search.seen = ahead.cursor, ahead.seen
            except BadRequestError:
                if search.cursor == "*":
                    raise
                search.cursor, search.seen = "*", 0
            if search.seen >= _DEPTH:
                search.cursor = None

    def _fetch_references(self) -> None:
        """In rounds of half the calls that are left, since each work that arrives cites others."""
        while wanted := wanted_references(self.members(), self.works.keys() | self.unknown):
            room = min(PAGE * max(self.budget.left // 2, 1), MOST_WORKS - len(self.works))
            if room <= 0:
                return
            for batch in track(list(batches(wanted[:room])), "Fetching references"):
                self._keep(self.openalex.by_id(batch))
                self.unknown.update(work for work in batch if work not in self.works)


def sync_community(sync: Sync) -> None:
    if sync.private:
        raise ForereadError(PRIVATE_LIBRARY)
    budget = Budget(sync)
    with OpenAlex(budget.spend) as openalex:
        builder = _Builder(sync, budget, openalex)
        try:
            builder.grow()
        finally:
            builder.save()
    if not builder.seeds:
        raise ForereadError(
            "OpenAlex knows none of the library's papers by DOI or arXiv id; import some that have one."
        )


def _selves(sync: Sync) -> dict[str, list[str]]:
    """The names and ORCIDs of the shared readers who use OpenAlex: none is to meet themselves."""
    shared = {reader.name for reader in sync.workspace.readers() if reader.shared}
    selves: dict[str, list[str]] = defaultdict(list)
    for source in sources.all_sources(sync.database):
        if source.service == "openalex" and source.reader in shared:
            orcid = None if source.target in (COMMUNITY, ABSTRACTS) else source.target
            selves[source.reader] += filter(None, (source.reader, source.options.author, orcid))
    return selves
