"""What a reader follows, and what came of asking it."""

from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from foreread.records import Paper, Skipped

ZOTERO_KEY = "FOREREAD_ZOTERO_KEY"
OPENALEX_KEY = "FOREREAD_OPENALEX_KEY"

# OpenAlex's targets, beside an ORCID.
COMMUNITY = "community"
ABSTRACTS = "abstracts"

DEFAULT_BUDGET = 30
DEFAULT_DAYS = 14

PRIVATE_LIBRARY = (
    "A community would show everyone in this workspace what a private library is about; "
    "share the library first, or use a workspace of your own."
)
SET_ASIDE = "The community would outline a private library, so it is set aside until the library is shared."


@dataclass(frozen=True, slots=True)
class Options:
    since: str | None = None  # arXiv: the first day to fetch
    budget: int | None = None  # OpenAlex: list calls a day
    author: str | None = None  # a community: the reader's own name in print, or their ORCID
    key_variable: str | None = None  # Zotero: the environment variable with the key


@dataclass(frozen=True, slots=True)
class Source:
    id: int
    reader: str
    service: str  # arxiv, openalex or zotero
    target: str  # a category; community, abstracts or an ORCID; users/ID or groups/ID
    options: Options
    set_aside: bool = False  # a community, while its reader is private
    last_success: str | None = None  # ISO, in UTC
    last_error: str | None = None
    last_error_at: str | None = None

    @property
    def name(self) -> str:
        return f"{self.service} {self.target}"

    @property
    def label(self) -> str:
        """The source of its imports. All who follow an arXiv category share its papers."""
        return self.name if self.service == "arxiv" else f"{self.name} for {self.reader}"

    @property
    def failing(self) -> bool:
        return (self.last_error_at or "") > (self.last_success or "")


@dataclass(slots=True)
class SyncReport:
    id: int
    source: str
    reader: str
    added: int = 0
    merged: int = 0  # into papers that were here
    removed: int = 0
    skipped: list[Skipped] = field(default_factory=list)
    list_calls: int = 0  # to OpenAlex
    notes: list[str] = field(default_factory=list)
    error: str | None = None  # what had arrived before it is kept


@dataclass(frozen=True, slots=True)
class StartPlan:
    """The step that gives a lone reader papers to choose from."""

    reader: str
    categories: list[str]  # of arXiv, best first
    days: int
    budget: int  # list calls a day for a community; 0 if there will be none
    dollars: float  # that budget, out of OpenAlex's free daily allowance
    private: bool  # then `start` follows only categories that it is given
    steps: list[str]  # in words: what is fetched, what is sent and what it costs
    notes: list[str]  # what is left out, and why


class Author(NamedTuple):
    id: str  # OpenAlex's
    name: str
    orcid: str | None


class CitingWork(NamedTuple):
    """A work's place in OpenAlex's citation graph."""

    id: str
    published: date | None
    citations: int
    authors: list[Author]
    cited: list[str]


def doi_of(paper: Paper) -> str | None:
    """What OpenAlex finds the paper by."""
    return paper.doi or (paper.arxiv and f"10.48550/arxiv.{paper.arxiv}")
