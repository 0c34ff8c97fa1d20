"""What each reader has been sent."""

import json
from dataclasses import asdict
from typing import NamedTuple
from uuid import NAMESPACE_OID, UUID, uuid5

from foreread.digest.digest import Digest
from foreread.store.database import Database
from foreread.store.libraries import current_ids

KEPT = 30

_ON_OFFER = "key <= ? AND (private_until IS NULL OR private_until < ?)"


class Offer(NamedTuple):
    """The papers that a digest chooses from: those up to a key, unless still private at a revision."""

    newest_paper: int
    revision: int


def past(database: Database, reader: int) -> list[Digest]:
    """Newest first."""
    rows = database.execute("SELECT content FROM digests WHERE reader = ? ORDER BY key DESC", reader)
    return [Digest.from_json(json.loads(content)) for (content,) in rows]


def old_news(database: Database, reader: int) -> list[str]:
    """The ids of the papers that were on offer for the last digest, or were ever sent."""
    here = database.execute(f"SELECT id FROM papers WHERE {_ON_OFFER}", *_last_offer(database, reader))
    sent = database.execute("SELECT id FROM sent_papers WHERE reader = ?", reader)
    return [paper_id for (paper_id,) in here] + current_ids(database, (paper_id for (paper_id,) in sent))


def any_news(database: Database, reader: int, offer: Offer) -> bool:
    """Whether this offer has a paper that the last digest's lacked, and that the reader does not hold."""
    sql = f"""SELECT 1 FROM papers WHERE public AND {_ON_OFFER} AND NOT ({_ON_OFFER})
        AND NOT EXISTS (SELECT 1 FROM posts WHERE reader = ? AND paper = papers.key)"""
    return bool(database.value(sql, *offer, *_last_offer(database, reader), reader))


def mark_sent(database: Database, reader: int, digest: Digest, offer: Offer) -> None:
    with database.transaction():
        sql = "INSERT INTO digests (reader, newest_paper, revision, content) VALUES (?, ?, ?, ?)"
        database.execute(sql, reader, *offer, json.dumps(asdict(digest)))
        database.connection.executemany(
            "INSERT OR IGNORE INTO sent_papers VALUES (?, ?)", ((reader, paper.id) for paper in digest.papers)
        )
        database.execute(
            """DELETE FROM digests WHERE key IN (
                SELECT key FROM digests WHERE reader = ? ORDER BY key DESC LIMIT -1 OFFSET ?)""",
            *(reader, KEPT),
        )


def feed_id(database: Database, reader: int) -> UUID:
    """Lasting, and unlike any other reader's."""
    return uuid5(NAMESPACE_OID, f"feed {database.value('SELECT salt FROM readers WHERE key = ?', reader)}")


def _last_offer(database: Database, reader: int) -> Offer:
    sql = "SELECT coalesce(max(newest_paper), 0), coalesce(max(revision), 0) FROM digests WHERE reader = ?"
    return Offer(*database.execute(sql, reader).fetchone())
