"""Erasing a reader, with the traces that no foreign key leads to."""

import re

from foreread.classify.vector_cache import forget_vectors, text_digest
from foreread.records import Paper
from foreread.store import readers, sources
from foreread.store.change import changing
from foreread.store.database import Database


def erase(database: Database, name: str) -> None:
    name = readers.clean_name(name)
    with database.transaction():
        key, _ = readers.find(database, name)
        _blank_name_in_imports(database, key, name)
        sources.forget_group_member(database, name)
        with changing(database) as change:
            change.drop_posts(key)
            database.execute("DELETE FROM readers WHERE key = ?", key)
        _forget_former_texts(database)
        database.scrub_after_commit()


def _blank_name_in_imports(database: Database, key: int, name: str) -> None:
    """An import of theirs stays if it brought others' papers too. A source finds its own by their label."""
    followed = {source.label for source in sources.all_sources(database)}
    word = re.compile(rf"(?<![^\W_]){re.escape(name)}(?![^\W_])", re.IGNORECASE)
    for import_, label in database.execute(
        """SELECT key, source FROM imports WHERE substr(source, -length(?1)) = ?1
        OR key IN (SELECT import FROM posts JOIN records ON record = key WHERE posts.reader = ?2)""",
        *(f" for {name}", key),
    ).fetchall():
        if label not in followed:
            database.execute("UPDATE imports SET source = ? WHERE key = ?", word.sub("…", label), import_)


def _forget_former_texts(database: Database) -> None:
    """Anybody's, since nothing records who held a paper that has gone."""
    gone = {digest for (digest,) in database.execute("DELETE FROM former_texts RETURNING digest")}
    if gone:
        present = database.execute("SELECT title, abstract FROM papers")
        gone.difference_update(text_digest(Paper(*row).text) for row in present)
        forget_vectors(gone)
