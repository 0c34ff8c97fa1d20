"""Papers, as one reader may see them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from foreread.errors import NotFoundError
from foreread.records import Paper
from foreread.store import merging
from foreread.store.database import Database
from foreread.store.identity import versions_of_one_work
from foreread.store.rows import (
    METADATA,
    Record,
    select_records,
    short_hash,
    to_json,
    to_paper,
)

_VISIBLE = "(?3 IS NULL OR public OR EXISTS (SELECT 1 FROM posts WHERE reader = ?3 AND paper = papers.key))"
_WAYS_TO_A_PAPER = (
    "id = ?1",
    "key IN (SELECT paper FROM former_ids WHERE id = ?2)",
    "key IN (SELECT paper FROM records WHERE id = ?1 AND id_given AND role AND (public OR +reader = ?3))",
)


def paper_key(database: Database, paper_id: str, reader: int | None = None) -> int | None:
    """The paper that has the id, or had it, or was given it. With a reader, only one that they may see."""
    paper_id = paper_id.encode(errors="replace").decode()  # an argument may hold bytes that are no text
    for which in _WAYS_TO_A_PAPER:
        sql = f"SELECT key FROM papers WHERE {which} AND {_VISIBLE}"
        if key := database.value(sql, paper_id, short_hash(paper_id), reader):
            return int(key)
    return None


def paper_keys(database: Database, ids: Iterable[str], reader: int | None) -> list[int]:
    keys = []
    for paper_id in ids:
        if (key := paper_key(database, paper_id, reader)) is None:
            raise NotFoundError(f"There is no paper '{paper_id}'; copy an id from a list or a library.")
        keys.append(key)
    return keys


def load(database: Database, keys: Iterable[int], reader: int | None = None) -> dict[int, Paper]:
    """The papers. What a reader's private records add to a shared paper, only that reader gets."""
    wanted = to_json(keys)
    among = "IN (SELECT value FROM json_each(?1))"
    rows = database.execute(f"SELECT key, id, {METADATA} FROM papers WHERE key {among}", wanted)
    papers = {key: to_paper(paper_id, metadata) for key, paper_id, *metadata in rows}
    if reader is not None:
        both: dict[int, list[Record]] = defaultdict(list)
        for record in select_records(
            database,
            f"""(public OR reader IS NULL OR reader = ?2) AND paper IN (
                SELECT paper FROM records AS own WHERE paper {among} AND +reader = ?2 AND NOT public
                AND EXISTS (SELECT 1 FROM records WHERE paper = own.paper AND reader IS NOT ?2))""",
            *(wanted, reader),
        ):
            if record.public or record.reader == reader or reader in record.holders:
                both[record.paper_key].append(record)
        for key, records in both.items():
            papers[key] = replace(merging.describe(records), id=papers[key].id)
    return papers


def twins(database: Database, readers: Sequence[str]) -> dict[str, set[int]]:
    """For each reader, the public papers that stay apart from an entry of theirs, yet are the same work."""
    found: dict[str, set[int]] = defaultdict(set)
    for column in ("title_key", "doi_key", "arxiv_key"):
        pairs = database.execute(
            f"""SELECT name, own.key, other.key FROM readers
            JOIN records AS own ON own.reader = readers.key
            JOIN records AS other ON other.key IN (SELECT key FROM records
                WHERE {column} = own.{column} AND public LIMIT {merging.COMPARED_RECORDS})
            WHERE name IN (SELECT value FROM json_each(?)) AND other.paper != own.paper""",
            to_json(readers),
        ).fetchall()
        involved = to_json({key for _, *keys in pairs for key in keys})
        records = {
            it.key: it for it in select_records(database, "key IN (SELECT value FROM json_each(?))", involved)
        }
        for name, own, other in pairs:
            if {own, other} <= records.keys() and versions_of_one_work(
                records[own].identity, records[other].identity
            ):
                found[name].add(records[other].paper_key)
    return found


def current_ids(database: Database, ids: Iterable[str]) -> list[str]:
    """Those ids, and the present ones of papers that had them before they were merged."""
    ids = list(ids)
    sql = """SELECT papers.id FROM former_ids JOIN papers ON key = paper
             WHERE former_ids.id IN (SELECT value FROM json_each(?))"""
    return ids + [paper_id for (paper_id,) in database.execute(sql, to_json(map(short_hash, ids)))]
