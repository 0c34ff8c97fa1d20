"""What a group of readers covers: a reader's circle of neighbours, and a lab."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from foreread.answers.glance import glances
from foreread.answers.shares import Grid, Named, closest, greatest, named, reader_shares
from foreread.answers.view import View
from foreread.arrays import Floats
from foreread.corpus import Corpus

_MAP_ROWS = 16
_LISTED = 6
_CONCEPTS_EACH = 3
_COVERS = 0.05  # of a reader's papers; less is a passing glance
_READERS_ON_THE_MAP = 8


@dataclass(frozen=True, slots=True)
class CloseReader:
    name: str
    distance: float
    papers: int
    in_common: list[Named]
    beyond: list[Named]  # what they read and the reader has not entered


@dataclass(frozen=True, slots=True)
class Circle:
    readers: list[CloseReader]
    coverage: Grid  # the reader, then the closest of the others


@dataclass(frozen=True, slots=True)
class Lab:
    coverage: Grid
    overlaps: list[tuple[Named, list[str]]]  # each with the readers who cover it
    specialities: list[tuple[Named, list[str]]]  # covered by one reader alone
    gaps: list[tuple[Named, list[str]]]  # with no readers
    heading: list[tuple[Named, list[str]]]  # each with the readers in whose forecast it stands


def circle(view: View) -> Circle:
    corpus = view.corpus
    rows, distances = closest(view, view.readers)
    others = corpus.histories[rows]
    mine, theirs = reader_shares(corpus.carries, view.readers), reader_shares(corpus.carries, others)
    readers = [
        CloseReader(
            name,
            distance,
            papers,
            in_common=[named(corpus, it) for it in greatest(np.minimum(mine[0], shares), _CONCEPTS_EACH)],
            beyond=[named(corpus, it) for it in greatest(shares * (mine[0] == 0), _CONCEPTS_EACH - 1)],
        )
        for name, distance, papers, shares in zip(
            others.names, distances.tolist(), others.counts.tolist(), theirs, strict=True
        )
    ]
    names = [*view.readers.names, *others.names[:_READERS_ON_THE_MAP]]
    return Circle(readers, _coverage(corpus, names, np.vstack([mine, theirs[:_READERS_ON_THE_MAP]])))


def lab(view: View, names: Sequence[str]) -> Lab | None:
    """None for fewer than two. It draws on the corpus alone: on no private library and nobody's feedback."""
    corpus, wanted = view.corpus, set(names)
    inside = np.array([name in wanted for name in corpus.histories.names], bool)
    group = corpus.histories[inside & (corpus.histories.counts > 0)]
    if len(group) < 2:
        return None
    view = replace(view, readers=group, steers=[])
    shares = reader_shares(corpus.carries, group)
    covers = shares >= _COVERS
    coverers = covers.sum(axis=0)

    def with_readers(weights: Floats) -> list[tuple[Named, list[str]]]:
        return [
            (
                named(corpus, it),
                [group.names[row] for row in greatest(shares[:, it] * covers[:, it], len(group))],
            )
            for it in greatest(weights, _LISTED)
        ]

    outsiders = [row for row in np.unique(closest(view, group)[0]) if not inside[row]]
    return Lab(
        _coverage(corpus, group.names, shares),
        overlaps=with_readers((coverers > 1) * (coverers + shares.mean(axis=0))),
        specialities=with_readers(_each_readers_best_first(shares * covers * (coverers == 1))),
        gaps=_gaps(corpus, shares, reader_shares(corpus.carries, corpus.histories[np.array(outsiders, int)])),
        heading=_heading(view),
    )


def _each_readers_best_first(shares: Floats) -> Floats:
    """A weight for each concept. By share alone, readers with narrow libraries would fill the list."""
    weights: Floats = shares.max(axis=0)
    weights[shares.argmax(axis=1)[shares.any(axis=1)]] += 1
    return weights


def _coverage(corpus: Corpus, names: Sequence[str], shares: Floats) -> Grid:
    """Everybody's main concept, then the group's; rows are ordered by who reads them most."""
    mains = [it for own in shares for it in greatest(own, 1)]
    rows = list(dict.fromkeys(mains + greatest(shares.sum(axis=0), _MAP_ROWS)))[
        : max(_MAP_ROWS, len({*mains}))
    ]
    rows.sort(key=lambda it: (shares[:, it].argmax(), -shares[:, it].max()))
    return Grid(list(names), [(named(corpus, it), shares[:, it].tolist()) for it in rows])


def _gaps(corpus: Corpus, inside: Floats, outside: Floats) -> list[tuple[Named, list[str]]]:
    """Concepts that nobody has entered: those that close outsiders read, then those beside the lab's own."""
    ancestors = corpus.taxonomy.propagation(0.1)
    reached = inside.sum(axis=0) @ ancestors
    beside = (ancestors @ reached) * (1 + np.log1p(corpus.known @ corpus.carries))
    weights = outside.sum(axis=0) + 0.01 * beside / max(beside.max(), 1e-9)
    return [(named(corpus, it), []) for it in greatest(weights * (reached == 0), _LISTED)]


def _heading(view: View) -> list[tuple[Named, list[str]]]:
    bound: dict[Named, list[str]] = defaultdict(list)
    weights: dict[Named, float] = defaultdict(float)
    for reader, glance in glances(view, view.settings.top).items():
        for place, (concept, chance) in enumerate(glance, 1):
            bound[concept].append(reader)
            weights[concept] += chance or 1 / (place + 1)
    return [(it, bound[it]) for it in sorted(weights, key=lambda it: -weights[it])[:_LISTED]]
