"""The papers table as a Catalogue. Only new and changed papers are worked on; the rest are cached."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from datetime import date
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from foreread.arrays import NOTHING, Ints
from foreread.batches import in_turn, slices
from foreread.classify.classifier import PAPERS_AT_ONCE, Classifier
from foreread.cluster import Cluster
from foreread.corpus.catalogue import Catalogue, Content
from foreread.corpus.days import UNDATED
from foreread.progress import track
from foreread.records import Paper
from foreread.store import libraries
from foreread.store.arrays import Arrays, load_arrays, save_arrays
from foreread.store.database import Database
from foreread.taxonomy.tree import Taxonomy

_LAYOUT = 4  # raise it when `Content.of` changes
_BATCHES_IN_A_PART = 100
_SPARSE_PARTS = ("data", "indices", "indptr", "shape")


@dataclass(frozen=True)
class StoredCatalogue:
    catalogue: Catalogue
    keys: Ints  # each row's key in the database
    digests: Ints
    revision: int

    def rows_of(self, keys: Ints) -> Ints:
        """NOTHING for a paper that arrived after this catalogue was made."""
        return np.asarray(self._rows[keys.clip(max=len(self._rows) - 1)])

    def fetch(self, database: Database, rows: Ints) -> dict[int, Paper]:
        """Metadata by row, without any paper that has since been deleted."""
        rows_by_key = dict(zip(self.keys[rows].tolist(), rows.tolist(), strict=True))
        return {rows_by_key[key]: paper for key, paper in libraries.load(database, rows_by_key).items()}

    @cached_property
    def _rows(self) -> Ints:
        rows = np.full(self.keys.max(initial=0) + 2, NOTHING)
        rows[self.keys] = np.arange(len(self.keys))
        return rows


def papers_revision(database: Database) -> int:
    return int(database.value("SELECT revision FROM revisions WHERE name = 'papers'"))


def current_catalogue(
    database: Database,
    cache: Path,
    taxonomy: Taxonomy,
    classifier_key: str,
    classifier: Callable[[], Classifier],
    cluster: Cluster | None,
) -> StoredCatalogue:
    path, stamp = cache / "catalogue.npz", f"{_LAYOUT} {classifier_key}"
    arrays = load_arrays(path, stamp)
    old = _from_arrays(arrays) if arrays else None
    with database.transaction(write=False):
        revision = papers_revision(database)
        if old and old.revision == revision:
            return old
        rows = database.execute("SELECT id, key, digest, public, published, year FROM papers ORDER BY id")
        ids, numbers = [], []
        for paper_id, key, digest, public, published, year in rows:
            ids.append(paper_id.encode())
            numbers.append((key, digest, public, _publication_day(published, year)))
        keys, digests, publics, days = np.array(numbers, np.int64).reshape(-1, 4).T

        parts, described = ([old.catalogue.content], old.digests) if old else ([], digests[:0])
        new = np.flatnonzero(~np.isin(digests, described))
        if len(new):
            batches = [keys[new[part]] for part in slices(len(new), PAPERS_AT_ONCE)]
            papers = (_papers(database, batch.tolist()) for batch in batches)
            contents = (cluster or in_turn)(_content, classifier(), papers)
            contents = track(contents, "Finding each paper's concepts", len(batches))
            # Joined as they come: the memory of many small arrays is never given back.
            while some := list(islice(contents, _BATCHES_IN_A_PART)):
                parts.append(Content.gathered(some, slice(None)))

    described = np.concatenate([described, digests[new]])
    order = np.argsort(described)
    content = Content.gathered(
        parts or [_content(classifier(), [])], order[np.searchsorted(described[order], digests)]
    )
    del parts
    if old:
        labels = old.catalogue.concept_vectors
    else:
        labels = (
            _content(classifier(), _labels(taxonomy)).vectors
            if ids
            else np.zeros((len(taxonomy), content.vectors.shape[1]))
        )
    catalogue = Catalogue(
        np.array(ids, np.bytes_), days.astype(np.int32), publics.astype(bool), content, labels
    )
    stored = StoredCatalogue(catalogue, keys, digests, revision)
    if len(catalogue):
        save_arrays(path, stamp, _to_arrays(stored))
    return stored


def _papers(database: Database, keys: list[int]) -> list[Paper]:
    papers = libraries.load(database, keys)
    return [papers[key] for key in keys]


def _content(classifier: Classifier, papers: Sequence[Paper]) -> Content:
    description = classifier.describe(papers)
    return Content.of(papers, description.concepts, description.vectors)


def _labels(taxonomy: Taxonomy) -> list[Paper]:
    """Each concept as if it were a paper, with its parents' labels for an abstract."""
    return [
        Paper(label, ", ".join(taxonomy.labels[parent] for parent in parents))
        for label, parents in zip(taxonomy.labels, taxonomy.parents, strict=True)
    ]


def _publication_day(published: str | None, year: int | None) -> int:
    if published:
        return date.fromisoformat(published).toordinal()
    return date(year, 1, 1).toordinal() if year and 0 < year <= date.max.year else UNDATED


def _to_arrays(stored: StoredCatalogue) -> dict[str, Any]:
    catalogue = stored.catalogue
    arrays = {"keys": stored.keys, "digests": stored.digests, "revision": stored.revision}
    arrays |= {"ids": catalogue.ids, "published": catalogue.published, "public": catalogue.public}
    arrays["concept_vectors"] = catalogue.concept_vectors
    for field in fields(Content):
        value = getattr(catalogue.content, field.name)
        if sparse.issparse(value):
            arrays |= {f"{field.name}.{part}": getattr(value, part) for part in _SPARSE_PARTS}
        else:
            arrays[field.name] = value
    return arrays


def _from_arrays(arrays: Arrays) -> StoredCatalogue:
    def column(name: str) -> Any:
        if name in arrays:
            return arrays[name]
        *entries, shape = (arrays[f"{name}.{part}"] for part in _SPARSE_PARTS)
        return sparse.csr_array(tuple(entries), shape=tuple(shape))

    content = Content(*(column(field.name) for field in fields(Content)))
    catalogue = Catalogue(
        arrays["ids"], arrays["published"], arrays["public"], content, arrays["concept_vectors"]
    )
    return StoredCatalogue(catalogue, arrays["keys"], arrays["digests"], int(arrays["revision"]))
