"""Full-text search, with an FTS5 index for each library that is searched.

The indexes are in the cache, so that no import pays for them and no reader's words are in another's.
"""

import hashlib
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import product
from pathlib import Path

from foreread.folding import fold
from foreread.progress import track
from foreread.records import Entry
from foreread.store import holdings
from foreread.store.database import Database
from foreread.store.rows import METADATA, to_json

_FOLDER = "search"
_LAYOUT = 2  # raise it when `_text` or `_tokens` changes
_TABLES = """
    CREATE TABLE IF NOT EXISTS versions (paper INTEGER PRIMARY KEY, version BLOB);
    CREATE VIRTUAL TABLE IF NOT EXISTS texts USING fts5 (text, tokenize = ascii, columnsize = 0)"""
# All that a paper's text is made from. A private reader's (?2) is merged anew from the records that they see.
_INGREDIENTS = f"""
    SELECT key, CAST(printf('%s|%s|%s|%s|%s|%s', id, digest, year, doi, arxiv, (
        SELECT group_concat(tags || collections || iif(?2, printf('{"%s|" * 12}', key, role, {METADATA}), ''))
        FROM records WHERE paper = papers.key AND (+reader = ?1 OR ?2 AND (public OR reader IS NULL))
    )) AS BLOB)
    FROM papers WHERE key IN (SELECT paper FROM posts WHERE reader = ?1)"""
_PAPERS_AT_ONCE = 500
_QUICKER_THAN_A_FILE = 40  # papers

_TERM = re.compile(r'"([^"]*)"|(\S+)')
_STRAIGHT_QUOTES = str.maketrans("“”„", '"""')  # a phone's keyboard curls them
_MOST_TERMS = 50
_MOST_CLOSED_GAPS = 3
_TOKEN = re.compile(r"[a-z0-9\x80-\U0010ffff]+")  # as FTS5's ascii tokenizer has it
_ENDINGS = {re.compile(r"\+\+(?<=[^\W_]\+\+)"): " ⧺ ", re.compile(r"#(?<=[^\W_]#)"): " ♯ "}  # C++ and C#
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]")
_END_OF_SPACED_SCRIPTS = "\u0590"  # Latin, Greek, Cyrillic and Armenian


def matching(database: Database, reader: int, query: str, cache: Path) -> set[int]:
    """The reader's papers with a word that starts with each word of the query, and each "quoted phrase"."""
    query = query.translate(_STRAIGHT_QUOTES)
    phrases = [_TOKEN.findall(_tokens(quoted or bare)) for quoted, bare in _TERM.findall(query)[:_MOST_TERMS]]
    expression = " AND ".join(f"({' OR '.join(_spellings(phrase))})" for phrase in phrases if phrase)
    if not expression:
        return set()
    salt, private = database.execute("SELECT salt, NOT shared FROM readers WHERE key = ?", reader).fetchone()
    path = cache / _FOLDER / f"{_LAYOUT}-{salt}.sqlite"
    versions = {
        key: hashlib.sha256(ingredients).digest()
        for key, ingredients in database.execute(_INGREDIENTS, reader, private)
    }

    def search(index_file: Path | str) -> set[int]:
        with closing(sqlite3.connect(index_file, timeout=60)) as index, index:
            index.executescript(_TABLES)
            index.execute("BEGIN IMMEDIATE")
            _catch_up(index, versions, database, reader)
            return {key for (key,) in index.execute("SELECT rowid FROM texts(?)", [expression])}

    if len(versions) <= _QUICKER_THAN_A_FILE and not path.exists():
        return search(":memory:")
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        return search(path)
    except (sqlite3.DatabaseError, OSError):  # a damaged index or a full disk costs time, never a result
        with suppress(OSError):
            path.unlink()
        return search(":memory:")


@contextmanager
def discarding_indexes(database: Database, cache: Path) -> Iterator[None]:
    """Of the libraries that change meanwhile. An index keeps the words even of rows that it has deleted."""
    before = database.value("SELECT revision FROM revisions WHERE name = 'reads'")
    yield
    if salts := {path: path.stem.partition("-")[2] for path in (cache / _FOLDER).glob("*.sqlite")}:
        sql = "SELECT salt FROM readers WHERE revision <= ? AND salt IN (SELECT value FROM json_each(?))"
        unchanged = {salt for (salt,) in database.execute(sql, before, to_json(salts.values()))}
        for path, salt in salts.items():
            if salt not in unchanged:
                with suppress(OSError):  # Windows refuses while a search has it open
                    path.unlink()


def _catch_up(index: sqlite3.Connection, versions: dict[int, bytes], database: Database, reader: int) -> None:
    indexed = dict(index.execute("SELECT paper, version FROM versions"))
    if indexed == versions:
        return
    outdated = [(key,) for key, version in indexed.items() if versions.get(key) != version]
    index.executemany("DELETE FROM versions WHERE paper = ?", outdated)
    index.executemany("DELETE FROM texts WHERE rowid = ?", outdated)
    new = [key for key, version in versions.items() if indexed.get(key) != version]
    for start in track(range(0, len(new), _PAPERS_AT_ONCE), "Indexing the library"):
        keys = new[start : start + _PAPERS_AT_ONCE]
        texts = map(_text, holdings.entries(database, reader, keys))
        index.executemany("INSERT INTO texts (rowid, text) VALUES (?, ?)", zip(keys, texts, strict=True))
        index.executemany("INSERT INTO versions VALUES (?, ?)", ((key, versions[key]) for key in keys))


def _text(entry: Entry) -> str:
    paper = entry.paper
    labels = paper.id, paper.doi, paper.arxiv, paper.year, paper.venue, *entry.tags, *entry.collections
    return _tokens(" ".join(map(str, filter(None, (paper.title, *paper.authors, *labels, paper.abstract)))))


def _tokens(text: str) -> str:
    """Folded, with only ASCII between the tokens. In scripts such as Chinese, each character is one."""
    text = fold(text)
    if not text.isascii():
        text = _BEYOND_ASCII.sub(_spaced, text)
    for ending, symbol in _ENDINGS.items():
        text = ending.sub(symbol, text)
    return text


def _spaced(match: re.Match[str]) -> str:
    character = match[0]
    if not character.isalnum():
        return " "
    return character if character < _END_OF_SPACED_SCRIPTS else f" {character} "


def _spellings(phrase: list[str]) -> Iterator[str]:
    """With and without its gaps, so that pre-training also finds pretraining."""
    gaps = min(len(phrase) - 1, _MOST_CLOSED_GAPS)
    for chosen in product((" ", ""), repeat=gaps):
        start = "".join(word + gap for word, gap in zip(phrase, chosen, strict=False))
        yield f'"{start}{" ".join(phrase[gaps:])}" *'
