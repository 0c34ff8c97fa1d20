"""The database at one moment as a Corpus, with the models learned from it."""

import threading
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from foreread.corpus import Corpus
from foreread.learn.models import Models
from foreread.store.catalogue import StoredCatalogue
from foreread.store.histories import SharedHistories
from foreread.store.models import current_models


@dataclass(frozen=True, eq=False)
class Snapshot:
    corpus: Corpus
    papers: StoredCatalogue
    shared: SharedHistories
    classifier_key: str
    cache: Path
    _pasts: dict[date, Corpus] = field(default_factory=dict)
    _learning: threading.Lock = field(default_factory=threading.Lock)

    def as_of(self, when: date | None) -> Corpus:
        """Only the latest past is kept: each holds models of its own."""
        if when is None:
            return self.corpus
        past = self._pasts.get(when) or self.corpus.as_of(when)
        self._pasts.clear()
        return self._pasts.setdefault(when, past)

    def models(self, corpus: Corpus, horizon: int) -> Models:
        with self._learning:
            return corpus.derived(self._stored_models, horizon)

    def _stored_models(self, corpus: Corpus, horizon: int) -> Models:
        return current_models(self.cache, corpus, horizon, self.classifier_key, self.shared.keys)
