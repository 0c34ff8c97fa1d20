"""arXiv's OAI-PMH service.

A harvest asks for what changed since the last one, not for what was submitted since. That is how a paper
that was held in moderation for weeks still arrives.
"""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

from foreread.formats.drafts import Draft
from foreread.records import Entry, Skipped
from foreread.sources.categories import set_of
from foreread.sources.http import Client, Reply, ServiceError, TransientError
from foreread.sources.sync import Sync

_RESTARTS = 2
_MOST_PAGES = 2000  # all of arXiv has fewer


@dataclass(frozen=True, slots=True)
class Page:
    day: str  # by the service's clock
    entries: list[Entry | Skipped]
    deleted: list[str]
    token: str
    error: str  # OAI-PMH's code

    @property
    def hollow(self) -> bool:
        return not (self.entries or self.deleted) and self.error != "badResumptionToken"


class Arxiv(Client):
    def __init__(self) -> None:
        url = os.environ.get("FOREREAD_ARXIV_URL") or "https://oaipmh.arxiv.org/oai"
        super().__init__("arXiv", url, pause=3)

    def changes(self, category: str, since: str) -> Iterator[Page]:
        """Every page of what changed on or after a day. If a token expires, it starts again."""
        first = {"metadataPrefix": "arXiv", "set": set_of(category), "from": since}
        tokens: list[str] = []
        restarts = 0
        while True:
            page = self._ask("ListRecords", {"resumptionToken": tokens[-1]} if tokens else first)
            if page.error == "badResumptionToken" and restarts < _RESTARTS:
                tokens, restarts = [], restarts + 1
                continue
            if page.error not in ("", "noRecordsMatch"):
                raise ServiceError(
                    f"arXiv refused the request for {category} ({page.error}); try again later."
                )
            yield page
            if (
                page.token in tokens
                or len(tokens) > _MOST_PAGES
                or (tokens and page.hollow and not page.token)
            ):
                raise ServiceError(
                    f"arXiv's list for {category} broke off; the next update asks for it again."
                )
            if not page.token:
                return
            tokens.append(page.token)

    def entry(self, arxiv_id: str) -> Entry | Skipped | None:
        page = self._ask("GetRecord", {"metadataPrefix": "arXiv", "identifier": f"oai:arXiv.org:{arxiv_id}"})
        return page.entries[0] if page.entries else None

    def _ask(self, verb: str, query: Mapping[str, str]) -> Page:
        def doubtful(page: Page) -> bool:
            return page.hollow and ("resumptionToken" in query or not page.error)

        return self.get("", {"verb": verb, **query}, read_page, doubtful=doubtful)


def sync_category(sync: Sync, harvested: dict[str, tuple[str, str]]) -> None:
    """`harvested` has the days that this update has covered for each category, which all readers share."""
    category, asked = sync.source.target, str(sync.source.options.since)
    # A reader who has since asked to go further back gets those days too.
    since = sync.state["next"] if asked >= sync.state.get("first", "9") else asked
    if category not in harvested or since < harvested[category][0]:
        days = []
        with Arxiv() as arxiv:
            for page in arxiv.changes(category, since):
                days.append(page.day)
                with sync.saving():
                    sync.add(page.entries, candidates=True)
                    sync.withdraw(page.deleted)
        harvested[category] = since, min(days)
    with sync.saving():
        sync.state.update(first=min(asked, sync.state.get("first", asked)), next=harvested[category][1])


class _WithoutDoctype(TreeBuilder):
    def doctype(self, *_: object) -> None:
        raise ParseError("entities could be declared")


def read_page(reply: Reply) -> Page:
    parser = XMLParser(target=_WithoutDoctype())
    try:
        parser.feed(reply.body)
        root: Element = parser.close()
        day = date.fromisoformat(_text(root, "responseDate")[:10])
    except (ParseError, ValueError, LookupError):
        raise TransientError("its reply was not OAI-PMH") from None
    entries, deleted = [], []
    for record in root.iterfind("*/{*}record"):
        key = _text(record, "header/{*}identifier").rpartition(":")[2]
        if record.find("{*}header[@status='deleted']") is not None:
            deleted.append(key)
        elif (metadata := record.find("{*}metadata/{*}arXiv")) is not None:
            entries.append(_draft(metadata).entry(None))
        else:
            entries.append(Skipped(key, "no metadata"))
    error = next((error.get("code", "error")[:40] for error in root.iterfind("{*}error")), "")
    return Page(day.isoformat(), entries, deleted, _text(root, "ListRecords/{*}resumptionToken"), error)


def _draft(metadata: Element) -> Draft:
    arxiv_id = _text(metadata, "id")
    return Draft(
        where=arxiv_id,
        key=arxiv_id,
        title=_text(metadata, "title"),
        abstract=_text(metadata, "abstract"),
        authors=[
            ", ".join(filter(None, (_text(author, part) for part in ("keyname", "forenames", "suffix"))))
            for author in metadata.iterfind("{*}authors/{*}author")
        ],
        published=_first_version(arxiv_id, _text(metadata, "created")),
        venue="arXiv",
        doi=_text(metadata, "doi"),
        arxiv=arxiv_id,
    )


def _first_version(arxiv_id: str, created: str) -> str:
    """`created` may be the latest version's date, while the id has the month of the first."""
    if not (found := re.search(r"(\d\d)(\d\d)", arxiv_id)):
        return created
    month = f"{19 if '/' in arxiv_id and found[1] > '90' else 20}{found[1]}-{found[2]}"
    return created if created and created[:7] <= month else month


def _text(parent: Element, path: str) -> str:
    return parent.findtext("{*}" + path, "").strip()
