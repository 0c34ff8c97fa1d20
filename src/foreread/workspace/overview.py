"""What the web app draws, and what a server must know to keep its answers fresh."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date, timedelta
from typing import Any, NamedTuple, TypeVar

from foreread.answers import branches, groups
from foreread.answers.branches import Outline, TreeView
from foreread.answers.concepts import concept_named
from foreread.answers.glance import Glance, glances
from foreread.answers.groups import Circle, Lab
from foreread.answers.shares import Named, greatest, named, reader_shares
from foreread.corpus import Corpus
from foreread.digest.digest import compose
from foreread.recent import Recent
from foreread.records import DEFAULT_READER
from foreread.results import Recommendations
from foreread.store.catalogue import papers_revision
from foreread.store.consent import Consent
from foreread.store.histories import reads_revision
from foreread.store.labs import lab_readers
from foreread.store.steering import steers_of
from foreread.store.undoing import Import
from foreread.workspace.accounts import AccountWorkspace
from foreread.workspace.digests import DigestWorkspace
from foreread.workspace.start import StartWorkspace

T = TypeVar("T")

_REMEMBERED = 256
_GLANCE, _MAIN_CONCEPTS = 3, 20
_RECENT = timedelta(days=31)
_NOT_FILES = ("save", "read")  # the sources of feedback


class Morning(NamedTuple):
    listed: Recommendations
    glance: Glance  # the first concepts of the forecast
    main_concepts: list[Named]  # those that most of the reader's papers are on


class OverviewWorkspace(StartWorkspace, DigestWorkspace, AccountWorkspace):
    @property
    def ready(self) -> bool:
        """Whether there has been a `refresh`, and none of its readers has since left or stopped sharing."""
        latest = self._latest
        return latest is not None and latest.corpus.derived(_consent).holds(self.database, latest.shared.keys)

    def refresh(self) -> None:
        super().refresh()
        assert self._latest is not None
        self._latest.corpus.derived(_consent).holds(self.database, self._latest.shared.keys)

    def remembered(self, ask: Callable[..., T], reader: str, **options: object) -> T:
        """`ask(reader, **options)`, or its last answer if nothing has changed. For a pinned workspace."""
        assert self._latest is not None
        revisions = papers_revision(self.database), reads_revision(self.database)
        feedback = [steer.id for steer in steers_of(self.database, [reader])]
        key = ask, repr((reader, options, revisions, feedback, self.settings))
        return self._latest.corpus.derived(_memory).get(key, lambda: ask(reader, **options))

    def has_reads(self, reader: str = DEFAULT_READER) -> bool:
        return bool(self.database.value("SELECT 1 FROM reads WHERE reader = ?", self._reader_key(reader)))

    def has_other_readers(self, reader: str = DEFAULT_READER) -> bool:
        return bool(self.database.value("SELECT 1 FROM readers WHERE name != ?", reader))

    def file_imports(self, reader: str = DEFAULT_READER) -> list[Import]:
        """The reader's imports that came neither from their feedback nor from a source that they follow."""
        others = {*_NOT_FILES, *(source.label for source in self.sources(reader))}
        return [one for one in self.imports(reader) if one.source not in others]

    def live_feed(self, reader: str = DEFAULT_READER, *, address: str | None = None) -> str:
        """Atom, with the best recent papers and the best of all. Unlike a digest, it marks nothing sent."""
        recent = self.recommend(reader, since=date.today() - _RECENT).papers
        listed = self.recommend(reader, exclude=[paper.id for paper in recent])
        listed = replace(listed, papers=recent + listed.papers)
        digest = compose(listed, self.forecast(reader), self.sources(reader), None)
        # A later time on every fetch would make feed readers show each entry as changed.
        today = replace(digest, made_at=f"{digest.made_at[:10]}T00:00:00+00:00")
        return self.feed(today, earlier=False, address=address)

    def outline(self) -> Outline:
        """The taxonomy's first three levels."""
        return branches.outline(self.taxonomy)

    def concept(self, name: str) -> Named:
        """The concept with that id or label."""
        taxonomy = self.taxonomy
        concept = concept_named(taxonomy, name)
        return Named(taxonomy.ids[concept], taxonomy.labels[concept])

    def held_on(self, concept: str, *, reader: str = DEFAULT_READER) -> set[str]:
        """The ids of the reader's papers on a concept or beneath it."""
        return branches.held_on(self._view([reader]), concept)

    def morning(self, reader: str = DEFAULT_READER, **options: Any) -> Morning:
        """A list with what stands beside it on the first page. Takes the options of `recommend`."""
        view = self._view([reader])
        shares = reader_shares(view.corpus.carries, view.readers)[0]
        return Morning(
            self.recommend(reader, **options),
            glances(view, _GLANCE).get(reader, []),
            [named(view.corpus, concept) for concept in greatest(shares, _MAIN_CONCEPTS)],
        )

    def tree_view(
        self,
        reader: str = DEFAULT_READER,
        *,
        concept: str | None = None,
        leaves: int = 20,
        back: int = 0,
    ) -> TreeView:
        """The reader's tree with their community's, zoomed in on a concept and cut to `leaves` tips.

        `back` shows it as it was that many periods of their history ago.
        """
        return branches.tree_view(self._view([reader]), concept, leaves, back)

    def circle(self, reader: str = DEFAULT_READER) -> Circle:
        """The reader's neighbours, with what each of them reads."""
        return groups.circle(self._view([reader]))

    def lab(self) -> Lab | None:
        """The map of the members who share, or else of a few shared readers. None for fewer than two."""
        view, names = self._view([]), lab_readers(self.database)
        labs = view.corpus.derived(_labs)
        if (names, view.settings) not in labs:
            labs[names, view.settings] = groups.lab(view, names)
        return labs[names, view.settings]


def _consent(corpus: Corpus) -> Consent:
    return Consent()


def _memory(corpus: Corpus) -> Recent:
    return Recent(_REMEMBERED)


def _labs(corpus: Corpus) -> dict[object, Lab | None]:
    return {}
