"""Zotero's own database, read from a copy so that Zotero may stay open and nothing is ever written to it."""

import json
import logging
import re
import shutil
import sqlite3
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing, suppress
from operator import length_hint
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from foreread.errors import ForereadError, NotFoundError
from foreread.formats.drafts import Draft
from foreread.formats.limits import MAX_DATABASE_BYTES, MAX_DATABASE_SECONDS, MAX_EXPANSION
from foreread.formats.zotero_items import NOT_PUBLICATIONS, collection_paths, draft_from_zotero

log = logging.getLogger(__name__)

_HOMES = ("", "snap/zotero-snap/common", ".var/app/org.zotero.Zotero", ".var/app/org.zotero.Zotero/data")
_PROFILES = (
    ".zotero/zotero",
    "Library/Application Support/Zotero/Profiles",
    "AppData/Roaming/Zotero/Zotero/Profiles",
)
_DATA_FOLDER = re.compile(r'user_pref\("extensions\.zotero\.dataDir", ("(?:[^"\\]|\\.)*")\)')
_COPY_ATTEMPTS = 5
_STEPS_BETWEEN_CHECKS = 1000
_TABLES = (
    "items itemTypes itemData itemDataValues fields itemCreators creators creatorTypes itemTags tags "
    "collections collectionItems deletedItems feedItems groups groupItems settings"
)


def find_database() -> Path:
    """The database in the folder that Zotero's settings name, or else in its usual place."""
    homes = [Path.home() / home for home in _HOMES]
    settings = [path for home in homes for folder in _PROFILES for path in (home / folder).glob("*/prefs.js")]
    settings.sort(key=lambda path: path.stat().st_mtime, reverse=True)  # the profile last used comes first
    for folder in [*filter(None, map(_data_folder, settings)), *(home / "Zotero" for home in homes)]:
        if (path := folder / "zotero.sqlite").is_file():
            return path
    raise NotFoundError(
        f"There is no Zotero database in {homes[0] / 'Zotero'}; give the path of zotero.sqlite, "
        "which is in the data directory that Zotero shows under Settings, Advanced."
    )


def read(path: Path) -> list[Draft]:
    """The publications of the user's own library, and those that they added to a group."""
    if path.stat().st_size > MAX_DATABASE_BYTES:
        raise ForereadError(
            f"{path.name} is larger than the limit of {MAX_DATABASE_BYTES // 2**30} GB; "
            "export CSV from Zotero instead."
        )
    try:
        with TemporaryDirectory() as folder, closing(sqlite3.connect(_copy(path, Path(folder)))) as database:
            database.text_factory = lambda text: text.decode("utf-8", "replace")
            _limit_work(database, path.name)
            types = dict(database.execute("SELECT lower(name), type FROM sqlite_master"))
            if any(types.get(name) != "table" for name in _TABLES.lower().split()):
                raise ForereadError(
                    f"{path.name} is a database, but not that of Zotero 5 or later; import zotero.sqlite "
                    "or an exported file."
                )
            return list(_drafts(database, trash_has_collections=types.get("deletedcollections") == "table"))
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_INTERRUPT:
            raise _too_costly(path.name) from error
        raise ForereadError(f"{path.name} is damaged ({error}); check it in Zotero's settings.") from error
    except OSError as error:
        raise ForereadError(
            f"Cannot make a working copy of {path.name}: {error.strerror}; free some space, or close Zotero."
        ) from error


