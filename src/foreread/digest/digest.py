"""A digest's content, the same for every form."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Self

from foreread.records import shown_name
from foreread.results import Forecast, Recommendations
from foreread.sources.source import Source

_AUTHORS_NAMED = 3
_ABSTRACT_CHARACTERS = 400


@dataclass(frozen=True, slots=True)
class NewPaper:
    id: str
    title: str
    byline: str  # authors, venue and year
    abstract: str  # its beginning
    link: str | None  # http or https only
    reasons: list[str]


@dataclass(frozen=True, slots=True)
class NextConcept:
    id: str
    label: str
    probability: float | None
    reasons: list[str]


@dataclass(frozen=True, slots=True)
class Digest:
    reader: str
    made_at: str  # ISO, in UTC
    papers: list[NewPaper]
    horizon: int  # months
    concepts: list[NextConcept]
    notes: list[str]  # why it is empty, and which sources are failing

    @property
    def title(self) -> str:
        count = len(self.papers)
        return f"{count or 'No'} new paper{'s' * (count != 1)} for {self.reader}, {self.made_at[:10]}"

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        papers = [NewPaper(**paper) for paper in fields["papers"]]
        concepts = [NextConcept(**concept) for concept in fields["concepts"]]
        return cls(fields["reader"], fields["made_at"], papers, fields["horizon"], concepts, fields["notes"])


def compose(
    listed: Recommendations, forecast: Forecast, sources: Sequence[Source], stale_since: str | None
) -> Digest:
    """`stale_since` is the time of the last digest, if no paper has come since."""
    notes = []
    if stale_since:
        cure = (
            "`foreread update` fetches more"
            if sources
            else "you follow no source: `foreread start` adds some"
        )
        notes.append(f"No new paper has arrived since your digest of {stale_since[:10]}; {cure}.")
    elif not listed.papers:
        notes += listed.notes
    notes += [
        f"The source {source.name} is failing: {source.last_error}" for source in sources if source.failing
    ]
    papers = [
        NewPaper(
            paper.id,
            paper.title,
            " · ".join(filter(None, (_names(paper.authors), paper.venue, str(paper.year or "")))),
            _beginning(paper.abstract),
            paper.link,
            paper.reasons,
        )
        for paper in listed.papers
    ]
    concepts = [NextConcept(one.id, one.label, one.probability, one.reasons) for one in forecast.concepts]
    now = datetime.now(UTC).isoformat(timespec="seconds")
    return Digest(listed.reader, now, papers, forecast.horizon, concepts, notes)


def _names(authors: Sequence[str]) -> str:
    return "; ".join(map(shown_name, authors[:_AUTHORS_NAMED])) + " et al." * (len(authors) > _AUTHORS_NAMED)


def _beginning(abstract: str) -> str:
    if len(abstract) <= _ABSTRACT_CHARACTERS:
        return abstract
    return abstract[:_ABSTRACT_CHARACTERS].rsplit(" ", 1)[0] + "…"
