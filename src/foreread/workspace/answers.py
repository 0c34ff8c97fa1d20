"""A reader's tree, community, forecast and recommendations.

Each question has a plural form that answers for many readers, or for all of them, much faster than a loop.
`cluster` is the address of a Dask scheduler to do the work, or `local`.
"""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any

from foreread.answers import forecasts, lists, trees
from foreread.cluster import Cluster, streamed
from foreread.records import DEFAULT_READER
from foreread.results import Community, Forecast, Profile, Recommendations
from foreread.store.libraries import current_ids
from foreread.workspace.steering import SteeringWorkspace

Readers = Sequence[str] | None


class AnswerWorkspace(SteeringWorkspace):
    def profile(self, reader: str = DEFAULT_READER, *, as_of: date | None = None) -> Profile:
        return next(self.profiles([reader], as_of=as_of))

    def profiles(self, readers: Readers = None, *, as_of: date | None = None) -> Iterator[Profile]:
        return trees.profiles(self._view(readers, as_of))

    def community(self, reader: str = DEFAULT_READER, *, as_of: date | None = None) -> Community:
        return next(self.communities([reader], as_of=as_of))

    def communities(self, readers: Readers = None, *, as_of: date | None = None) -> Iterator[Community]:
        return trees.communities(self._view(readers, as_of))

    def forecast(self, reader: str = DEFAULT_READER, **options: Any) -> Forecast:
        """Takes the options of `forecasts`."""
        (forecast,) = self.forecasts([reader], **options)
        return forecast

    def forecasts(
        self,
        readers: Readers = None,
        *,
        top: int | None = None,
        horizon: int | None = None,
        as_of: date | None = None,
        cluster: str | None = None,
    ) -> Iterator[Forecast]:
        """The concepts that each reader is likely to enter within `horizon` months."""
        settings = self.settings.but(top=top, horizon=horizon)
        return streamed(
            cluster,
            lambda workers: forecasts.forecasts(self._view(readers, as_of, workers), settings, workers),
        )

    def recommend(self, reader: str = DEFAULT_READER, **options: Any) -> Recommendations:
        """Takes the options of `recommendations`."""
        (recommendations,) = self.recommendations([reader], **options)
        return recommendations

    def recommendations(
        self,
        readers: Readers = None,
        *,
        top: int | None = None,
        method: str = "foreread",
        explore: float | None = None,
        since: date | None = None,
        until: date | None = None,
        concepts: Sequence[str] = (),
        exclude: Sequence[str] = (),
        like: Sequence[str] = (),
        collection: str | None = None,
        tag: str | None = None,
        as_of: date | None = None,
        cluster: str | None = None,
    ) -> Iterator[Recommendations]:
        """Papers for each reader.

        `since` and `until` bound the publication date, both included; `concepts` keeps papers on any of those
        or beneath them; `exclude` leaves papers out. `like` (paper ids), `collection` and `tag` start from
        those papers instead of the whole library.
        """
        starts_elsewhere = bool(like or collection or tag)
        if explore is None and starts_elsewhere:
            explore = 0
        settings = self.settings.but(top=top, explore=explore)

        def answer(workers: Cluster | None) -> Iterator[Recommendations]:
            view, seeds = self._view(readers, as_of, workers), None
            if starts_elsewhere:
                seeds = {name: self._seeds(name, like, collection, tag) for name in view.readers.names}
            wanted = lists.Filter(since, until, concepts, current_ids(self.database, exclude))
            return lists.recommendations(view, settings, method, wanted, seeds, workers)

        return streamed(cluster, answer)

    def _seeds(self, reader: str, like: Sequence[str], collection: str | None, tag: str | None) -> list[str]:
        papers = self.papers(like, reader=reader)
        if collection or tag:
            papers += [entry.paper for entry in self.library(reader, collection=collection, tag=tag)]
        return [str(paper.id) for paper in papers]
