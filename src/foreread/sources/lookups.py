"""What OpenAlex adds to one reader's library: abstracts, papers named by identifier, and their own works."""

import logging
import re
from collections.abc import Iterable
from dataclasses import asdict, replace
from datetime import date, timedelta

from foreread.formats.identifiers import clean_arxiv, clean_doi
from foreread.progress import track
from foreread.records import Entry, Paper, Skipped
from foreread.sources.arxiv import Arxiv
from foreread.sources.http import ServiceError
from foreread.sources.openalex import Budget, OpenAlex, Search, Work, batches
from foreread.sources.prices import cost_in_words
from foreread.sources.source import doi_of
from foreread.sources.sync import Sync
from foreread.store import readers, sources
from foreread.store.identity import Identity, alike

logger = logging.getLogger(__name__)

ASK_AGAIN_AFTER = timedelta(days=90)
_BETWEEN_IDENTIFIERS = re.compile(
    r"\s+|[,;](?=10\.[0-9]{4,9}/|[0-9]{4}\.[0-9]{4}|http|doi:|arxiv:)", re.IGNORECASE
)


def sync_abstracts(sync: Sync) -> None:
    budget, reader = Budget(sync), sync.source.reader
    lacking = [entry.paper for entry in sync.workspace.library(reader) if not entry.paper.abstract]
    if sync.private:
        # An abstract that appeared on a public paper would tell others that somebody here holds it.
        hidden = sources.private_paper_ids(sync.database, readers.find(sync.database, reader)[0])
        lacking = [paper for paper in lacking if paper.id in hidden]
    papers = {doi: paper for paper in lacking if (doi := doi_of(paper))}
    if unnamed := sum(not doi_of(paper) for paper in lacking):
        sync.report.notes.append(f"Without a DOI or arXiv id to look up an abstract by: {unnamed:,}.")
    stale = (budget.today - ASK_AGAIN_AFTER).isoformat()
    asked = {doi: day for doi, day in sync.state.get("asked", {}).items() if day > stale and doi in papers}
    with OpenAlex(budget.spend) as openalex:
        for works in openalex.by_doi(doi for doi in papers if doi not in asked):
            found = {
                str(papers[doi].id): work.paper
                for doi, work in works.items()
                # A mistyped DOI names some other paper.
                if work and work.paper and work.paper.abstract
                if alike(Identity.of(papers[doi]), Identity.of(work.paper))
            }
            with sync.saving():
                sync.workspace.fill_in(found, source=sync.source.label)
                sync.state["asked"] = asked = asked | dict.fromkeys(works, budget.today.isoformat())
            sync.report.merged += len(found)


def sync_orcid(sync: Sync) -> None:
    """An author has read their own works, and each reference by the time that they first cited it."""
    budget, orcid, state = Budget(sync), sync.source.target, sync.state
    # A round that the budget cut short goes on before a new one starts.
    search = Search(**state.get("search", {"filter": f"authorships.author.orcid:{orcid}"}))
    days: dict[str, str | None] = state.get("days", {})
    had = set(state.get("had", []))  # so that a paper which the reader removed stays away

    def keep(works: Iterable[Work], ids: Iterable[str]) -> None:
        with sync.saving():
            sync.add([_dated(work, days.get(work.links.id)) for work in works if work.links.id not in had])
            had.update(ids)
            state.update(had=sorted(had), days=days, search=asdict(search))

    with OpenAlex(budget.spend) as openalex:
        while search.cursor:
            own = openalex.next_page(search)
            for work in own:
                day = work.links.published.isoformat() if work.links.published else None
                for read in (work.links.id, *work.links.cited):
                    days[read] = min(filter(None, (day, days.get(read))), default=None)
            keep(own, [work.links.id for work in own])
        for batch in batches([work for work in days if work not in had]):
            keep(openalex.by_id(batch), batch)
    with sync.saving():
        del state["search"], state["days"]
    if not search.seen:
        raise ServiceError(f"OpenAlex has no works for the ORCID {orcid}; check it, or import a library.")


def entries_named(lines: Iterable[str]) -> list[Entry | Skipped]:
    """A result for each identifier or line without one. If a service fails, the rest are skipped."""
    named = [
        (f"line {number}", paper)
        for number, line in enumerate(lines, 1)
        if line.strip() and not line.lstrip().startswith("#")
        for paper in _papers_in(line)
    ]
    wanted = {doi: paper for _, paper in named if (doi := doi_of(paper))}
    found: dict[str, Paper] = {}
    missing = "not known to OpenAlex or arXiv"
    logger.info("Looking up %d papers: about %s.", len(wanted), cost_in_words(len(list(batches(wanted)))))
    try:
        with OpenAlex() as openalex:
            for works in track(openalex.by_doi(wanted), "Asking OpenAlex"):
                found |= {doi: work.paper for doi, work in works.items() if work and work.paper}
        # OpenAlex files many preprints under their published version's DOI.
        preprints = {doi: paper.arxiv for doi, paper in wanted.items() if paper.arxiv and doi not in found}
        with Arxiv() as arxiv:
            for doi, arxiv_id in track(preprints.items(), "Asking arXiv"):
                if isinstance(entry := arxiv.entry(arxiv_id), Entry):
                    found[doi] = entry.paper
    except ServiceError as error:
        if not found:
            raise
        missing = f"not looked up: {error}"
    return [
        Entry(found[doi], where)
        if (doi := doi_of(paper)) in found
        else Skipped(where, f"{doi} is {missing}" if doi else "no DOI or arXiv id")
        for where, paper in named
    ]


def _papers_in(line: str) -> list[Paper]:
    """Each with nothing but its identifier; one without any, if the line names none."""
    papers: dict[Paper, None] = {}
    for word in _BETWEEN_IDENTIFIERS.split(line):
        arxiv = clean_arxiv(word := word[:2000].strip("\"',;"))
        if arxiv or (doi := clean_doi(word)):
            papers[Paper("", arxiv=arxiv) if arxiv else Paper("", doi=doi)] = None
    return list(papers) or [Paper("")]


def _dated(work: Work, day: str | None) -> Entry | Skipped:
    return (
        replace(work.entry, added=date.fromisoformat(day))
        if day and isinstance(work.entry, Entry)
        else work.entry
    )
