"""How much of somebody's reading lies on each concept: the measure that every picture shows."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from foreread.answers.view import View
from foreread.arrays import NOTHING, Floats, Ints, ones_at
from foreread.corpus import Corpus, Histories


@dataclass(frozen=True, slots=True)
class Named:
    id: str
    label: str


@dataclass(frozen=True, slots=True)
class Grid:
    """Concepts against readers or periods."""

    columns: list[str]
    rows: list[tuple[Named, list[float]]]  # the share of each column's papers that are on the concept


def named(corpus: Corpus, concept: int) -> Named:
    return Named(corpus.taxonomy.ids[concept], corpus.taxonomy.labels[concept])


def reaches(corpus: Corpus) -> sparse.csr_array:
    """Papers × concepts: 1 for a paper's concepts and for all their ancestors."""
    return ones_at(corpus.carries @ corpus.taxonomy.propagation(1))


def shares_of(marks: sparse.csr_array, papers: Ints, groups: Ints, count: int) -> Floats:
    """Groups × concepts: the share of each group's papers that `marks` (papers × concepts) has there."""
    entries, width = marks[papers], marks.shape[1]
    cells = np.repeat(groups, np.diff(entries.indptr)) * width + entries.indices
    counts = np.bincount(cells, minlength=count * width).reshape(count, width)
    return np.asarray(counts / np.bincount(groups, minlength=count).clip(min=1)[:, None])


def reader_shares(marks: sparse.csr_array, readers: Histories) -> Floats:
    return shares_of(marks, readers.papers, readers.readers, len(readers))


def greatest(values: Floats, count: int) -> list[int]:
    """Where the greatest positive values are, greatest first."""
    positive = np.flatnonzero(values > 0)
    return list(positive[np.argsort(-values[positive], kind="stable")[:count]].tolist())


def closest(view: View, readers: Histories) -> tuple[Ints, Floats]:
    """The rows of the corpus that are those readers' neighbours, and their distances."""
    from foreread.trees.community import Communities

    rows, distances = view.corpus.derived(Communities).neighbours(readers, view.settings.h)
    return rows[rows != NOTHING], distances[rows != NOTHING]
