"""All that is learned from a workspace: a few dozen named numbers."""

import json
from dataclasses import asdict, dataclass
from datetime import date
from typing import Self

from foreread.corpus import Corpus
from foreread.results import ForecastCheck

Weights = dict[str, float]
"""A weight for each signal, by its name."""


@dataclass(frozen=True)
class Models:
    """Each part is None where there was too little history to learn it; fixed defaults then apply."""

    read_papers: Weights | None = None  # for papers that somebody has read
    new_papers: Weights | None = None  # for those known by their metadata alone
    concepts: Weights | None = None
    calibration: Weights | None = None  # from a concept's score to a probability, if the check supports it
    check: ForecastCheck | None = None

    def to_json(self) -> str:
        return json.dumps(asdict(self), default=date.isoformat)

    @classmethod
    def from_json(cls, text: str) -> Self:
        parts = json.loads(text)
        if check := parts["check"]:
            parts["check"] = ForecastCheck(**check | {"cutoff": date.fromisoformat(check["cutoff"])})
        return cls(**parts)


def has_new_papers(corpus: Corpus) -> bool:
    """Whether enough papers are unread to be worth learning weights for."""
    return bool(corpus.unread.sum() >= 100)
