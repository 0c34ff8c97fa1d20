"""Why the default method chose a paper: where it leads, what it is like, and who reads it."""

from collections.abc import Iterator
from itertools import chain, islice

import numpy as np
from scipy import sparse

from foreread.arrays import NOTHING, Floats, Ints, Mask, ones_at
from foreread.learn.models import Weights
from foreread.recommend.candidates import Candidates
from foreread.recommend.method import Reason
from foreread.signals.shortlist import at
from foreread.signals.tastes import Tastes

_MOST_REASONS = 3
_CLOSE = 0.3  # the cosine from which two papers may be called close
_FAINT = 0.2
_TELLING_TERMS = 0.6  # nearly any two papers share some rare term
_LIKELY = 0.03  # the chance of entering a concept from which it is worth naming
_GUESS = Reason("A guess: little that is left here is close to your papers")


class Reasons:
    """A signal is named only if it lifted the paper above the reader's other candidates."""

    def __init__(
        self, tastes: Tastes, parts: list[tuple[Candidates, Weights]], papers: Ints, places: Ints
    ) -> None:
        """`places` are the listed papers' columns in the joined candidates."""
        self._tastes, self._corpus, self._parts = tastes, tastes.corpus, parts
        self._papers, self._places = papers, places
        self._nearest = at(np.hstack([candidates.nearest for candidates, _ in parts]), places)
        self._cosines = at(np.hstack([candidates.cosines for candidates, _ in parts]), places)
        self._neighbours, self._co_readers = self._holding(tastes.community), self._holding(tastes.co_readers)
        self._community_sizes = (tastes.neighbours != NOTHING).sum(axis=1)
        self._held = np.zeros((len(tastes.readers), len(tastes.corpus.catalogue)), bool)
        self._held[tastes.readers.readers, tastes.readers.papers] = True
        self._lifts = {
            "terms": self._lift("rare terms"),
            "authors": self._lift("authors"),
            "community": self._lift("community"),
            "co-readers": self._lift("co-readers", "collaborators"),
            "popularity": self._lift("popularity", "acclaim"),
            "audience": self._lift("audience"),
        }

    def all(self, entering: Floats, boosted: Mask | None) -> list[list[list[Reason]]]:
        """By reader and place."""

        def why(reader: int, place: int, paper: int) -> list[Reason]:
            likeness = self._likeness(reader, place, paper)
            readership = self._readership(reader, place, paper)
            firsts = chain(
                self._leads(paper, entering[reader], boosted), islice(likeness, 1), islice(readership, 1)
            )
            return list(islice(chain(firsts, likeness, readership), _MOST_REASONS)) or [_GUESS]

        return [
            [why(reader, place, paper) for place, paper in enumerate(row) if paper != NOTHING]
            for reader, row in enumerate(self._papers.tolist())
        ]

    def _leads(self, paper: int, entering: Floats, boosted: Mask | None) -> Iterator[Reason]:
        labels = self._corpus.taxonomy.labels
        concepts = [it for it in self._corpus.concept_table[paper].tolist() if it != NOTHING]
        likeliest = max(concepts, key=entering.__getitem__, default=NOTHING)
        if boosted is not None and (asked_for := [concept for concept in concepts if boosted[concept]]):
            yield Reason(f"On {labels[asked_for[0]]}, which you asked for more of")
        elif entering[likeliest] >= _LIKELY:
            yield Reason(f"Opens {labels[likeliest]}, a topic that you may move into")

    def _likeness(self, reader: int, place: int, paper: int) -> Iterator[Reason]:
        nearest, close = int(self._nearest[reader, place]), self._cosines[reader, place] >= _CLOSE
        if close:
            yield Reason("Close to", nearest)
        if (
            self._lifts["authors"][reader, place] > 0
            and (own := self._by_the_same_author(reader, paper)) != NOTHING
        ):
            yield Reason("also wrote", own, names_author=True)
        if _FAINT <= self._cosines[reader, place] < _CLOSE:
            yield Reason("A little like", nearest)
        if self._lifts["terms"][reader, place] > _TELLING_TERMS:
            yield Reason("Shares rare terms with your papers")

    def _readership(self, reader: int, place: int, paper: int) -> Iterator[Reason]:
        neighbours, co_readers = self._neighbours[reader, place], self._co_readers[reader, place]
        holders = self._corpus.popularity[paper]
        told = {
            "community": neighbours
            and f"Read by {neighbours} of your {self._community_sizes[reader]} closest readers",
            "co-readers": co_readers
            and f"Read by {co_readers} of the readers who share the most papers with you",
            "popularity": holders > 2 and f"Popular here: {holders:,} readers have it",
            "audience": holders > 1 and "Its readers also read papers like yours",
        }
        return (
            Reason(text) for story, text in told.items() if text and self._lifts[story][reader, place] > 0
        )

    def _lift(self, *signals: str) -> Floats:
        lifts = []
        for candidates, weights in self._parts:
            listed, total = candidates.items != NOTHING, np.zeros(candidates.items.shape, np.float32)
            if present := [name for name in signals if name in candidates.signals]:
                total += sum(weights[name] * candidates.signals[name] for name in present)
                total -= (
                    total.sum(axis=1, where=listed, keepdims=True)
                    / np.maximum(listed.sum(axis=1), 1)[:, None]
                )
            lifts.append(total)
        return at(np.hstack(lifts), self._places)

    def _holding(self, others: sparse.csr_array) -> Ints:
        return at(ones_at(others) @ self._corpus.reads, self._papers).astype(int)

    def _by_the_same_author(self, reader: int, paper: int) -> int:
        """The newest of the reader's papers by the first of this one's authors who has any."""
        authors, by_author = self._tastes.texts.authors, self._tastes.texts.papers_by_author
        for author in authors.indices[authors.indptr[paper] : authors.indptr[paper + 1]]:
            theirs = by_author.indices[by_author.indptr[author] : by_author.indptr[author + 1]]
            if len(own := theirs[self._held[reader, theirs]]):
                return int(own[self._corpus.catalogue.published[own].argmax()])
        return NOTHING
