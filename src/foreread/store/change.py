"""The one way to write records and posts, so that papers, reads and revisions always follow from them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date

from foreread.progress import track
from foreread.store import merging
from foreread.store.database import Database
from foreread.store.look_alikes import look_alikes
from foreread.store.papers import PaperTable
from foreread.store.rows import (
    Record,
    Role,
    search_keys,
    select_records,
    to_json,
    to_metadata,
)

_FEW_PAPERS = 100  # are quicker to look up in a library than it is to go through


class Change:
    """Notes what each write disturbs, and puts that right once, at the end."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.readers: set[int] = set()  # whose reads changed
        self._recount: set[int] = set()  # readers who may have a post from two sources
        self._rewritten: set[int] = set()  # those of them for whom that may be any paper
        self._grown: set[int] = set()  # papers with more records
        self._shrunk: set[int] = set()  # papers that may fall apart
        self._imports: set[int] = set()  # which lost records
        self._papers = PaperTable(database)
        sql = "SELECT 1 FROM readers WHERE NOT shared AND (SELECT 1 FROM records WHERE reader = readers.key)"
        self._any_private = bool(database.value(sql))

    def place(self, record: Record, *, fallback: int | None = None) -> bool:
        """Give the record its paper: one that is here (and then True), else `fallback`, else a new one."""
        home, others = self._homes(record)
        record.paper_key = home or fallback or self._papers.create(record)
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
        """For readers whose posts were written directly."""
        for reader in readers:
            self._recount.add(reader)
            self._rewritten.add(reader)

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
                home, others = self._homes(record)
                for other in others:
                    self._absorb(home or record.paper_key, other)

    def finish(self) -> None:
        for paper in track(sorted(self._shrunk | self._grown), "Merging records"):
            records = select_records(self.database, "paper = ? ORDER BY key", paper)
            self._settle(paper, self._split(records) if paper in self._shrunk else records)
        self._count_posts()
        for import_ in self._imports:
            self.database.execute("UPDATE imports SET fingerprint = NULL WHERE key = ?", import_)
            self.database.execute(
                "DELETE FROM imports WHERE key = ?1 AND NOT EXISTS (SELECT 1 FROM records WHERE import = ?1)",
                import_,
            )
        advance = "UPDATE revisions SET revision = revision + 1 WHERE name = ?"
        if self._papers.changed:
            self.database.execute(advance, "papers")
        if readers := self.readers | self._recount:
            self.database.execute(advance, "reads")
            self.database.execute(
                """UPDATE readers SET revision = (SELECT revision FROM revisions WHERE name = 'reads')
                WHERE key IN (SELECT value FROM json_each(?))""",
                to_json(readers),
            )

    def _count_posts(self) -> None:
        """Of the posts that say the same, count the earliest."""
        disturbed = self._shrunk | self._grown
        few = f"AND paper IN ({', '.join(map(str, disturbed))})" if len(disturbed) <= _FEW_PAPERS else ""
        for reader in self._recount:
            among = "" if reader in self._rewritten else few
            self.database.execute(
                f"""UPDATE posts SET counted = first FROM (
                    SELECT paper AS its_paper, repeat AS its_repeat, record AS its_record,
                        1 = row_number() OVER (PARTITION BY paper, repeat ORDER BY added NULLS LAST) AS first
                    FROM posts WHERE reader = ?1 {among})
                WHERE (reader, paper, repeat, record) = (?1, its_paper, its_repeat, its_record)
                    AND counted != first""",
                reader,
            )

    def _homes(self, record: Record) -> tuple[int | None, list[int]]:
        all_readers = record.public and self._any_private
        return merging.homes(record, look_alikes(self.database, record, all_readers=all_readers))

    def _absorb(self, paper: int, other: int) -> None:
        self._move("paper = ?", other, paper)
        self._papers.replace(other, paper)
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
            new = self._papers.create(group[0])
            self._grown.add(new)
            self._papers.pass_on_id(old, new)
            self._move("key IN (SELECT value FROM json_each(?))", to_json(one.key for one in group), new)
            self._settle(new, group)
        gone = {record.key for group in leaving for record in group}
        return [record for record in records if record.key not in gone]

    def _settle(self, paper: int, records: list[Record]) -> None:
        if any(record.role != Role.EXTRA for record in records):
            self._papers.update(paper, records)
        else:
            self._imports.update(record.import_ for record in records)
            self._papers.delete(paper)


@contextmanager
def changing(database: Database) -> Iterator[Change]:
    """One transaction's worth of changes."""
    with database.transaction():
        change = Change(database)
        yield change
        change.finish()
