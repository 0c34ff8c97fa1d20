"""What the workspace answers. The command line's JSON and the HTTP API have the same fields."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from foreread.settings import Settings
from foreread.sources.source import Source

Action = Literal["save", "read", "dismiss", "boost", "mute"]


@dataclass(frozen=True, slots=True)
class Concept:
    id: str
    label: str
    weight: float
    ccs: str | None  # the nearest dotted CCS id


@dataclass(frozen=True, slots=True)
class Profile:
    reader: str
    papers: int
    tree: dict[str, float]  # concept id → weight


@dataclass(frozen=True, slots=True)
class Neighbour:
    reader: str
    distance: float


@dataclass(frozen=True, slots=True)
class Community:
    reader: str
    neighbours: list[Neighbour]  # the h, closest first
    core: list[str]  # the k, closest to the community's tree first
    tree: dict[str, float]  # the community-centric tree


@dataclass(frozen=True, slots=True)
class Recommendation:
    id: str
    title: str
    score: float
    reasons: list[str]
    concepts: list[Concept]
    new_concepts: list[str]  # ids of those that the reader has not entered
    abstract: str
    authors: tuple[str, ...]
    year: int | None
    published: date | None
    venue: str
    link: str | None  # http or https only


@dataclass(frozen=True, slots=True)
class Recommendations:
    reader: str
    method: str
    papers: list[Recommendation]
    notes: list[str]  # such as why the list is empty, or that default weights ranked it


@dataclass(frozen=True, slots=True)
class FirstPaper:
    id: str
    title: str
    year: int | None
    link: str | None


@dataclass(frozen=True, slots=True)
class ForecastConcept:
    id: str
    label: str
    probability: float | None  # None unless a backtest on this workspace supports it
    reasons: list[str]
    papers: list[FirstPaper]


@dataclass(frozen=True, slots=True)
class Trend:
    id: str
    label: str
    direction: Literal["rising", "fading"]
    recent_share: float  # of the reader's recent papers
    earlier_share: float


@dataclass(frozen=True, slots=True)
class ForecastCheck:
    """How the forecaster did on a past window of this workspace that it had not learned from."""

    cutoff: date
    readers: int
    precision: float  # the share of each reader's top 10 that they went on to enter
    popular_precision: float  # the same for recently popular concepts
    calibration_error: float


@dataclass(frozen=True, slots=True)
class Forecast:
    reader: str
    horizon: int  # months
    concepts: list[ForecastConcept]
    trends: list[Trend]
    check: ForecastCheck | None
    notes: list[str]


@dataclass(frozen=True, slots=True)
class Steer:
    """One piece of feedback; its id undoes it."""

    id: int
    reader: str
    action: Action
    target: str  # a paper's id or a concept's
    label: str  # its title or label
    day: date


@dataclass(frozen=True, slots=True)
class Status:
    workspace: str
    format: int
    taxonomy: str
    classifier: str
    papers: int
    readers: int
    private_readers: int
    reads: int
    dated_reads: int
    settings: Settings
    sources: list[Source]  # each with its last success and last error
