"""OpenAlex's works. It charges for each list call, so every one is counted before it is made."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote

from foreread.errors import InvalidValueError
from foreread.formats.dates import parse_date
from foreread.formats.drafts import Draft
from foreread.formats.json_values import list_in, object_in, text_in
from foreread.formats.kinds import kind_named
from foreread.formats.text import tidy
from foreread.records import Entry, Paper, Skipped
from foreread.sources.http import Client, Reply, ServiceError, TransientError, key_from
from foreread.sources.source import DEFAULT_BUDGET, OPENALEX_KEY, Author, CitingWork
from foreread.sources.sync import Sync

PAGE = 100  # works in a reply, and values in a filter
_FILTER_BYTES = 3300  # of the 4,094 that a whole address may have
_FIELDS = (
    "id,doi,title,publication_date,publication_year,type,authorships,primary_location,"
    "abstract_inverted_index,referenced_works,cited_by_count"
)
_ID = re.compile(r"(?:https://openalex\.org/)?([AW][0-9]{1,18})")


class BudgetSpentError(Exception):
    """The list calls that the user allowed for today have been made. No failure."""


class BadRequestError(ServiceError):
    """OpenAlex did not accept a query, such as one with a cursor from an earlier day."""


@dataclass(frozen=True, slots=True)
class Work:
    entry: Entry | Skipped  # keyed by its OpenAlex id
    links: CitingWork

    @property
    def paper(self) -> Paper | None:
        return self.entry.paper if isinstance(self.entry, Entry) else None


@dataclass(slots=True)
class Search:
    """A filter, and how far its results have been read."""

    filter: str
    cursor: str | None = "*"  # None at the end
    seen: int = 0


class Budget:
    """A source's list calls for one day, which for OpenAlex starts at midnight UTC."""

    def __init__(self, sync: Sync) -> None:
        self._sync = sync
        self.limit = sync.source.options.budget or DEFAULT_BUDGET
        self.today = datetime.now(UTC).date()
        if sync.state.get("day") != self.today.isoformat():
            sync.state.update(day=self.today.isoformat(), spent=0)

    @property
    def left(self) -> int:
        return max(self.limit - int(self._sync.state["spent"]), 0)

    def spend(self) -> None:
        if not self.left:
            raise BudgetSpentError
        with self._sync.saving():
            self._sync.state["spent"] += 1
        self._sync.report.list_calls += 1


class OpenAlex(Client):
    def __init__(self, spend: Callable[[], None] = lambda: None) -> None:
        """`spend` is called before each list call, repeated ones too."""
        key = key_from(OPENALEX_KEY)
        url = os.environ.get("FOREREAD_OPENALEX_URL") or "https://api.openalex.org"
        super().__init__(
            "OpenAlex", url, pause=0.02, headers={"Authorization": f"Bearer {key}"} if key else {}
        )
        self._spend = spend

    def next_page(self, search: Search) -> list[Work]:
        """Newest first."""

        def read(reply: Reply) -> tuple[list[Work], int, str | None]:
            body = reply.json(dict)
            meta, results = object_in(body, "meta"), body.get("results")
            if not isinstance(results, list) or not isinstance(meta.get("count"), int):
                raise TransientError("its reply was not a list of works")
            return (
                [work for one in results if (work := read_work(one))],
                meta["count"],
                meta.get("next_cursor"),
            )

        query = {"filter": search.filter, "sort": "publication_date:desc", "per_page": PAGE}
        works, total, cursor = self.get(
            "/works",
            query | {"select": _FIELDS, "cursor": search.cursor},
            read,
            doubtful=lambda page: not page[0] and page[1] > search.seen,
        )
        if not works and total > search.seen and search.cursor == "*" and not cursor:
            raise ServiceError("OpenAlex counted works but sent none; try again later.")
        search.seen += len(works)
        # The last page with results still has a cursor, and following it would cost a call.
        search.cursor = cursor if search.seen < total and cursor != search.cursor else None
        return works

    def all(self, filter: str) -> list[Work]:
        search, works = Search(filter), []
        while search.cursor:
            works += self.next_page(search)
        return works

    def by_doi(self, dois: Iterable[str]) -> Iterator[dict[str, Work | None]]:
        """For one batch of DOIs after another, the work of each."""
        dois = list(dict.fromkeys(dois))
        odd = {doi for doi in dois if re.search(r"[,|+!]", doi) or len(quote(doi)) > _FILTER_BYTES / 10}
        for batch in batches(doi for doi in dois if doi not in odd):
            works = self.all("doi:" + "|".join(batch))
            by_citations = sorted(works, key=lambda work: work.links.citations)
            found = {work.paper.doi: work for work in by_citations if work.paper}
            yield {doi: found.get(doi) for doi in batch}
        for doi in sorted(odd):  # a filter would read these signs as operators
            yield {doi: self._one(doi) if len(quote(doi)) < _FILTER_BYTES else None}

    def by_id(self, ids: Iterable[str]) -> list[Work]:
        """At most a page of them."""
        return self.all("openalex:" + "|".join(ids))

    def about_to_ask(self, path: str) -> None:
        if path == "/works":
            self._spend()

    def refusal(self, reply: Reply) -> ServiceError:
        if reply.status == 429 and reply.number("X-RateLimit-Remaining") == 0:
            return ServiceError(
                f"Today's OpenAlex allowance is spent; go on after midnight UTC, or set {OPENALEX_KEY}."
            )
        if reply.status in (401, 403):
            cure = f"put a valid one in {OPENALEX_KEY} (free at openalex.org)."
            return ServiceError(f"OpenAlex refused the key, or wants one; {cure}")
        if reply.status == 400:
            return BadRequestError("OpenAlex did not accept a query; if that lasts, upgrade foreread.")
        return super().refusal(reply)

    def _one(self, doi: str) -> Work | None:
        return self.get(
            f"/works/doi:{quote(doi, safe='')}",
            {"select": _FIELDS},
            lambda reply: None if reply.status == 404 else read_work(reply.json(dict)),
            also=(404,),
        )


