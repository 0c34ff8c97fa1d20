"""What each reader has been sent."""

import json
from dataclasses import asdict
from uuid import NAMESPACE_OID, UUID, uuid5

from foreread.digest.digest import Digest
from foreread.store.database import Database
from foreread.store.libraries import current_ids

KEPT = 30


def past(database: Database, reader: int) -> list[Digest]:
    """Newest first."""
    rows = database.execute("SELECT content FROM digests WHERE reader = ? ORDER BY key DESC", reader)
    return [Digest.from_json(json.loads(content)) for (content,) in rows]


def newest_paper(database: Database, reader: int) -> int:
    """The key of the newest paper that the reader's last digest chose from."""
    return int(database.value("SELECT max(newest_paper) FROM digests WHERE reader = ?", reader) or 0)


def old_news(database: Database, reader: int) -> list[str]:
    """The ids of the papers that were here for the last digest, or were ever sent."""
    here = database.execute("SELECT id FROM papers WHERE key <= ?", newest_paper(database, reader))
    sent = database.execute("SELECT id FROM sent_papers WHERE reader = ?", reader)
    return [paper_id for (paper_id,) in here] + current_ids(database, (paper_id for (paper_id,) in sent))


def mark_sent(database: Database, reader: int, digest: Digest, newest: int) -> None:
    with database.transaction():
        sql = "INSERT INTO digests (reader, newest_paper, content) VALUES (?, ?, ?)"
        database.execute(sql, reader, newest, json.dumps(asdict(digest)))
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
