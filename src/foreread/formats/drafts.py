"""What every format shares: from an item's fields, still as they were written, to an entry."""

import logging
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

from foreread.errors import ForereadError, InvalidValueError
from foreread.formats.dates import publication_date, read_dates
from foreread.formats.identifiers import clean_arxiv, clean_doi
from foreread.formats.limits import MAX_ENTRY_CHARACTERS, TOO_LONG
from foreread.formats.text import plain_text, tidy
from foreread.records import Entry, Paper, Skipped

log = logging.getLogger(__name__)

_NEEDS_ITS_NEIGHBOURS = re.compile(r"\d\d?[-/.]\d\d?[-/.]\d\d|\d{5}$")
_NUMBERED = re.compile("[0-9]")  # unlike "n/a" and other ways to leave a cell empty


@dataclass(slots=True)
class Draft:
    where: str = ""
    title: str = ""
    abstract: str = ""
    authors: Sequence[str] = ()
    year: str = ""
    published: str = ""
    venue: str = ""
    doi: str = ""
    arxiv: str = ""
    url: str = ""
    kind: str = ""
    id: str = ""
    key: str = ""
    reader: str = ""
    added: str = ""
    tags: Sequence[str] = ()
    collections: Sequence[str] = ()
    to_text: Callable[[str], str] = plain_text  # undoes the format's markup

    @property
    def needs_its_neighbours(self) -> bool:
        """Whether its publication date can be read only beside the others of its file."""
        return bool(_NEEDS_ITS_NEIGHBOURS.match(self.published))

    def paper(self) -> Paper:
        """Raises InvalidValueError, whose text is fit to be the reason for a skip."""
        lists = "".join([*self.authors, *self.tags, *self.collections])
        if sum(map(len, (self.title, self.abstract, self.venue, self.url, lists))) > MAX_ENTRY_CHARACTERS:
            raise InvalidValueError(TOO_LONG)
        if not (title := self.to_text(self.title)):
            raise InvalidValueError("no title")
        year, published = _publication_date(self.published)
        venue, url = _short_text(self.to_text, self.venue), tidy(self.url)
        doi = clean_doi(tidy(self.doi)) or (clean_doi(url) if "doi.org/" in url else None)
        return Paper(
            title=title,
            abstract=self.to_text(self.abstract),
            authors=tuple(self._texts(self.authors)),
            year=_publication_date(self.year)[0] or year,
            published=published,
            venue=venue,
            doi=doi,
            arxiv=clean_arxiv(self.arxiv) or _arxiv_named_in(f"{doi} {url} {venue}"),
            url=url or None,
            kind=tidy(self.kind) or "article",
            id=self.id or None,
        )

    def entry(self, added: date | None) -> Entry | Skipped:
        try:
            paper = self.paper()
        except InvalidValueError as error:
            return Skipped(self.where, str(error))
        return Entry(
            paper,
            where=self.where,
            key=self.key or None,
            reader=tidy(self.reader) or None,
            added=added,
            tags=tuple(dict.fromkeys(self._texts(self.tags))),
            collections=tuple(dict.fromkeys(self._texts(self.collections))),
        )

    def _texts(self, sources: Sequence[str]) -> list[str]:
        return [text for source in sources if (text := _short_text(self.to_text, source))]


def finish(items: Iterable[Draft | Skipped], name: str) -> list[Entry | Skipped]:
    """The entries of the file called `name`. Its dates are read together, to tell days from months."""
    items = list(items)
    drafts = [item for item in items if isinstance(item, Draft)]
    published = publication_days(drafts, name)
    for draft in drafts:
        draft.published = published.get(draft.published, draft.published)
    days = read_dates((draft.added for draft in drafts), f"The date added in {name}")
    undated = [(it.where, it.added) for it in drafts if it.added.strip() and it.added not in days]
    _report(name, "the date added %r is no date, so the read is undated", undated)
    report_identifiers(name, "DOI", clean_doi, ((it.where, it.doi) for it in drafts))
    return [item.entry(days.get(item.added)) if isinstance(item, Draft) else item for item in items]


def report_identifiers(
    name: str, kind: str, clean: Callable[[str], str | None], fields: Iterable[tuple[str, str]]
) -> None:
    wrong = [(where, text) for where, text in fields if _NUMBERED.search(text) and not clean(tidy(text))]
    _report(name, f"%r is no {kind}, so it was left out", wrong)


def _report(name: str, fault: str, cases: Sequence[tuple[str, str]]) -> None:
    """One line for all of a file's fields that have the same fault. A case is a place and its text."""
    if cases:
        where, text = cases[0]
        log.warning("%s, %s: %s (%d such in the file).", name, where, fault % text[:40], len(cases))


def month_or_day(published: date) -> str:
    """For export. The first of a month usually stands for the whole month, and reads back the same."""
    return published.isoformat()[: 7 if published.day == 1 else 10]


def publication_days(drafts: Iterable[Draft], name: str) -> dict[str, str]:
    """The ISO date for each spelling such as 03/04/2021, which only the whole file can explain."""
    spellings = (draft.published for draft in drafts if draft.needs_its_neighbours)
    try:
        days = read_dates(spellings, f"The publication date in {name}")
    except ForereadError as error:
        log.warning("%s Only the years were kept.", error)
        return {}
    return {spelling: day.isoformat() for spelling, day in days.items()}


def _arxiv_named_in(text: str) -> str | None:
    return clean_arxiv(text) if "arxiv" in text.lower() else None


_publication_date = lru_cache(maxsize=4096)(publication_date)


@lru_cache(maxsize=2**15)
def _short_text(to_text: Callable[[str], str], source: str) -> str:
    """Names, venues and tags come again and again."""
    return to_text(source)
