import json
import shutil
import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest

from foreread.errors import ForereadError, NotFoundError
from foreread.formats import read_library, zotero_db
from foreread.formats.zotero_db import find_database


@pytest.fixture
def path(shared_data, tmp_path):
    return shutil.copyfile(shared_data / "libraries" / "zotero_papis.sqlite", tmp_path / "zotero.sqlite")


@pytest.fixture
def zotero(path):
    """A connection that holds the database as a running Zotero does."""
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.executescript("PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL;")
        yield database


def test_clutter_is_left_out_even_while_it_is_only_in_the_log(shared_data, path, zotero):
    zotero.executescript((shared_data / "faults" / "zotero_clutter.sql").read_text(encoding="utf-8"))
    before = {file: file.read_bytes() for file in path.parent.iterdir()}
    papers = [entry.paper for entry in read_library(path)]
    assert len(papers) == 4
    assert [paper.published for paper in papers if paper.year == 2013] == [None]
    assert {file: file.read_bytes() for file in path.parent.iterdir()} == before


def test_collections_tags_dates_and_feeds(path, zotero):
    zotero.executescript(
        """DELETE FROM collectionItems; DELETE FROM itemTags;
        INSERT INTO collections (collectionID, collectionName, parentCollectionID, libraryID, key)
        VALUES (91, 'Thesis', NULL, 1, 'A'), (92, 'Methods', 91, 1, 'B'), (93, 'Binned', NULL, 1, 'C');
        INSERT INTO deletedCollections (collectionID) VALUES (93);
        INSERT INTO collectionItems (collectionID, itemID) VALUES (92, 7), (93, 7);
        INSERT INTO tags VALUES (91, 'to read'); INSERT INTO itemTags VALUES (7, 91, 0);
        UPDATE items SET dateAdded = '2020-03-04 05:06:07' WHERE itemID = 7;
        INSERT INTO feedItems (itemID, guid) VALUES (9, 'feed');
        INSERT INTO groups VALUES (1, 2, 'Lab', '', 0); UPDATE items SET libraryID = 2 WHERE itemID = 14;"""
    )
    first, _, _, in_group = read_library(path)
    assert (first.collections, first.tags, first.added) == (
        ("Thesis/Methods",),
        ("to read",),
        date(2020, 3, 4),
    )
    assert in_group.collections == ("Lab",)


def test_what_a_colleague_added_to_a_group_is_not_the_users_read(path, zotero, caplog):
    caplog.set_level("INFO", "foreread")
    own, _, *rest = read_library(path)
    zotero.executescript(
        """INSERT INTO settings VALUES ('account', 'userID', 1);
        INSERT INTO groupItems (itemID, createdByUserID) VALUES (7, 1), (9, 2), (14, NULL);"""
    )
    assert read_library(path) == [own, *rest]
    assert "others added to your groups" in caplog.text


def test_a_damaged_database_is_named(path):
    path.write_bytes(path.read_bytes()[:50_000])
    with pytest.raises(ForereadError, match="damaged"):
        read_library(path)


def test_a_view_in_place_of_a_table_is_refused(path, zotero):
    zotero.executescript(
        """DROP TABLE feedItems; CREATE VIEW feedItems AS
        WITH RECURSIVE endless (itemID) AS (SELECT 1 UNION ALL SELECT 1 FROM endless) SELECT * FROM endless"""
    )
    with pytest.raises(ForereadError, match="not that of Zotero"):
        read_library(path)


@pytest.mark.parametrize("limit", ["time", "memory"])
def test_joins_that_multiply_are_stopped(path, zotero, monkeypatch, limit):
    zotero.executescript(
        """DROP TABLE tags; DROP TABLE itemTags; CREATE TABLE tags AS
        WITH RECURSIVE up (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up LIMIT 300)
        SELECT 1 AS tagID, hex(zeroblob(300)) AS name FROM up;
        CREATE TABLE itemTags AS SELECT tagID, 7 AS itemID FROM tags;"""
    )
    if limit == "time":
        monkeypatch.setattr(zotero_db, "MAX_DATABASE_SECONDS", -100)
        monkeypatch.setattr(zotero_db, "MAX_EXPANSION", 10**6)
    with pytest.raises(ForereadError, match="limit of time or memory"):
        read_library(path)


def test_another_programs_database_is_named(tmp_path):
    with closing(sqlite3.connect(tmp_path / "other")) as database:
        database.execute("CREATE TABLE items (x)")
    with pytest.raises(ForereadError, match="not that of Zotero"):
        read_library(tmp_path / "other")


def test_the_database_is_found_where_zoteros_settings_say(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    with pytest.raises(NotFoundError, match="give the path"):
        find_database()
    usual, moved, profile = tmp_path / "Zotero", tmp_path / "Données", tmp_path / ".zotero/zotero/x.default"
    for folder in (usual, moved, profile):
        folder.mkdir(parents=True)
        (folder / "zotero.sqlite").touch()
    assert find_database() == usual / "zotero.sqlite"
    setting = f'user_pref("extensions.zotero.dataDir", {json.dumps(str(moved))});'
    (profile / "prefs.js").write_text(setting, encoding="utf-8")
    assert find_database() == moved / "zotero.sqlite"