def _limit_work(database: sqlite3.Connection, name: str) -> None:
    """Without Zotero's unique keys, a small file's joins could fill the memory or never end."""
    (size,) = database.execute(
        "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    ).fetchone()
    room, deadline = MAX_EXPANSION * size, time.thread_time() + MAX_DATABASE_SECONDS + size / 2**20

    def counted(_: sqlite3.Cursor, row: tuple[object, ...]) -> tuple[object, ...]:
        nonlocal room
        room -= sum(map(length_hint, row)) + 8 * len(row)
        if room < 0:
            raise _too_costly(name)
        return row

    database.row_factory = counted
    database.set_progress_handler(lambda: time.thread_time() > deadline, _STEPS_BETWEEN_CHECKS)


def _too_costly(name: str) -> ForereadError:
    return ForereadError(
        f"Reading {name} passes the limit of time or memory for its size; export CSV from Zotero instead."
    )


def _data_folder(settings: Path) -> Path | None:
    with suppress(OSError, ValueError):
        if found := _DATA_FOLDER.search(settings.read_text(encoding="utf-8")):
            return Path(json.loads(found[1]))
    return None


def _copy(path: Path, folder: Path) -> Path:
    """Zotero locks its database against readers, and its latest changes are only in the log beside it."""
    path = path.resolve()
    files = [path.with_name(path.name + ending) for ending in ("", "-wal", "-journal")]

    def state() -> dict[Path, tuple[int, int]]:
        return {file: (file.stat().st_size, file.stat().st_mtime_ns) for file in files if file.exists()}

    for attempt in range(_COPY_ATTEMPTS):
        time.sleep(attempt / 5)
        (copies := folder / str(attempt)).mkdir()
        with suppress(FileNotFoundError):  # a journal comes and goes with each write
            before = state()
            for file in before:
                shutil.copyfile(file, copies / file.name)
            if state() == before:
                return copies / path.name
        shutil.rmtree(copies)
    raise ForereadError(f"Zotero keeps writing to {path.name}; try again when its sync has finished.")


def _drafts(database: sqlite3.Connection, trash_has_collections: bool) -> Iterator[Draft]:
    details = _details(database)
    collections = _collections(database, trash_has_collections)
    by_others = _added_by_others(database)
    left_out: Counter[str] = Counter()
    for item, library, key, type, added, group, trashed, from_feed in database.execute(
        """SELECT itemID, libraryID, key, typeName, dateAdded, groups.name,
                  itemID IN (SELECT itemID FROM deletedItems), itemID IN (SELECT itemID FROM feedItems)
           FROM items JOIN itemTypes USING (itemTypeID) LEFT JOIN groups USING (libraryID) ORDER BY itemID"""
    ):
        if trashed or from_feed or type in NOT_PUBLICATIONS:
            left_out["trash" if trashed else "feed items" if from_feed else f"{type}s"] += 1
            continue
        if item in by_others:
            left_out["what others added to your groups, which `foreread source add zotero` brings"] += 1
            continue
        data = details[item] | {"itemType": type, "dateAdded": added, "key": f"{library}/{key}"}
        draft = draft_from_zotero(data, f"item {key}")
        paths = collections[item]
        draft.collections = [f"{group}/{path}" for path in paths] or [str(group)] if group else paths
        yield draft
    if left_out:
        log.info(
            "Left out of Zotero's items: %s.", ", ".join(f"{what} ({n})" for what, n in left_out.items())
        )


def _added_by_others(database: sqlite3.Connection) -> set[int]:
    """An item that has not been synced yet has no adder, and is the user's."""
    rows = database.execute(
        """SELECT itemID FROM groupItems WHERE createdByUserID !=
           (SELECT CAST(value AS INTEGER) FROM settings WHERE setting = 'account' AND key = 'userID')"""
    )
    return {item for (item,) in rows}


def _details(database: sqlite3.Connection) -> dict[int, dict[str, Any]]:
    """Each item's fields, creators and tags, in the shape that the Web API gives them."""
    items: dict[int, dict[str, Any]] = defaultdict(lambda: {"creators": [], "tags": []})
    for item, name, value in database.execute(
        "SELECT itemID, fieldName, value FROM itemData JOIN fields USING (fieldID) "
        "JOIN itemDataValues USING (valueID)"
    ):
        items[item].setdefault(name, value)
    for item, role, first, last in database.execute(
        "SELECT itemID, creatorType, firstName, lastName FROM itemCreators JOIN creators USING (creatorID) "
        "JOIN creatorTypes USING (creatorTypeID) ORDER BY itemID, orderIndex"
    ):
        items[item]["creators"].append({"creatorType": role, "firstName": first, "lastName": last})
    for item, tag in database.execute(
        "SELECT itemID, name FROM itemTags JOIN tags USING (tagID) ORDER BY name"
    ):
        items[item]["tags"].append(tag)
    return items


def _collections(database: sqlite3.Connection, trash_has_collections: bool) -> dict[int, list[str]]:
    query = "SELECT collectionID, collectionName, parentCollectionID FROM collections"
    if trash_has_collections:
        query += " WHERE collectionID NOT IN (SELECT collectionID FROM deletedCollections)"
    paths = collection_paths({key: (str(name), parent) for key, name, parent in database.execute(query)})
    by_item = defaultdict(list)
    for item, key in database.execute(
        "SELECT itemID, collectionID FROM collectionItems ORDER BY collectionID"
    ):
        if key in paths:
            by_item[item].append(paths[key])
    return by_item