def batches(values: Iterable[str]) -> Iterator[list[str]]:
    """As many values at a time as one filter takes, by number and by length."""
    batch: list[str] = []
    size = 0
    for value in values:
        length = len(quote(value + "|", safe=""))
        if batch and (len(batch) == PAGE or size + length > _FILTER_BYTES):
            yield batch
            batch, size = [], 0
        batch.append(value)
        size += length
    if batch:
        yield batch


def read_work(fields: object) -> Work | None:
    """None for what is not a work at all."""
    if not isinstance(fields, dict) or not (work_id := _short_id(fields.get("id"))):
        return None
    try:
        people = [object_in(one, "author") for one in list_in(fields, "authorships") if isinstance(one, dict)]
        place, day = object_in(fields, "primary_location"), text_in(fields, "publication_date")
        entry = Draft(
            where=work_id,
            key=work_id,
            title=text_in(fields, "title"),
            abstract=_abstract(object_in(fields, "abstract_inverted_index")),
            authors=[text_in(person, "display_name") for person in people],
            year=text_in(fields, "publication_year"),
            published=day.removesuffix("-01-01"),  # which stands for an unknown month
            venue=text_in(object_in(place, "source"), "display_name") or text_in(place, "raw_source_name"),
            doi=text_in(fields, "doi"),
            url=text_in(place, "landing_page_url"),
            kind=kind_named(text_in(place, "raw_type") or text_in(fields, "type")),
        ).entry(None)
        authors = [
            Author(
                author_id, tidy(text_in(person, "display_name"))[:100], text_in(person, "orcid")[-19:] or None
            )
            for person in people
            if (author_id := _short_id(person.get("id")))
        ]
        published = parse_date(day[:10] or text_in(fields, "publication_year"))
    except InvalidValueError as error:
        entry, authors, published = Skipped(work_id, str(error)), [], None
    cited = list(dict.fromkeys(filter(None, map(_short_id, list_in(fields, "referenced_works")))))
    citations = fields.get("cited_by_count")
    return Work(
        entry, CitingWork(work_id, published, citations if type(citations) is int else 0, authors, cited)
    )


def _abstract(index: Mapping[str, Any]) -> str:
    places = [(place, word) for word in index for place in list_in(index, word) if type(place) is int]
    return " ".join(word for _, word in sorted(places))


def _short_id(address: object) -> str | None:
    return found[1] if isinstance(address, str) and (found := _ID.fullmatch(address)) else None
