"""The one step from a lone library to a first list."""

from collections.abc import Sequence

import numpy as np

from foreread.answers.concepts import concept_named
from foreread.errors import ForereadError
from foreread.records import DEFAULT_READER, Paper
from foreread.sources import naming, start
from foreread.sources.categories import category_named, suggest
from foreread.sources.source import COMMUNITY, DEFAULT_BUDGET, StartPlan, SyncReport
from foreread.store import readers, sources
from foreread.workspace.following import FollowingWorkspace

_LATEST_READS = 300  # enough to tell a reader's fields, and quick to classify
_BOOST_SHARE = 0.25  # of the library's weight, for each boosted concept


class StartWorkspace(FollowingWorkspace):
    def nothing_to_recommend(self, reader: str = DEFAULT_READER) -> bool:
        """Whether the reader is here, and holds every paper that they could be shown."""
        found = readers.lookup(self.database, reader)
        return found is not None and not sources.any_unread(self.database, found[0])

    def suggest_categories(self, reader: str = DEFAULT_READER, *, concepts: Sequence[str] = ()) -> list[str]:
        """arXiv categories, from the reader's latest reads, boosts and any `concepts` (ids or labels)."""
        taxonomy, library = self.taxonomy, self._papers_of(reader)[:_LATEST_READS]
        weights = np.zeros(len(taxonomy))
        if library:
            # Without the reader's private additions, whose vectors `delete_reader` could not find.
            papers = self.papers(str(paper.id) for paper in library)
            weights += self.describe(papers).concepts.sum(axis=0)
        boosts = [steer.target for steer in self.steering(reader) if steer.action == "boost"]
        chosen = [concept_named(taxonomy, name) for name in concepts]
        chosen += [taxonomy.index[target] for target in boosts if target in taxonomy.index]
        weights[chosen] += _BOOST_SHARE * weights.sum() or 1
        return suggest(taxonomy, weights)

    def plan_start(
        self,
        reader: str = DEFAULT_READER,
        *,
        concepts: Sequence[str] = (),
        categories: Sequence[str] | None = None,
        budget: int | None = None,
    ) -> StartPlan:
        """What `start` would fetch, send and cost. Nothing is sent. A budget of 0 means no community."""
        if budget:
            naming.check_budget(budget)
        elif budget is None:
            earlier = [source.options.budget for source in self.sources(reader) if source.target == COMMUNITY]
            budget = next(filter(None, earlier), DEFAULT_BUDGET)
        library = self._papers_of(reader)
        if categories is None:
            categories = self.suggest_categories(reader, concepts=concepts)
        private = self.is_shared(reader) is False
        return start.plan(
            reader, library, list(dict.fromkeys(map(category_named, categories))), budget, private
        )

    def start(
        self,
        reader: str = DEFAULT_READER,
        *,
        concepts: Sequence[str] = (),
        categories: Sequence[str] | None = None,
        budget: int | None = None,
        author: str | None = None,
    ) -> list[SyncReport]:
        """Add the sources of `plan_start`, and update them.

        Everybody sees a category's papers, so a private reader's library never picks one: pass the
        `categories` that they agreed to.
        """
        plan = self.plan_start(reader, concepts=concepts, categories=categories, budget=budget)
        if not plan.steps:
            raise ForereadError(plan.notes[0])
        if plan.private and categories is None:
            raise ForereadError(
                "A private library picks no categories by itself, since others see their papers; "
                f"name them, as in {' '.join(f'--category {one}' for one in plan.categories)}."
            )
        with self.database.transaction():
            added = [self.add_source("arxiv", category, reader=reader) for category in plan.categories]
            if plan.budget:
                added.append(
                    self.add_source("openalex", COMMUNITY, reader=reader, budget=plan.budget, author=author)
                )
        return self._update(added)

    def _papers_of(self, reader: str) -> list[Paper]:
        if not readers.key_or_default(self.database, reader):
            return []
        return [entry.paper for entry in self.library(reader)]
