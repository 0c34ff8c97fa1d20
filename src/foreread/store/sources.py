"""Sources, how far each has got, and the readers that they bring."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from datetime import UTC, date, datetime
from typing import Any

from foreread.records import Entry
from foreread.sources.source import COMMUNITY, Author, CitingWork, Options, Source
from foreread.store import readers
from foreread.store.change import changing
from foreread.store.database import Database
from foreread.store.rows import METADATA, to_json, to_paper

_FROM_SOURCE = "records.import IN (SELECT key FROM imports WHERE source = ?)"
_AMONG = "key IN (SELECT value FROM json_each(?))"


def all_sources(database: Database) -> list[Source]:
    rows = database.execute(
        """SELECT sources.key, name, service, target, options, shared, last_success, last_error, last_error_at
        FROM sources JOIN readers ON readers.key = reader ORDER BY sources.key"""
    )
    return [
        Source(
            key,
            name,
            service,
            target,
            Options(**json.loads(options)),
            target == COMMUNITY and not shared,
            *outcome,
        )
        for key, name, service, target, options, shared, *outcome in rows
    ]


def put_source(database: Database, reader: int, service: str, target: str, options: Options) -> int:
    """Add the source, or change those options of it that are given."""
    given = {name: value for name, value in asdict(options).items() if value is not None}
    key: int = database.value(
        """INSERT INTO sources (reader, service, target, options) VALUES (?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET options = json_patch(options, excluded.options) RETURNING key""",
        *(reader, service, target, json.dumps(given)),
    )
    return key


def delete_source(database: Database, source: int) -> None:
    database.execute("DELETE FROM sources WHERE key = ?", source)


def state_of(database: Database, source: int) -> dict[str, Any]:
    return dict(json.loads(database.value("SELECT state FROM sources WHERE key = ?", source) or "{}"))


def save_state(database: Database, source: int, state: Mapping[str, Any]) -> bool:
    """False if the source is gone."""
    return bool(
        database.execute("UPDATE sources SET state = ? WHERE key = ?", json.dumps(state), source).rowcount
    )


def save_outcome(database: Database, source: int, error: str | None) -> None:
    now = datetime.now(UTC).isoformat(timespec="microseconds")
    if error is None:
        database.execute("UPDATE sources SET last_success = ? WHERE key = ?", now, source)
    else:
        database.execute(
            "UPDATE sources SET last_error = ?, last_error_at = ? WHERE key = ?", error, now, source
        )


def citing_works(database: Database, source: int) -> dict[str, CitingWork]:
    rows = database.execute(
        "SELECT id, published, citations, authors, cited FROM citing_works WHERE source = ? ORDER BY rowid",
        source,
    )
    return {
        work: CitingWork(
            work,
            date.fromisoformat(published) if published else None,
            citations,
            [Author(*author) for author in json.loads(authors)],
            cited.split(),
        )
        for work, published, citations, authors, cited in rows
    }


def save_citing_works(database: Database, source: int, works: Iterable[CitingWork]) -> None:
    database.connection.executemany(
        "INSERT OR REPLACE INTO citing_works VALUES (?, ?, ?, ?, ?, ?, NULL)",
        (
            (
                source,
                work,
                published and published.isoformat(),
                citations,
                json.dumps(authors),
                " ".join(cited),
            )
            for work, published, citations, authors, cited in works
        ),
    )


def set_entries_aside(database: Database, source: Source) -> None:
    """Keep a copy of a community's entries where no list, search or export looks."""
    database.execute(
        f"""UPDATE citing_works SET set_aside = (
            SELECT json_array({METADATA}) FROM records WHERE entry_key = citing_works.id AND +{_FROM_SOURCE})
        WHERE source = ?""",
        *(source.label, source.id),
    )


def take_entries_back(database: Database, source: Source) -> list[Entry]:
    sql = "SELECT id, set_aside FROM citing_works WHERE source = ? AND set_aside IS NOT NULL ORDER BY rowid"
    rows = database.execute(sql, source.id).fetchall()
    database.execute("UPDATE citing_works SET set_aside = NULL WHERE source = ?", source.id)
    return [Entry(to_paper(None, json.loads(metadata)), where=work, key=work) for work, metadata in rows]


def forget_group_member(database: Database, name: str) -> None:
    """Take a reader's name out of what each Zotero group's source knows of its members."""
    for source in all_sources(database):
        if source.service == "zotero" and "members" in (state := state_of(database, source.id)):
            members = {member: reader for member, reader in state["members"].items() if reader != name}
            save_state(database, source.id, state | {"members": members})


def holders(database: Database, label: str) -> dict[str, str]:
    """For each keyed entry of a source, the name of its reader."""
    sql = f"SELECT entry_key, name FROM records JOIN readers ON readers.key = reader WHERE {_FROM_SOURCE}"
    return dict(database.execute(sql, label))


def readers_of(database: Database, label: str) -> set[str]:
    """Those who have a read from a source."""
    rows = database.execute(
        f"""SELECT name FROM readers WHERE key IN (
            SELECT posts.reader FROM records JOIN posts ON record = records.key WHERE {_FROM_SOURCE})""",
        label,
    )
    return {name for (name,) in rows}


def any_unread(database: Database, reader: int) -> bool:
    """Whether there is a public paper that the reader does not hold."""
    sql = """SELECT 1 FROM papers WHERE public
        AND NOT EXISTS (SELECT 1 FROM posts WHERE reader = ? AND paper = papers.key)"""
    return bool(database.value(sql, reader))


def private_paper_ids(database: Database, reader: int) -> set[str]:
    sql = "SELECT id FROM papers WHERE NOT public AND key IN (SELECT paper FROM posts WHERE reader = ?)"
    return {paper_id for (paper_id,) in database.execute(sql, reader)}


def replace_reads(database: Database, label: str, reads: Mapping[str, Mapping[str, date | None]]) -> None:
    """Make these the reads of a source's candidates: reader → entry key → date. They share its records."""
    with changing(database) as change:
        rows = database.execute(f"SELECT entry_key, key, paper FROM records WHERE {_FROM_SOURCE}", label)
        records = {entry: (record, paper) for entry, record, paper in rows}
        wanted = set()
        for name, days in reads.items():
            reader, _ = readers.lookup(database, name) or readers.create(change, name, private=False)
            wanted |= {
                (reader, *records[entry], day and day.isoformat())
                for entry, day in days.items()
                if entry in records
            }
        present = set(
            database.execute(
                f"""SELECT posts.reader, record, posts.paper, added FROM records
                JOIN posts ON record = records.key WHERE {_FROM_SOURCE}""",
                label,
            )
        )
        many = database.connection.executemany
        many(
            "DELETE FROM posts WHERE reader = ? AND record = ? AND paper = ? AND added IS ?", present - wanted
        )
        many(
            "INSERT INTO posts (reader, record, paper, added, repeat, counted) VALUES (?, ?, ?, ?, 0, 1)",
            wanted - present,
        )
        change.recount(post[0] for post in wanted ^ present)
        readers.delete_unused(database, _AMONG, to_json({post[0] for post in present - wanted}))


def delete_unused_readers(database: Database, names: Iterable[str]) -> None:
    with changing(database) as change:
        keys = {found[0] for name in names if (found := readers.lookup(database, name))}
        change.recount(keys)
        readers.delete_unused(database, _AMONG, to_json(keys))
