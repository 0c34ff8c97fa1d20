"""Readers' feedback, and the papers that it hides from them."""

from collections.abc import Sequence
from datetime import date

import numpy as np

from foreread.arrays import NOTHING, Ints
from foreread.results import Action, Steer
from foreread.store.catalogue import StoredCatalogue
from foreread.store.database import Database
from foreread.store.libraries import current_ids, twins
from foreread.store.rows import to_json


def steers_of(database: Database, readers: Sequence[str]) -> list[Steer]:
    """Newest first."""
    return _steers(database, "name IN (SELECT value FROM json_each(?))", to_json(readers))


def same_steer(database: Database, reader: str, action: Action, target: str) -> Steer | None:
    return next(iter(_steers(database, "(name, action, target) = (?, ?, ?)", reader, action, target)), None)


def _steers(database: Database, condition: str, *parameters: object) -> list[Steer]:
    rows = database.execute(
        f"""SELECT steering.key, name, action, target, label, day FROM steering
           JOIN readers ON readers.key = steering.reader WHERE {condition} ORDER BY steering.key DESC""",
        *parameters,
    )
    return [
        Steer(key, name, action, target, label, date.fromisoformat(day))
        for key, name, action, target, label, day in rows
    ]


def hidden_papers(
    database: Database, papers: StoredCatalogue, readers: Sequence[str], steers: Sequence[Steer]
) -> dict[str, Ints]:
    """The rows that a reader must not be shown: dismissed, or held under another record."""
    hidden = {name: papers.rows_of(np.array(list(keys))) for name, keys in twins(database, readers).items()}
    for name in {steer.reader for steer in steers}:
        dismissed = (steer.target for steer in steers if (steer.reader, steer.action) == (name, "dismiss"))
        rows = papers.catalogue.rows_of(current_ids(database, dismissed))
        hidden[name] = np.append(hidden.get(name, rows), rows)
    return {name: rows[rows != NOTHING] for name, rows in hidden.items()}


def add_steer(
    database: Database, reader: str, action: Action, target: str, label: str, import_id: int | None
) -> Steer:
    today = date.today()
    key = database.value(
        """INSERT INTO steering (reader, action, target, label, day, import)
           SELECT key, ?, ?, ?, ?, ? FROM readers WHERE name = ? RETURNING key""",
        *(action, target, label, today.isoformat(), import_id, reader),
    )
    return Steer(key, reader, action, target, label, today)


def remove_steer(database: Database, steer: Steer) -> int | None:
    """Returns the import that holds the read which it made, if it made one."""
    return database.value("DELETE FROM steering WHERE key = ? RETURNING import", steer.id)  # type: ignore[no-any-return]
