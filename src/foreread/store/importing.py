"""Bringing entries in, each batch as one import."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime
from typing import Any

from foreread.errors import InvalidValueError
from foreread.progress import track
from foreread.records import Entry, Paper, Skipped
from foreread.store import libraries, readers
from foreread.store.change import Change, changing
from foreread.store.database import Database
from foreread.store.identity import Identity
from foreread.store.rows import METADATA, Record, Role, made_id, to_json, to_metadata


@dataclass(slots=True)
class ImportReport:
    source: str
    id: int | None = None  # what undoes it; None if it brought nothing new
    entries: int = 0  # added + merged + len(skipped)
    added: int = 0
    merged: int = 0  # into a paper that was here, or that came earlier in the same source
    skipped: list[Skipped] = field(default_factory=list)
    reads: int = 0
    undated: int = 0  # of the reads
    readers: int = 0


class Importer:
    """One import under way."""

    def __init__(self, change: Change, source: str, *, private: bool = False) -> None:
        self.change = change
        self.database = change.database
        self.private = private
        self.corrected = False  # whether it changed an entry of an earlier import
        self.report = ImportReport(source)
        self.fingerprint = hashlib.blake2b(digest_size=16)
        now = datetime.now(UTC).isoformat(timespec="seconds")
        sql = "INSERT INTO imports (source, imported_at, private) VALUES (?, ?, ?)"
        self.key = self.database.execute(sql, source, now, private).lastrowid or 0

    def record(self, paper: Paper, role: Role, reader: int | None, public: bool) -> Record:
        identity = Identity.of(replace(paper, id=None) if paper.id else paper)
        return Record(identity, self.key, role, reader, public, paper.id or made_id(identity), bool(paper.id))

    def new_reader(self, name: str) -> tuple[int, bool]:
        return readers.create(self.change, name, private=self.private, import_=self.key)

    def count(self, *, merged: bool) -> None:
        self.report.merged += merged
        self.report.added += not merged

    def note(self, *facts: object) -> None:
        """Let these be part of what tells this import from another."""
        self.fingerprint.update("\0".join(map(str, facts)).encode())


def run_import(
    database: Database, source: str, work: Callable[[Importer], None], *, private: bool = False
) -> ImportReport:
    """Do the work, and take it back if it only repeats an import that is here in full."""
    with database.transaction():
        database.execute("SAVEPOINT import")
        importer = Importer(Change(database), source, private=private)
        work(importer)
        report, fingerprint = importer.report, importer.fingerprint.digest()
        if database.value("SELECT 1 FROM imports WHERE fingerprint = ?", fingerprint):
            report.added, report.merged = 0, report.added + report.merged
        elif database.value("SELECT 1 FROM records WHERE import = ?", importer.key):
            database.execute("UPDATE imports SET fingerprint = ? WHERE key = ?", fingerprint, importer.key)
            importer.change.finish()
            report.id = importer.key
        elif importer.corrected:
            database.execute("DELETE FROM imports WHERE key = ?", importer.key)
            importer.change.finish()
        if report.id is None and not importer.corrected:
            database.execute("ROLLBACK TO import")
        database.execute("RELEASE import")
    report.entries = report.added + report.merged + len(report.skipped)
    return report


def add_entries(
    database: Database, entries: Iterable[Entry | Skipped], source: str, reader: str | None, *, private: bool
) -> ImportReport:
    """With no `reader`, the entries are candidates."""

    def work(importer: Importer) -> None:
        owners: dict[str, tuple[int, bool]] = {}
        for entry in _usable(track(entries, "Importing"), importer.report):
            owner, public = None, True
            if reader is not None:
                name = entry.reader or reader
                if name not in owners:
                    owners[name] = readers.lookup(database, name) or importer.new_reader(name)
                owner, public = owners[name]
                importer.report.reads += 1
                importer.report.undated += entry.added is None
            _add_entry(importer, entry, owner, public)
        importer.report.readers = len(set(owners.values()))

    if reader is not None:
        readers.clean_name(reader)
    return run_import(database, source, work, private=private and reader is not None)


def add_file(
    database: Database, items: Iterable[Entry | Skipped], source: str, reader: str | None, *, private: bool
) -> ImportReport:
    """A file stands alone: its entries replace none of an earlier import, so either can be undone."""
    items = [replace(item, key=None) if isinstance(item, Entry) and item.key else item for item in items]
    with database.transaction():
        if private and reader:
            names = {item.reader or reader for item in items if isinstance(item, Entry)}
            readers.require_private(database, names)
        if reader and (found := readers.lookup(database, reader)) and not found[1]:
            private = True  # a column such as "Added by" must not give a private library to shared readers
        return add_entries(database, items, source, reader, private=private)


def hold(
    database: Database, paper_id: str, reader: str, added: date | None, source: str, collection: str | None
) -> int:
    with changing(database) as change:
        owner, public = readers.lookup(database, reader) or readers.create(change, reader, private=False)
        (key,) = libraries.paper_keys(database, [paper_id], owner)
        importer = Importer(change, source)
        record = importer.record(libraries.load(database, [key])[key], Role.COPY, owner, public)
        change.attach(record, key, [collection] if collection else [])
        change.post(owner, record, added)
        return importer.key


def fill_in(database: Database, papers: Mapping[str, Paper], source: str) -> None:
    """Each paper keeps one description from the source, which is as private as the paper is now."""

    def work(importer: Importer) -> None:
        for paper_id, paper in papers.items():
            key = libraries.paper_key(database, paper_id)
            if key is None:
                continue  # removed while the service was being asked
            earlier = "paper = ? AND role = 0 AND (SELECT source FROM imports WHERE key = import) = ?"
            stored = database.execute(f"SELECT {METADATA} FROM records WHERE {earlier}", key, source)
            if to_metadata(paper) not in stored.fetchall():
                importer.change.drop(earlier, key, source)
                public = bool(database.value("SELECT public FROM papers WHERE key = ?", key))
                sql = "SELECT reader FROM records WHERE paper = ? ORDER BY role DESC"
                owner = None if public else database.value(sql, key)
                importer.change.attach(importer.record(paper, Role.EXTRA, owner, public), key)
        importer.note(importer.key)

    run_import(database, source, work)


def _usable(entries: Iterable[Entry | Skipped], report: ImportReport) -> Iterator[Entry]:
    for entry in entries:
        if isinstance(entry, Skipped):
            report.skipped.append(entry)
        elif not entry.paper.title.strip():
            report.skipped.append(Skipped(entry.where, "no title"))
        else:
            try:
                if entry.reader:
                    readers.clean_name(entry.reader)
            except InvalidValueError as error:
                report.skipped.append(Skipped(entry.where, str(error)))
            else:
                yield entry


def _add_entry(importer: Importer, entry: Entry, owner: int | None, public: bool) -> None:
    change = importer.change
    record = importer.record(entry.paper, Role.ENTRY, owner, public)
    added = entry.added.isoformat() if entry.added and owner else None
    content = added, to_json(entry.tags), to_json(entry.collections), *to_metadata(entry.paper)
    fallback = None
    if entry.key is None:
        importer.note(owner, entry.paper.id, *content)
    else:
        importer.note(importer.key)  # keyed entries are compared one by one
        if earlier := _earlier_entry(importer, entry.key, owner):
            record.key, record.import_, paper, earlier_id, alone = earlier[:5]
            if earlier[5:] == content:
                importer.count(merged=True)
                return
            # It takes the earlier one's place, so that a correction changes no paper's id,
            # and undoing this import loses no entry that was here before it.
            importer.corrected = True
            record.id = entry.paper.id or earlier_id
            fallback = paper if alone else None
            change.drop("key = ?", record.key)
    importer.count(merged=change.place(record, fallback=fallback) or fallback is not None)
    change.insert(record, entry.key, entry.tags, entry.collections)
    if owner:
        change.post(owner, record, entry.added)


def _earlier_entry(importer: Importer, key: str, owner: int | None) -> tuple[Any, ...] | None:
    row: tuple[Any, ...] | None = importer.database.execute(
        f"""SELECT key, import, paper, id,
            NOT EXISTS (SELECT 1 FROM records WHERE paper = entry.paper AND role AND key != entry.key),
            (SELECT added FROM posts WHERE record = entry.key), tags, collections, {METADATA}
        FROM records AS entry INDEXED BY records_by_entry
        WHERE entry_key = ? AND reader IS ? AND (SELECT source FROM imports WHERE key = import) = ?""",
        *(key, owner, importer.report.source),
    ).fetchone()
    return row
