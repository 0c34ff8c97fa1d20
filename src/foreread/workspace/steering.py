"""Feedback that shapes a reader's next list. Each piece can be undone."""

from collections.abc import Iterable
from datetime import date

from foreread.answers.concepts import concept_named
from foreread.errors import InvalidValueError, NotFoundError
from foreread.records import DEFAULT_READER
from foreread.results import Action, Steer
from foreread.store import readers
from foreread.store.steering import add_steer, remove_steer, same_steer, steers_of
from foreread.workspace.snapshots import SnapshotWorkspace

SAVED = "Saved"
_ACTIONS = ("save", "read", "dismiss", "boost", "mute")


class SteeringWorkspace(SnapshotWorkspace):
    def steer(self, action: Action, target: str, *, reader: str = DEFAULT_READER) -> Steer:
        """`save`, mark `read` or `dismiss` a paper, by id; `boost` or `mute` a concept, by id or label.

        Saved and read papers join the reader's library, saved ones in the collection "Saved".
        """
        if action not in _ACTIONS:
            raise InvalidValueError(f"There is no action {action!r}; choose from {', '.join(_ACTIONS)}.")
        reader, taxonomy = readers.clean_name(reader), self.taxonomy
        with self.database.transaction():
            if not readers.key_or_default(self.database, reader):
                self.add_reader(reader)
            if action in ("boost", "mute"):
                concept = concept_named(taxonomy, target)
                target, label = taxonomy.ids[concept], taxonomy.labels[concept]
            else:
                (paper,) = self.papers([target], reader=reader)
                target, label = str(paper.id), paper.title
            if earlier := same_steer(self.database, reader, action, target):
                return earlier
            read = None
            if action in ("save", "read"):
                collection = SAVED if action == "save" else None
                read = self.hold(
                    target, reader=reader, added=date.today(), source=action, collection=collection
                )
            return add_steer(self.database, reader, action, target, label, read)

    def steer_all(
        self, action: Action, targets: Iterable[str], *, reader: str = DEFAULT_READER
    ) -> list[Steer]:
        """The same for several targets: all of them, or none if one is unknown."""
        with self.database.transaction():
            return [self.steer(action, target, reader=reader) for target in targets]

    def steering(self, reader: str = DEFAULT_READER) -> list[Steer]:
        """A reader's feedback, newest first."""
        known = readers.key_or_default(self.database, reader)
        return steers_of(self.database, [readers.clean_name(reader)]) if known else []

    def undo(self, steer_id: int | None = None, *, reader: str = DEFAULT_READER) -> Steer:
        """Take back one piece of the reader's feedback: the latest, unless an id is given."""
        with self.database.transaction():
            for steer in self.steering(reader):
                if steer_id in (None, steer.id):
                    if read := remove_steer(self.database, steer):
                        self.undo_import(read)
                    return steer
        raise NotFoundError(f"Reader {reader!r} has no such feedback to undo; `foreread steering` lists it.")
