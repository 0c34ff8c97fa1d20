"""What requests send, and the answers that the workspace has no type for."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from foreread.records import Skipped
from foreread.results import Action

MOST_AT_ONCE = 5000

# A length limit also makes Pydantic refuse lone surrogates, which JSON allows and SQLite does not.
Short = Annotated[str, Field(max_length=2000)]
Labels = Annotated[list[Short], Field(max_length=5000)]


def _iso_day(value: object) -> date:
    """Pydantic alone would take a bare number for Unix time."""
    return date.fromisoformat(str(value))


Day = Annotated[date, BeforeValidator(_iso_day)]


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class PaperIn(_Body):
    id: Short | None = Field(None, description="Kept as the paper's id, unless a member's token sends it.")
    title: Short | None = None
    abstract: str | None = Field(None, max_length=100_000)
    authors: Labels = Field([], description='Each as "Family, Given".')
    year: int | None = Field(None, ge=1000, le=2999)
    published: Day | None = None
    venue: Short | None = None
    doi: Short | None = None
    arxiv: Short | None = None
    url: Short | None = None
    kind: Short | None = Field(None, description="A CSL item type.")


class ReadIn(PaperIn):
    """A paper with its title, or else only the id of one that is in the workspace."""

    added: Day | None = Field(None, description="When the reader took it up. Default: today.")
    tags: Labels = []
    collections: Labels = []


class Reads(_Body):
    reads: list[ReadIn] = Field(max_length=MOST_AT_ONCE)


class Papers(_Body):
    papers: list[PaperIn] = Field(max_length=MOST_AT_ONCE)


class Feedback(_Body):
    action: Action
    target: Short = Field(description="A paper's id; to boost or mute, a concept's id or label.")


class Sharing(_Body):
    shared: bool = Field(strict=True, description="Whether the library may shape what others see.")


@dataclass(frozen=True)
class Stored:
    entries: int
    stored: int
    skipped: list[Skipped]


@dataclass(frozen=True)
class ReaderState:
    reader: str
    shared: bool


@dataclass(frozen=True)
class Held:
    id: str
    title: str
    abstract: str
    authors: tuple[str, ...]
    year: int | None
    published: date | None
    venue: str
    doi: str | None
    arxiv: str | None
    link: str | None
    kind: str
    added: date | None
    tags: tuple[str, ...]
    collections: tuple[str, ...]


@dataclass(frozen=True)
class ConceptNode:
    id: str
    label: str
    parents: list[str]
    ccs: str | None


@dataclass(frozen=True)
class Failure:
    detail: str
