"""A library's papers with their dates, tags and collections."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from foreread.folding import fold
from foreread.records import Entry, Paper
from foreread.store.database import Database
from foreread.store.libraries import load
from foreread.store.rows import METADATA, from_json, to_json, to_paper

Labels = Literal["tags", "collections"]


@dataclass(slots=True)
class _Holding:
    """All that the sources say of a hold on one paper. The dictionaries are ordered sets."""

    added: str | None = None
    tags: dict[str, None] = field(default_factory=dict)
    collections: dict[str, None] = field(default_factory=dict)

    def entry(self, paper: Paper) -> Entry:
        added = date.fromisoformat(self.added) if self.added else None
        return Entry(paper, added=added, tags=tuple(self.tags), collections=tuple(self.collections))


def newest_first(database: Database, reader: int, collection: str | None, tag: str | None) -> list[int]:
    """The keys of the reader's papers, the undated last."""
    sql = "SELECT paper FROM posts WHERE reader = ? GROUP BY paper ORDER BY min(added) DESC, min(record)"
    keys = [key for (key,) in database.execute(sql, reader)]
    filters: dict[Labels, str | None] = {"collections": collection, "tags": tag}
    for kind, wanted in filters.items():
        if wanted is not None:
            labelled = _labelled(database, reader, kind).items()
            kept = {key for label, some in labelled if label.casefold() == wanted.casefold() for key in some}
            keys = [key for key in keys if key in kept]
    return keys


def entries(database: Database, reader: int, keys: Sequence[int]) -> list[Entry]:
    """Those of the reader's papers, in order."""
    held = _holdings(
        database, "reader = ? AND paper IN (SELECT value FROM json_each(?))", reader, to_json(keys)
    )
    papers = load(database, keys, reader)
    return [held[key].entry(papers[key]) for key in keys]


def public_entries(database: Database) -> Iterator[Entry]:
    """Every public paper, with the earliest date on which a shared reader took it up."""
    held = _holdings(database, "reader IN (SELECT key FROM readers WHERE shared)")
    rows = database.execute(f"SELECT key, id, {METADATA} FROM papers WHERE public ORDER BY key")
    return (held[key].entry(to_paper(paper_id, metadata)) for key, paper_id, *metadata in rows)


def tally(database: Database, reader: int, kind: Labels) -> dict[str, int]:
    """How many of the reader's papers have each label, in alphabetical order."""
    labelled = _labelled(database, reader, kind)
    return {label: len(labelled[label]) for label in sorted(labelled, key=lambda it: (fold(it), it))}


def _labelled(database: Database, reader: int, kind: Labels) -> dict[str, set[int]]:
    papers = defaultdict(set)
    for label, paper in database.execute(
        f"""SELECT value, posts.paper FROM posts JOIN records ON records.key = record, json_each({kind})
        WHERE posts.reader = ?""",
        reader,
    ):
        papers[label].add(paper)
    return papers


def _holdings(database: Database, posts: str, *parameters: object) -> dict[int, _Holding]:
    found: dict[int, _Holding] = defaultdict(_Holding)
    for paper, tags, collections, added in database.execute(
        f"""SELECT paper, tags, collections, added FROM records JOIN (
            SELECT record, min(added) AS added FROM posts WHERE {posts} GROUP BY record
        ) ON record = key ORDER BY key""",
        *parameters,
    ):
        holding = found[paper]
        holding.added = min(filter(None, (holding.added, added)), default=None)
        holding.tags.update(dict.fromkeys(from_json(tags)))
        holding.collections.update(dict.fromkeys(from_json(collections)))
    return found
