"""Bringing in a data set: papers that keep their ids, and millions of reads."""

import logging
from collections.abc import Iterable, Iterator
from itertools import count

from foreread.errors import ForereadError, InvalidValueError
from foreread.progress import track
from foreread.records import Entry, Read, Skipped
from foreread.store import readers
from foreread.store.database import Database
from foreread.store.importing import Importer, ImportReport, run_import
from foreread.store.rows import Role, to_json, to_metadata

logger = logging.getLogger(__name__)


def add_data_set(
    database: Database,
    papers: Iterable[Entry | Skipped],
    reads: Iterable[Read | Skipped],
    source: str,
    *,
    private: bool,
) -> ImportReport:
    """`papers` all have ids, each a different one. A read that cannot be used counts as a skipped entry."""

    def work(importer: Importer) -> None:
        importer.note("data set", private)
        records = _add_papers(importer, papers)
        if not records:
            raise _nothing_usable("paper", source, importer.report.skipped)
        _add_reads(importer, reads, records)
        _note_changed_ids(importer)

    return run_import(database, source, work, private=private)


def _nothing_usable(what: str, source: str, skipped: list[Skipped]) -> ForereadError:
    cause = f"{skipped[0].where}: {skipped[0].reason}" if skipped else "it lists none"
    return ForereadError(f"{source} has no usable {what} ({cause}); correct it and import it again.")


def _add_papers(importer: Importer, entries: Iterable[Entry | Skipped]) -> dict[str, int]:
    """Each id's record."""
    records = {}
    for entry in track(entries, "Importing papers"):
        if isinstance(entry, Skipped):
            importer.report.skipped.append(entry)
            continue
        record = importer.record(entry.paper, Role.DATA_SET, None, not importer.private)
        importer.note(record.id, *to_metadata(entry.paper))
        importer.count(merged=importer.change.place(record))
        importer.change.insert(record)
        records[record.id] = record.key
    return records


def _add_reads(importer: Importer, reads: Iterable[Read | Skipped], records: dict[str, int]) -> None:
    """The reads wait in a temporary table, where SQLite sorts them without holding them in memory."""
    database, report = importer.database, importer.report
    numbers: dict[str, int] = {}
    skipped_papers = len(report.skipped)
    database.execute("CREATE TEMP TABLE arrivals (number INTEGER, record INTEGER, added TEXT)")
    database.execute("CREATE TEMP TABLE arrivers (number INTEGER PRIMARY KEY, reader INTEGER)")
    rows = _arrivals(importer, track(reads, "Importing reads"), records, numbers)
    database.connection.executemany("INSERT INTO arrivals VALUES (?, ?, ?)", rows)
    report.reads, report.undated = database.execute(
        "SELECT count(*), count(*) - count(added) FROM arrivals"
    ).fetchone()

    if not report.reads and len(report.skipped) > skipped_papers:
        raise _nothing_usable("read", report.source, report.skipped[skipped_papers:])

    suffix = _suffix_for_numbered_readers(importer, numbers)
    for name, number in numbers.items():
        name += suffix if name.isdecimal() else ""
        if found := readers.lookup(database, name):
            if importer.private:
                readers.require_private(database, [name])
            importer.change.recount([found[0]])
        key, _ = found or importer.new_reader(name)
        database.execute("INSERT INTO arrivers VALUES (?, ?)", number, key)
    report.readers = database.value("SELECT count(DISTINCT reader) FROM arrivers")
    database.execute(
        """INSERT INTO posts
        SELECT reader, paper, row_number() OVER (PARTITION BY reader, paper ORDER BY added NULLS LAST) - 1,
            record, added, 1
        FROM (SELECT arrivers.reader, paper, record, added FROM arrivals
              CROSS JOIN arrivers USING (number) CROSS JOIN records ON records.key = record)"""
    )
    database.execute("DROP TABLE arrivals")
    database.execute("DROP TABLE arrivers")


def _arrivals(
    importer: Importer, reads: Iterable[Read | Skipped], records: dict[str, int], numbers: dict[str, int]
) -> Iterator[tuple[int, int, str | None]]:
    skipped, note = importer.report.skipped, importer.fingerprint.update
    for read in reads:
        if isinstance(read, Skipped):
            skipped.append(read)
        elif (record := records.get(read.paper)) is None:
            skipped.append(Skipped(read.where, f"a read of the unknown paper '{read.paper[:80]}'"))
        else:
            if read.reader not in numbers:
                try:
                    readers.clean_name(read.reader)
                except InvalidValueError as error:
                    skipped.append(Skipped(read.where, str(error)))
                    continue
                numbers[read.reader] = len(numbers)
            added = read.added.isoformat() if read.added else None
            note(f"{read.reader}\0{read.paper}\0{added}\0".encode())
            yield numbers[read.reader], record, added


def _suffix_for_numbered_readers(importer: Importer, names: Iterable[str]) -> str:
    """Reader 7 of one data set is not reader 7 of another, unless this one continues that."""
    numbered = [name for name in names if name.isdecimal()]
    suffixes = (f"~{turn}" if turn > 1 else "" for turn in count(1))
    suffix = next(one for one in suffixes if _continues(importer, [name + one for name in numbered]))
    if suffix:
        first = numbered[0]
        logger.warning(f"Other readers here have the same numbers, so reader {first} is '{first}{suffix}'.")
    return suffix


def _continues(importer: Importer, names: list[str]) -> bool:
    """Whether the data set lists most of the papers that readers of these names hold, if there are any."""
    held, listed = importer.database.execute(
        """SELECT count(*), total(paper IN (SELECT paper FROM records WHERE import = ?)) FROM posts
        WHERE reader IN (SELECT key FROM readers WHERE name IN (SELECT value FROM json_each(?)))""",
        *(importer.key, to_json(names)),
    ).fetchone()
    return bool(2 * listed >= held)


def _note_changed_ids(importer: Importer) -> None:
    changed, old, new = importer.database.execute(
        """SELECT count(*), min(records.id), papers.id FROM records JOIN papers ON papers.key = paper
        WHERE import = ? AND substr(papers.id, 1, length(records.id) + 1) = records.id || '~'""",
        importer.key,
    ).fetchone()
    if changed:
        logger.warning(
            f"{changed:,} ids already name other papers here, so paper '{old}' is '{new}', and so on."
        )
