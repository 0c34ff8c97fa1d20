"""The papers table: each paper's merged metadata and its id."""

from collections.abc import Sequence
from itertools import count

from foreread.classify.vector_cache import text_digest
from foreread.records import Paper
from foreread.store import merging
from foreread.store.database import Database
from foreread.store.rows import METADATA, Record, Role, digest, short_hash, to_metadata

_INSERT = f"INSERT INTO papers (id, digest, public, {METADATA}) VALUES ({'?, ' * 12}?)"
_UPDATE = f"""UPDATE papers SET (digest, public, {METADATA}) = ({"?, " * 11}?),
    private_until = iif(public, private_until, (SELECT revision FROM revisions WHERE name = 'papers'))
    WHERE key = ?"""


class PaperTable:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.changed = False

    def create(self, record: Record) -> int:
        self.changed = True
        paper_id = self._free_id(self._wanted_id(record), record.public)
        values = paper_id, digest(record.paper), record.public, *to_metadata(record.paper)
        return self.database.execute(_INSERT, *values).lastrowid or 0

    def update(self, paper: int, records: Sequence[Record]) -> None:
        """Write what the paper's records now say."""
        speakers = merging.speakers(records)
        public = speakers[0].public
        extras = [one for one in records if one.role == Role.EXTRA and (one.public or not public)]
        merged = merging.describe(speakers + extras)
        values = digest(merged), public, *to_metadata(merged)
        sql = f"SELECT id, digest, public, {METADATA} FROM papers WHERE key = ?"
        old_id, *old_values = self.database.execute(sql, paper).fetchone()
        if tuple(old_values) != values:
            self.changed = True
            self._note_text(paper)
            self.database.execute(_UPDATE, *values, paper)
        # The first record names the paper, unless a data set or a list of candidates brings an id.
        naming = max(speakers, key=lambda one: (one.role, one.id_given and not one.reader, -one.key))
        wanted = self._wanted_id(naming)
        if wanted not in (old_id, old_id.rpartition("~")[0]):
            self._rename(paper, self._free_id(wanted, public))

    def replace(self, old: int, new: int) -> None:
        """Point every table's references at `new`, and delete `old`."""
        self.pass_on_id(old, new)
        for table, column in self.database.references_to("papers"):
            self.database.execute(f"UPDATE OR IGNORE {table} SET {column} = ? WHERE {column} = ?", new, old)
        self.delete(old)

    def delete(self, paper: int) -> None:
        self._note_text(paper)
        self.changed |= self.database.execute("DELETE FROM papers WHERE key = ?", paper).rowcount > 0

    def pass_on_id(self, paper: int, heir: int) -> None:
        """Let the paper's present id find `heir` from now on."""
        paper_id = self.database.value("SELECT id FROM papers WHERE key = ?", paper)
        self.database.execute("INSERT OR IGNORE INTO former_ids VALUES (?, ?)", short_hash(paper_id), heir)

    def _note_text(self, paper: int) -> None:
        """Before it may go, so that its vector can still be found when a reader is erased."""
        if row := self.database.execute("SELECT title, abstract FROM papers WHERE key = ?", paper).fetchone():
            self.database.execute(
                "INSERT OR IGNORE INTO former_texts VALUES (?)", text_digest(Paper(*row).text)
            )

    def _wanted_id(self, record: Record) -> str:
        if record.public or record.reader is None:
            return record.id
        salt = self.database.value("SELECT salt FROM readers WHERE key = ?", record.reader)
        return short_hash(salt + record.id)

    def _free_id(self, wanted: str, public: bool) -> str:
        """The id, or "id~2" and so on if it is taken. A private paper gives way to a public one."""
        holder = self._holder(wanted)
        if holder is None:
            return wanted
        sql = "SELECT count(*) FROM papers WHERE id > ?1 || '~' AND id < ?1 || '~:'"
        spares = (f"{wanted}~{number}" for number in count(self.database.value(sql, wanted) + 2))
        spare = next(one for one in spares if not self._holder(one))
        if public and not holder[1]:
            self._rename(holder[0], spare)
            return wanted
        return spare

    def _holder(self, paper_id: str) -> tuple[int, int] | None:
        row = self.database.execute("SELECT key, public FROM papers WHERE id = ?", paper_id).fetchone()
        return (row[0], row[1]) if row else None

    def _rename(self, paper: int, new_id: str) -> None:
        self.changed = True
        self.pass_on_id(paper, paper)
        self.database.execute("UPDATE papers SET id = ? WHERE key = ?", new_id, paper)
