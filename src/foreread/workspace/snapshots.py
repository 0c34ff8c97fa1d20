"""Keeping the arrays that answers come from up to date."""

import gc
import os
import threading
from collections.abc import Sequence
from datetime import date

from foreread.answers.view import View
from foreread.cluster import Cluster, connected
from foreread.corpus import Corpus
from foreread.results import Status
from foreread.store.catalogue import current_catalogue, papers_revision
from foreread.store.histories import histories_of, shared_histories
from foreread.store.readers import clean_name
from foreread.store.snapshot import Snapshot
from foreread.store.sources import all_sources
from foreread.store.steering import hidden_papers, steers_of
from foreread.workspace.concepts import ConceptWorkspace
from foreread.workspace.library import LibraryWorkspace


class SnapshotWorkspace(LibraryWorkspace, ConceptWorkspace):
    pinned = False
    """Set it to answer from the last `refresh` rather than wait for a new one, as a server must.

    A reader's own reads and steering count at once either way.
    """

    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        super().__init__(folder)
        self._latest: Snapshot | None = None
        self._rebuilding = threading.Lock()

    @property
    def stale(self) -> bool:
        """Whether the papers or the shared reads have changed since this object last looked."""
        return self._latest is None or not self._holds(self._latest, [])

    def refresh(self) -> None:
        """Bring concepts, trees and models up to date, and only then start to answer from them."""
        from foreread.recommend.default import warm_up

        with self._rebuilding:
            snapshot, settings = self._current([]), self.settings
            warm_up(snapshot.corpus, settings, snapshot.models(snapshot.corpus, settings.horizon))
            self._latest = snapshot
        gc.collect()  # the old snapshot's arrays are large, and held by cycles

    def corpus(self, as_of: date | None = None, *, cluster: str | None = None) -> Corpus:
        """The read-only arrays that the methods work on, for experiments of your own.

        Papers that are new to the workspace are classified first, on the `cluster` if one is given.
        """
        with connected(cluster) as workers:
            return self._view([], as_of, workers).corpus

    def status(self) -> Status:
        papers, readers, private_readers, reads, dated_reads = self.database.execute(
            """SELECT (SELECT count(*) FROM papers), (SELECT count(*) FROM readers),
                      (SELECT count(*) FROM readers WHERE NOT shared), count(*), count(added)
               FROM (SELECT min(added) AS added FROM reads GROUP BY reader, paper)"""
        ).fetchone()
        kind = str(self.folder), self.database.version, self.taxonomy.name, self.classifier_name
        counts = papers, readers, private_readers, reads, dated_reads
        return Status(*kind, *counts, self.settings, all_sources(self.database))

    def _view(
        self, readers: Sequence[str] | None, as_of: date | None = None, cluster: Cluster | None = None
    ) -> View:
        """Those readers, or all of them, with everything that an answer for them needs."""
        if readers is None:
            names = [reader.name for reader in self.readers()]
        else:
            names = [clean_name(str(name)) for name in readers]
        snapshot = self._latest
        if snapshot is None or not self.pinned:
            with self._rebuilding:
                snapshot = self._latest = self._current(names if as_of is None else [], cluster)
        corpus = snapshot.as_of(as_of)
        steers = [steer for steer in steers_of(self.database, names) if as_of is None or steer.day < as_of]
        return View(
            corpus,
            corpus.past(histories_of(self.database, names, snapshot.papers)),
            steers,
            lambda: hidden_papers(self.database, snapshot.papers, names, steers),
            self.settings,
            models=lambda horizon: snapshot.models(corpus, horizon),
            fetch=lambda rows: snapshot.papers.fetch(self.database, rows),
        )

    def _current(self, asking: Sequence[str], cluster: Cluster | None = None) -> Snapshot:
        latest = self._latest
        if latest and self._holds(latest, asking):
            return latest
        taxonomy, key = self.taxonomy, self.classifier_key
        with self.database.transaction(write=False):
            if latest and self._papers_hold(latest):
                papers = latest.papers
            else:
                papers = current_catalogue(
                    self.database, self.cache_folder, taxonomy, key, self._classifier, cluster
                )
            shared = shared_histories(self.database, self.cache_folder, papers)
        corpus = Corpus(taxonomy, papers.catalogue, shared.histories, self.settings.alpha)
        return Snapshot(corpus, papers, shared, key, self.cache_folder)

    def _holds(self, snapshot: Snapshot, asking: Sequence[str]) -> bool:
        return (
            self._papers_hold(snapshot)
            and snapshot.corpus.alpha == self.settings.alpha
            and snapshot.shared.hold_for(self.database, asking)
        )

    def _papers_hold(self, snapshot: Snapshot) -> bool:
        now = self.classifier_key, papers_revision(self.database)
        return (snapshot.classifier_key, snapshot.papers.revision) == now
