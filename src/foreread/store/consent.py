"""Whether the readers that a snapshot draws on still share their libraries."""

from foreread.arrays import Ints
from foreread.store.database import Database
from foreread.store.histories import reads_revision
from foreread.store.rows import Role, to_json

# The authors of a public community come and go with every update, and have no library to keep private.
_PUBLIC_AUTHORS = f"""SELECT key FROM readers WHERE shared AND import IS NULL
    AND key NOT IN (SELECT reader FROM records WHERE reader IS NOT NULL)
    AND NOT EXISTS (SELECT 1 FROM posts CROSS JOIN records ON records.key = record
                    WHERE posts.reader = readers.key AND role = {Role.DATA_SET:d})"""


class Consent:
    """For one snapshot. Ask it once when the snapshot is made, while its public authors are still there."""

    def __init__(self) -> None:
        self._owners: list[int] | None = None
        self._held_at: int | None = None

    def holds(self, database: Database, readers: Ints) -> bool:
        revision = reads_revision(database)
        if revision == self._held_at:
            return True
        if self._owners is None:
            self._owners = list(set(readers.tolist()) - {key for (key,) in database.execute(_PUBLIC_AUTHORS)})
        sql = "SELECT count(*) FROM json_each(?) CROSS JOIN readers ON readers.key = value WHERE shared"
        if database.value(sql, to_json(self._owners)) < len(self._owners):
            return False
        self._held_at = revision
        return True
