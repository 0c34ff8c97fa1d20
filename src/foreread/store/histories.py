"""The reads table as Histories. The shared readers' are cached, and patched reader by reader."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np

from foreread.arrays import NOTHING, Ints
from foreread.corpus.days import UNDATED
from foreread.corpus.histories import Histories
from foreread.store.arrays import load_arrays, save_arrays
from foreread.store.catalogue import StoredCatalogue
from foreread.store.database import Database
from foreread.store.readers import key_or_default
from foreread.store.rows import to_json

_JULIAN_DAY_BEFORE_YEAR_ONE = 1721424.5
_STAMP = "reader, paper, day"


@dataclass(frozen=True)
class SharedHistories:
    histories: Histories
    keys: Ints  # each reader's key in the database
    revision: int

    def hold_for(self, database: Database, asking: Sequence[str]) -> bool:
        """Whether no shared reader has changed, come or gone, except perhaps the one who is asking.

        Their own history is always read afresh, so saving a paper costs them no rebuild.
        """
        if reads_revision(database) == self.revision:
            return True
        changed = database.execute("SELECT key, name, shared FROM readers WHERE revision > ?", self.revision)
        for key, name, shared in changed:
            was_shared = bool((self.keys == key).any())
            if (shared or was_shared) and (list(asking) != [name] or shared != was_shared):
                return False
        return bool(database.value("SELECT count(*) FROM readers WHERE shared") == len(self.keys))


def reads_revision(database: Database) -> int:
    return int(database.value("SELECT revision FROM revisions WHERE name = 'reads'"))


def shared_histories(database: Database, cache: Path, papers: StoredCatalogue) -> SharedHistories:
    path = cache / "reads.npz"
    cached = load_arrays(path, _STAMP) or {"posts": np.empty((0, 3), np.int32), "readers": np.empty((0, 2))}
    with database.transaction(write=False):
        revision = reads_revision(database)
        rows = database.execute(
            "SELECT name, key, revision FROM readers WHERE shared ORDER BY name"
        ).fetchall()
        readers = np.array([row[1:] for row in rows], np.int64).reshape(-1, 2)
        keys, posts = readers[:, 0], cached["posts"]
        if not np.array_equal(readers, cached["readers"]):
            cached_revisions = dict(cached["readers"].tolist())
            changed = np.array([cached_revisions.get(key) != at for key, at in readers.tolist()], bool)
            posts = np.concatenate(
                [posts[np.isin(posts[:, 0], keys[~changed])], _posts(database, keys[changed])]
            )
            save_arrays(path, _STAMP, {"posts": posts, "readers": readers})
    return SharedHistories(_histories([row[0] for row in rows], keys, posts, papers), keys, revision)


def histories_of(database: Database, names: Sequence[str], papers: StoredCatalogue) -> Histories:
    """Any readers' histories as they are now. The default reader exists even before their first read."""
    names = list(dict.fromkeys(names))
    with database.transaction(write=False):
        sql = "SELECT name, key FROM readers WHERE name IN (SELECT value FROM json_each(?))"
        known = dict(database.execute(sql, to_json(names)))
        keys = np.array([known.get(name) or key_or_default(database, name) for name in names], np.int64)
        return _histories(names, keys, _posts(database, keys), papers)


def _posts(database: Database, readers: Ints) -> Ints:
    rows = database.execute(
        """SELECT reader, paper, coalesce(CAST(julianday(added) - ? AS INTEGER), ?) FROM reads
           WHERE reader IN (SELECT value FROM json_each(?))""",
        _JULIAN_DAY_BEFORE_YEAR_ONE,
        UNDATED,
        to_json(readers.tolist()),
    )
    return np.fromiter(chain.from_iterable(rows), np.int32).reshape(-1, 3)


def _histories(names: Sequence[str], keys: Ints, posts: Ints, papers: StoredCatalogue) -> Histories:
    reader_rows = np.zeros(keys.max(initial=0) + 1, np.int32)
    reader_rows[keys] = np.arange(len(keys))
    paper_rows = papers.rows_of(posts[:, 1])
    listed = paper_rows != NOTHING
    readers, days = reader_rows[posts[listed, 0]], posts[listed, 2]
    return Histories.from_posts(names, readers, paper_rows[listed], days, len(papers.catalogue))
