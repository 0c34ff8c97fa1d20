"""Why the default method chose a paper: the signals that lifted it most above the other candidates."""

from functools import cached_property

import numpy as np
from scipy import sparse

from foreread.arrays import NOTHING, Floats, Ints, Mask, ones_at
from foreread.learn.models import Weights
from foreread.recommend.candidates import Candidates
from foreread.recommend.method import Reason
from foreread.recommend.selection import concept_table
from foreread.signals.shortlist import at
from foreread.signals.tastes import Tastes

# Signals that tell the same story share a reason.
_STORIES = {
    "text": ("text", "recent text", "nearest paper"),
    "terms": ("rare terms",),
    "authors": ("authors",),
    "community": ("community",),
    "co-readers": ("co-readers", "collaborators"),
    "audience": ("audience", "co-readers' text"),
    "popularity": ("popularity", "acclaim"),
}
_MOST_REASONS = 3
_CLOSE = 0.3  # the cosine from which two papers may be called close
_LIKELY = 0.03  # the chance of entering a concept from which it is worth naming


class Reasons:
    def __init__(
        self, tastes: Tastes, parts: list[tuple[Candidates, Weights]], entering: Floats, boosted: Mask | None
    ) -> None:
        self._tastes, self._parts, self._entering, self._boosted = tastes, parts, entering, boosted
        self._corpus = tastes.corpus

    def of(self, papers: Ints, places: Ints) -> list[list[list[Reason]]]:
        """`places` are the papers' columns in the joined candidates."""
        tastes, concepts = self._tastes, self._corpus.derived(concept_table)[papers]
        lifts = np.stack([self._lift(signals, places) for signals in _STORIES.values()], axis=2)
        nearest = at(np.hstack([candidates.nearest for candidates, _ in self._parts]), places).tolist()
        cosines = at(np.hstack([candidates.cosines for candidates, _ in self._parts]), places).tolist()
        neighbours, co_readers = (
            self._holding(some, papers) for some in (tastes.community, tastes.co_readers)
        )
        community_sizes = (tastes.neighbours != NOTHING).sum(axis=1).tolist()
        order, names = np.argsort(-lifts, axis=2).tolist(), list(_STORIES)

        def told(story: str, reader: int, place: int, paper: int) -> Reason | None:
            holders = int(self._corpus.popularity[paper])
            match story:
                case "text" if cosines[reader][place] >= _CLOSE:
                    return Reason("Close to", nearest[reader][place])
                case "terms":
                    return Reason("Uses rare terms that your papers use too")
                case "authors" if (own := self._by_the_same_author(reader, paper)) is not None:
                    return Reason("Shares an author's name with", own)
                case "community" if count := neighbours[reader][place]:
                    return Reason(f"Read by {count} of your {community_sizes[reader]} closest readers")
                case "co-readers" if count := co_readers[reader][place]:
                    return Reason(f"Read by {count} of the readers who share the most papers with you")
                case "audience" if holders > 1:
                    return Reason("Its readers also read papers like yours")
                case "popularity" if holders > 2:
                    return Reason(f"Popular here: {holders:,} readers have it")
            return None

        def why(reader: int, place: int, paper: int) -> list[Reason]:
            reasons = self._about_concepts(reader, concepts[reader, place].tolist())
            for story in order[reader][place]:
                if len(reasons) == _MOST_REASONS or lifts[reader, place, story] <= 0:
                    break
                reasons += filter(None, [told(names[story], reader, place, paper)])
            if len(reasons) < 2 and nearest[reader][place] != NOTHING and not any(it.paper for it in reasons):
                reasons.append(Reason("Of your papers, it is nearest to", nearest[reader][place]))
            return reasons

        return [
            [why(reader, place, paper) for place, paper in enumerate(row) if paper != NOTHING]
            for reader, row in enumerate(papers.tolist())
        ]

    def _lift(self, signals: tuple[str, ...], places: Ints) -> Floats:
        lifts = []
        for candidates, weights in self._parts:
            listed, total = candidates.items != NOTHING, np.zeros(candidates.items.shape, np.float32)
            for name in set(signals) & set(candidates.signals):
                total += weights[name] * candidates.signals[name]
            lifts.append(
                total
                - (total * listed).sum(axis=1, keepdims=True) / listed.sum(axis=1, keepdims=True).clip(min=1)
            )
        return at(np.hstack(lifts), places)

    def _holding(self, others: sparse.csr_array, papers: Ints) -> list[list[int]]:
        return at(ones_at(others) @ self._corpus.reads, papers).astype(int).tolist()  # type: ignore[no-any-return]

    def _about_concepts(self, reader: int, concepts: list[int]) -> list[Reason]:
        labels, concepts = self._corpus.taxonomy.labels, [it for it in concepts if it != NOTHING]
        if self._boosted is not None and (boosted := [it for it in concepts if self._boosted[it]]):
            return [Reason(f"On {labels[boosted[0]]}, which you asked for more of")]
        likeliest = max(concepts, key=lambda concept: self._entering[reader, concept], default=NOTHING)
        if self._entering[reader, likeliest] >= _LIKELY:
            return [Reason(f"Opens {labels[likeliest]}, a topic that you may move into")]
        return []

    def _by_the_same_author(self, reader: int, paper: int) -> int | None:
        authors, by_author = self._tastes.texts.authors, self._tastes.texts.papers_by_author
        for author in authors.indices[authors.indptr[paper] : authors.indptr[paper + 1]]:
            theirs = by_author.indices[by_author.indptr[author] : by_author.indptr[author + 1]]
            if len(own := theirs[self._held[reader, theirs]]):
                return int(own[self._corpus.catalogue.published[own].argmax()])
        return None

    @cached_property
    def _held(self) -> Mask:
        return np.asarray(self._tastes.readers.matrix().astype(bool).toarray())
