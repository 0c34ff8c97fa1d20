"""The one way to write records and posts, so that papers, reads and revisions always follow from them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from itertools import count

from foreread.progress import track
from foreread.store import merging
from foreread.store.database import Database
from foreread.store.rows import (
    METADATA,
    Record,
    Role,
    digest,
    made_id,
    search_keys,
    select_records,
    short_hash,
    to_json,
    to_metadata,
)

_SEEN = "(public OR reader IS NULL OR reader = ?)"
_PRIVATE_LOOK_ALIKES = 2000  # many readers may each hold a paper privately


def _search(among: str, limit: int) -> str:
    return " UNION ALL ".join(
        f"SELECT * FROM (SELECT key FROM records WHERE {column} = ?{place} AND {among} LIMIT {limit})"
        for place, column in enumerate(("id", "id", "title_key", "doi_key", "arxiv_key"), 2)
    )


_SEARCH_SEEN = _search("role AND (public OR reader IS NULL OR reader = ?1)", merging.COMPARED_RECORDS)
_SEARCH_PRIVATE = _search("role AND NOT public AND reader IS NOT ?1", _PRIVATE_LOOK_ALIKES)


class Change:
    """Notes what each write disturbs, and puts that right once, at the end."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.readers: set[int] = set()  # whose reads changed
        self._recount: set[int] = set()  # readers who may have a post from two sources
        self._grown: set[int] = set()  # papers with more records
        self._shrunk: set[int] = set()  # papers that may fall apart
        self._imports: set[int] = set()  # which lost records
        self._papers_changed = False
        self._any_private = bool(
            database.value("SELECT 1 FROM readers WHERE NOT shared AND key IN (SELECT reader FROM records)")
        )

    def place(self, record: Record, *, fallback: int | None = None) -> bool:
        """Give the record its paper: one that is here (and then True), else `fallback`, else a new one."""
        home, others = merging.homes(record, self._look_alikes(record))
        record.paper_key = home or fallback or self._new_paper(record)
        if home or fallback:
            self._grown.add(record.paper_key)
        for other in others:
            self._absorb(record.paper_key, other)
        return home is not None

    def insert(
        self,
        record: Record,
        key: str | None = None,
        tags: Sequence[str] = (),
        collections: Sequence[str] = (),
    ) -> None:
        """Store a record that has its paper."""
        self._any_private |= not record.public
        cursor = self.database.execute(
            f"INSERT INTO records VALUES ({'?, ' * 23}?)",
            *(record.key or None, record.paper_key, record.import_, int(record.role), record.reader),
            *(record.public, record.id, record.id_given, *search_keys(record.identity)),
            *(key, to_json(tags), to_json(collections), *to_metadata(record.paper)),
        )
        record.key = cursor.lastrowid or 0

    def attach(self, record: Record, paper: int, collections: Sequence[str] = ()) -> None:
        """Store a record of a known paper."""
        record.paper_key = paper
        self._grown.add(paper)
        self.insert(record, collections=collections)

    def post(self, reader: int, record: Record, added: date | None) -> None:
        self.database.execute(
            "INSERT INTO posts VALUES (?, ?, 0, ?, ?, 1)",
            *(reader, record.paper_key, record.key, added and added.isoformat()),
        )
        self.readers.add(reader)
        if record.paper_key in self._grown:
            self._recount.add(reader)

    def recount(self, readers: Iterable[int]) -> None:
        self._recount.update(readers)

    def drop(self, condition: str, *parameters: object) -> int:
        """Delete the records that meet the condition, with their posts, and say how many they were."""
        self._recount_holders(condition, *parameters)
        sql = f"DELETE FROM records WHERE {condition} RETURNING paper, import"
        dropped = self.database.execute(sql, *parameters).fetchall()
        self._shrunk.update(paper for paper, _ in dropped)
        self._imports.update(import_ for _, import_ in dropped)
        return len(dropped)

    def drop_posts(self, reader: int, paper: int | None = None) -> None:
        """Take one paper, or all, from a reader, with the records that were there for them alone."""
        theirs = "reader = ?1" if paper is None else "reader = ?1 AND paper = ?2"
        parameters = (reader,) if paper is None else (reader, paper)
        self.drop(theirs, *parameters)
        rows = self.database.execute(f"DELETE FROM posts WHERE {theirs} RETURNING record", *parameters)
        records = to_json({record for (record,) in rows})
        among = "key IN (SELECT value FROM json_each(?))"
        imports = self.database.execute(f"SELECT DISTINCT import FROM records WHERE {among}", records)
        self._imports.update(import_ for (import_,) in imports)
        self.drop(
            f"""{among} AND (SELECT private FROM imports WHERE key = import)
            AND NOT EXISTS (SELECT 1 FROM posts WHERE record = records.key)""",
            records,
        )
        self.review_visibility(among, records)
        self.readers.add(reader)

    def review_visibility(self, condition: str, *parameters: object) -> None:
        """Make these records public or private, as their readers now are."""
        flipped = self.database.execute(
            f"""UPDATE records SET public = NOT public WHERE ({condition}) AND public != CASE
                WHEN reader IS NOT NULL THEN (SELECT shared FROM readers WHERE key = records.reader)
                WHEN NOT (SELECT private FROM imports WHERE key = records.import) THEN 1
                ELSE EXISTS (SELECT 1 FROM posts JOIN readers ON readers.key = posts.reader
                             WHERE record = records.key AND shared)
            END RETURNING key""",
            *parameters,
        ).fetchall()
        for (key,) in sorted(flipped):
            (record,) = select_records(self.database, "key = ?", key)
            (self._grown if record.public else self._shrunk).add(record.paper_key)
            if record.public and record.role != Role.EXTRA:
                home, others = merging.homes(record, self._look_alikes(record))
                for other in others:
                    self._absorb(home or record.paper_key, other)

    def finish(self) -> None:
        for paper in track(sorted(self._shrunk | self._grown), "Merging records"):
            records = select_records(self.database, "paper = ? ORDER BY key", paper)
            self._settle(paper, self._split(records) if paper in self._shrunk else records)
        for reader in self._recount:
            self.database.execute(
                """UPDATE posts SET counted = first FROM (
                    SELECT paper, repeat, record, 1 = row_number() OVER (
                        PARTITION BY paper, repeat ORDER BY added NULLS LAST, record) AS first
                    FROM posts WHERE reader = ?1) AS ranked
                WHERE reader = ?1 AND counted != first
                    AND (posts.paper, posts.repeat, posts.record) = (ranked.paper, ranked.repeat, ranked.record)""",
                reader,
            )
        for import_ in self._imports:
            self.database.execute("UPDATE imports SET fingerprint = NULL WHERE key = ?", import_)
            self.database.execute(
                "DELETE FROM imports WHERE key = ?1 AND NOT EXISTS (SELECT 1 FROM records WHERE import = ?1)",
                import_,
            )
        advance = "UPDATE revisions SET revision = revision + 1 WHERE name = ?"
        if self._papers_changed:
            self.database.execute(advance, "papers")
        if readers := self.readers | self._recount:
            self.database.execute(advance, "reads")
            self.database.execute(
                """UPDATE readers SET revision = (SELECT revision FROM revisions WHERE name = 'reads')
                WHERE key IN (SELECT value FROM json_each(?))""",
                to_json(readers),
            )

    def _look_alikes(self, record: Record) -> dict[int, list[Record]]:
        """The papers with a record that shares a key with this one, each with some of its records."""
        keys = record.reader, record.id, made_id(record.identity) if record.id_given else None
        search = _SEARCH_SEEN
        if record.public and self._any_private:
            search = f"{_SEARCH_SEEN} UNION ALL {_SEARCH_PRIVATE}"
        found = self.database.execute(search, *keys, *search_keys(record.identity)).fetchall()
        if not found:
            return {}
        papers: dict[int, list[Record]] = defaultdict(list)
        for member in select_records(
            self.database,
            f"""key IN (SELECT value FROM json_each(?1) UNION SELECT member.key
                FROM (SELECT DISTINCT paper FROM records WHERE key IN (SELECT value FROM json_each(?1))) AS hit
                JOIN records AS member ON member.key IN (
                    SELECT key FROM records WHERE paper = hit.paper AND role AND {_SEEN}
                    ORDER BY role DESC, key DESC LIMIT {merging.COMPARED_RECORDS}))""",
            to_json(key for (key,) in found),
            record.reader,
        ):
            papers[member.paper_key].append(member)
        return papers

    def _new_paper(self, record: Record) -> int:
        self._papers_changed = True
        cursor = self.database.execute(
            f"INSERT INTO papers (id, digest, public, {METADATA}) VALUES ({'?, ' * 12}?)",
            self._free_id(self._wanted_id([record]), record.public),
            *(digest(record.paper), record.public, *to_metadata(record.paper)),
        )
        return cursor.lastrowid or 0

    def _absorb(self, paper: int, other: int) -> None:
        """Move all that belongs to `other`, in any table, to `paper`."""
        self._move("paper = ?", other, paper)
        self.database.execute(
            "INSERT OR IGNORE INTO former_ids SELECT id, key FROM papers WHERE key = ?", other
        )
        for table, column in self.database.references_to("papers"):
            self.database.execute(
                f"UPDATE OR IGNORE {table} SET {column} = ? WHERE {column} = ?", paper, other
            )
        self._delete_paper(other)
        self._grown.add(paper)
        if other in self._shrunk:
            self._shrunk.add(paper)

    def _move(self, condition: str, parameter: object, paper: int) -> None:
        self._recount_holders(condition, parameter)
        chosen = f"SELECT key FROM records WHERE {condition}"
        self.database.execute(f"UPDATE posts SET paper = ? WHERE record IN ({chosen})", paper, parameter)
        self.database.execute(f"UPDATE records SET paper = ? WHERE {condition}", paper, parameter)

    def _recount_holders(self, condition: str, *parameters: object) -> None:
        sql = f"SELECT DISTINCT reader FROM posts WHERE record IN (SELECT key FROM records WHERE {condition})"
        self._recount.update(reader for (reader,) in self.database.execute(sql, *parameters))

    def _split(self, records: list[Record]) -> list[Record]:
        """Give the records that no longer belong together papers of their own; return those that stay."""
        _, *leaving = merging.regroup([record for record in records if record.role != Role.EXTRA]) or [[]]
        for group in leaving:
            old = group[0].paper_key
            owner = None if group[0].public else group[0].reader
            group += [one for one in records if one.role == Role.EXTRA and owner and one.reader == owner]
            new = self._new_paper(group[0])
            self.database.execute("INSERT INTO former_ids SELECT id, ? FROM papers WHERE key = ?", new, old)
            self._move("key IN (SELECT value FROM json_each(?))", to_json(one.key for one in group), new)
            self._settle(new, group)
        gone = {record.key for group in leaving for record in group}
        return [record for record in records if record.key not in gone]

    def _settle(self, paper: int, records: list[Record]) -> None:
        """Write what the paper's records now say."""
        speakers = merging.speakers(records)
        if not speakers:
            self._imports.update(record.import_ for record in records)
            self._delete_paper(paper)
            return
        public = speakers[0].public
        extras = [one for one in records if one.role == Role.EXTRA and (one.public or not public)]
        merged = merging.describe(speakers + extras)
        values = digest(merged), public, *to_metadata(merged)
        sql = f"SELECT id, digest, public, {METADATA} FROM papers WHERE key = ?"
        old_id, *old_values = self.database.execute(sql, paper).fetchone()
        wanted = self._wanted_id(speakers)
        if wanted not in (old_id, old_id.rpartition("~")[0]):
            self._rename(paper, self._free_id(wanted, public))
        if tuple(old_values) != values:
            self._papers_changed = True
            self.database.execute(
                f"UPDATE papers SET (digest, public, {METADATA}) = ({'?, ' * 11}?) WHERE key = ?",
                *values,
                paper,
            )

    def _delete_paper(self, paper: int) -> None:
        self._papers_changed |= bool(
            self.database.execute("DELETE FROM papers WHERE key = ?", paper).rowcount
        )

    def _wanted_id(self, speakers: Sequence[Record]) -> str:
        first = max(speakers, key=lambda record: (record.role, record.id_given, -record.key))
        if first.public or first.reader is None:
            return first.id
        return short_hash(
            self.database.value("SELECT salt FROM readers WHERE key = ?", first.reader) + first.id
        )

    def _free_id(self, wanted: str, public: bool) -> str:
        """The id, or "id~2" and so on if it is taken. A private paper gives way to a public one."""
        holder = self.database.execute("SELECT key, public FROM papers WHERE id = ?", wanted).fetchone()
        if holder is None:
            return wanted
        taken = self.database.value(
            "SELECT count(*) FROM papers WHERE id > ?1 || '~' AND id < ?1 || '~:'", wanted
        )
        spares = (f"{wanted}~{number}" for number in count(taken + 2))
        spare = next(
            one for one in spares if not self.database.value("SELECT 1 FROM papers WHERE id = ?", one)
        )
        if public and not holder[1]:
            self._rename(holder[0], spare)
            return wanted
        return spare

    def _rename(self, paper: int, new_id: str) -> None:
        self._papers_changed = True
        self.database.execute(
            "INSERT OR IGNORE INTO former_ids SELECT id, key FROM papers WHERE key = ?", paper
        )
        self.database.execute("UPDATE papers SET id = ? WHERE key = ?", new_id, paper)


@contextmanager
def changing(database: Database) -> Iterator[Change]:
    """One transaction's worth of changes."""
    with database.transaction():
        change = Change(database)
        yield change
        change.finish()
