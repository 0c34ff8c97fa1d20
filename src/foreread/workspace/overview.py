"""What the web app draws, and what a server must know to keep its answers fresh."""

from datetime import date

from foreread.answers import branches, groups
from foreread.answers.branches import TreeView
from foreread.answers.groups import Circle, Lab
from foreread.answers.shares import Named, greatest, named, reader_shares
from foreread.corpus import Corpus
from foreread.records import DEFAULT_READER
from foreread.store.histories import reads_revision
from foreread.store.labs import lab_readers, still_shared
from foreread.workspace.accounts import AccountWorkspace
from foreread.workspace.answers import AnswerWorkspace


class OverviewWorkspace(AnswerWorkspace, AccountWorkspace):
    @property
    def ready(self) -> bool:
        """Whether there has been a `refresh`, and none of its readers has since left or stopped sharing."""
        latest = self._latest
        if latest is None:
            return False
        revision = reads_revision(self.database)
        checked = latest.corpus.derived(_checked_revisions)
        if revision not in checked and still_shared(self.database, latest.shared.keys):
            checked.add(revision)
        return revision in checked

    def main_concepts(self, reader: str = DEFAULT_READER, *, top: int = 20) -> list[Named]:
        """Those that most of the reader's papers are on."""
        view = self._view([reader])
        shares = reader_shares(view.corpus.carries, view.readers)[0]
        return [named(view.corpus, concept) for concept in greatest(shares, top)]

    def tree_view(
        self,
        reader: str = DEFAULT_READER,
        *,
        concept: str | None = None,
        leaves: int = 20,
        before: date | None = None,
    ) -> TreeView:
        """The reader's tree with their community's, zoomed in on a concept and cut to about `leaves` tips."""
        return branches.tree_view(self._view([reader]), concept, leaves, before)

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


def _checked_revisions(corpus: Corpus) -> set[int]:
    return set()


def _labs(corpus: Corpus) -> dict[object, Lab | None]:
    return {}
