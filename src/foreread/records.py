"""The plain values that files and services are turned into."""

import re
from dataclasses import dataclass
from datetime import date
from urllib.parse import quote

DEFAULT_READER = "me"

_DBLP_NUMBER = re.compile(r" 0\d{3}\b")


def shown_name(author: str) -> str:
    """Without the number by which DBLP tells namesakes apart."""
    return _DBLP_NUMBER.sub("", author)


@dataclass(frozen=True, slots=True)
class Paper:
    """A publication's metadata as plain text: no LaTeX, no markup."""

    title: str
    abstract: str = ""
    authors: tuple[str, ...] = ()  # "Family, Given" where the source tells the parts apart
    year: int | None = None
    published: date | None = None  # only where at least the month is known
    venue: str = ""
    doi: str | None = None  # bare and lower case
    arxiv: str | None = None  # without its version
    url: str | None = None
    kind: str = "article"  # a CSL item type
    id: str | None = None  # given by a data set, or else by the workspace on import

    @property
    def text(self) -> str:
        """What classifiers and text models see."""
        return f"{self.title}. {self.abstract}" if self.abstract else self.title

    @property
    def link(self) -> str | None:
        """Where to read it. Only ever an http or https address, whatever the source said."""
        if self.arxiv:
            return f"https://arxiv.org/abs/{quote(self.arxiv)}"
        if self.doi:
            return f"https://doi.org/{quote(self.doi)}"
        return self.url if self.url and self.url.lower().startswith(("http://", "https://")) else None


@dataclass(frozen=True, slots=True)
class Entry:
    """One item of a library file or a service: a paper, and how a reader holds it."""

    paper: Paper
    where: str = ""  # its place in the source, for messages: "line 12"
    key: str | None = None  # stable within its source, so that a sync can replace or withdraw it
    reader: str | None = None  # None leaves the reader to the import
    added: date | None = None
    tags: tuple[str, ...] = ()
    collections: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Read:
    """A data set's statement that a reader took up one of its papers."""

    reader: str
    paper: str
    added: date | None = None
    where: str = ""


@dataclass(frozen=True, slots=True)
class Skipped:
    """An item that could not be used."""

    where: str
    reason: str
