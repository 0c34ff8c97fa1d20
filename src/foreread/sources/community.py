"""A public community: the authors who cite what a reader reads, with their references as dated reads.

A day's list calls go, in this order, to the reader's own papers, the newest works that cite them, the other
works of the closest authors, and the references that those authors share. Each step keeps its place.
"""

from collections.abc import Iterable
from dataclasses import asdict, replace
from datetime import date, timedelta

from foreread.errors import ForereadError
from foreread.progress import track
from foreread.sources.authors import wanted_references
from foreread.sources.citations import Citations
from foreread.sources.openalex import PAGE, BadRequestError, Budget, OpenAlex, Search, Work, batches
from foreread.sources.source import PRIVATE_LIBRARY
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


class _Builder(Citations):
    def __init__(self, sync: Sync, budget: Budget, openalex: OpenAlex) -> None:
        super().__init__(sync)
        self.budget, self.openalex = budget, openalex
        state = sync.state
        self.received: dict[str, Work] = {}
        self.asked = set(state.get("asked", []))  # works and authors that are in a search
        self.unknown = set(state.get("unknown", []))  # cited, but not in OpenAlex
        self.searches = [Search(**search) for search in state.get("searches", [])]
        self.polled = date.fromisoformat(state.get("polled", budget.today.isoformat()))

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
        sync, members = self.sync, self.members()
        with sync.saving():
            if sync.private:
                raise ForereadError(PRIVATE_LIBRARY)
            authors = self.publish([work.entry for work in self.received.values()], members)
            sources.save_citing_works(
                sync.database, sync.source.id, (work.links for work in self.received.values())
            )
            sync.state.update(
                ids={doi: self.ids[doi] for doi in self.dois if doi in self.ids},
                asked=sorted(self.asked),
                unknown=sorted(self.unknown),
                searches=[asdict(search) for search in self.searches if search.cursor],
                polled=self.polled.isoformat(),
            )
        sync.report.notes.append(
            f"The community has {authors:,} authors and {len(self.works):,} papers, "
            f"found through {len(self.seeds):,} of the library's {len(self.library):,}."
        )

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
