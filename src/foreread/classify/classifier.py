"""What every classifier takes and gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy import sparse

from foreread.arrays import Floats, best_columns, sparse_rows
from foreread.batches import slices
from foreread.records import Paper
from foreread.results import Concept
from foreread.taxonomy.tree import Taxonomy

CLASSIFIERS = ("semantic", "tfidf")
CONCEPTS_A_PAPER = 3
PAPERS_AT_ONCE = 1000
VERSION = 3  # raise it when a change to this package or to `taxonomy` could change a paper's concepts


@dataclass(frozen=True)
class Description:
    """One row a paper, which depends on that paper alone."""

    concepts: sparse.csr_array  # papers × concepts, at most three positive weights a row
    vectors: Floats | None  # papers × dimensions, of unit length; None without an encoder


@dataclass(frozen=True, slots=True)
class Classification:
    id: str
    title: str
    concepts: list[Concept]  # best first


@dataclass(frozen=True, slots=True)
class Example:
    """A training paper, with the concepts that people gave it."""

    paper: Paper
    concepts: tuple[int, ...]


class Classifier(Protocol):
    def describe(self, papers: Sequence[Paper]) -> Description: ...


def concept_weights(classifier: Classifier, papers: Sequence[Paper]) -> sparse.csr_array:
    return classifier.describe(papers).concepts


def batches(count: int, width: int) -> list[slice]:
    """Slices of `range(count)` whose dense rows of scores stay small; one even if there is no paper."""
    return slices(count, max(2_000_000 // width, 1))


def strongest(scores: Floats) -> sparse.csr_array:
    """Each row's three highest positive scores."""
    columns, values = best_columns(np.where(scores > 0, scores, -np.inf), CONCEPTS_A_PAPER)
    return sparse_rows(columns, scores.shape[1], values).sorted_indices()


def concepts_of(weights: sparse.csr_array, row: int, taxonomy: Taxonomy) -> list[Concept]:
    """A row's concepts, best first."""
    entries = slice(weights.indptr[row], weights.indptr[row + 1])
    found = zip(weights.indices[entries].tolist(), weights.data[entries].tolist(), strict=True)
    return [
        Concept(taxonomy.ids[concept], taxonomy.labels[concept], weight, taxonomy.ccs[concept])
        for concept, weight in sorted(found, key=lambda pair: (-pair[1], pair[0]))
    ]
