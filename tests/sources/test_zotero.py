import json
import logging
import random
from datetime import date

import pytest

from foreread.errors import InvalidValueError
from foreread.records import Entry, Paper
from tests.sources.helpers import sync, titles
from tests.stand_ins import CUT, Answer

FIVE = [f"Paper {letter}" for letter in "ABCDE"]


@pytest.fixture
def following(workspace, zotero):
    """Five papers on three pages."""
    zotero.page_size = 2
    for title in FIVE:
        zotero.put(title[-1], title)
    workspace.add_source("zotero", "users/1", key_variable="FOREREAD_ZOTERO_KEY")
    return workspace


def recorded(shared_data, name):
    return json.loads((shared_data / name).read_text(encoding="utf-8"))


def test_items_arrive_with_dates_tags_and_collections_but_no_clutter(following, zotero):
    zotero.put_collection("T", "Thesis")
    zotero.put_collection("R", "Related work", parent="T")
    zotero.put("A", tags=[{"tag": "to read"}], collections=["R"])
    zotero.put("NOTE", itemType="note", note="Mine")
    zotero.put("PDF", "Full text", itemType="attachment", parentItem="A")
    zotero.put("BLANK")
    report = sync(following)
    assert (report.added, [skip.reason for skip in report.skipped]) == (5, ["no title"])
    (entry,) = following.library(tag="to read")
    assert (entry.added, entry.collections) == (date(2024, 5, 6), ("Thesis/Related work",))
    zotero.put_collection("T", "Book")
    sync(following)
    assert following.collections() == {"Book/Related work": 1}


def test_an_unchanged_library_costs_one_request(following, zotero):
    sync(following)
    zotero.requests = []
    assert (sync(following).added, len(zotero.requests)) == (0, 1)


def test_edits_trash_restoring_and_deletions_are_followed(following, zotero):
    sync(following)
    zotero.put("A", "Paper A, corrected")
    zotero.put("B", deleted=1)
    zotero.delete("C")
    assert sync(following).removed == 2
    assert titles(following, "me") == ["Paper A, corrected", "Paper D", "Paper E"]
    zotero.put("B", deleted=0)
    assert sync(following).added == 1


def test_a_deletion_leaves_the_same_paper_from_a_file(following, zotero):
    zotero.put("A", DOI="10.5555/a")
    following.add([Entry(Paper("Paper A", doi="10.5555/a"))], source="a file")
    sync(following)
    zotero.delete("A")
    sync(following)
    assert titles(following, "me") == FIVE


def test_deletions_older_than_the_log_are_found_by_comparing(following, zotero):
    sync(following)
    zotero.delete("A")
    zotero.log_begins = zotero.version
    assert (sync(following).error, titles(following, "me")) == (None, FIVE[1:])


def test_any_run_of_edits_ends_in_the_same_library(following, zotero):
    rng = random.Random(0)
    for step in range(60):
        key = rng.choice("ABCDEFGH")
        if key in zotero.items and rng.random() < 0.3:
            zotero.delete(key)
        else:
            zotero.put(key, f"Paper {key} at step {step}", deleted=rng.random() < 0.3)
        if step % 6 == 5:
            zotero.log_begins = rng.choice([0, zotero.version])
            sync(following)
            kept = [item["data"] for item in zotero.items.values() if not item["data"].get("deleted")]
            assert titles(following, "me") == sorted(data["title"] for data in kept)


def test_an_edit_during_the_sync_restarts_it(following, zotero):
    zotero.faults = [None, lambda _: zotero.delete("E")]
    assert (sync(following).error, titles(following, "me")) == (None, FIVE[:4])


@pytest.mark.parametrize(
    "faults",
    [
        [Answer(200, [], {"Total-Results": 5})],
        [Answer(200, [], {"Total-Results": 0})],
        [
            Answer(429, headers={"Retry-After": 9}),
            Answer(503, headers={"Backoff": 30}),
            Answer(429),
            Answer(503),
        ],
        [CUT],
        [Answer(200, {"not": "a list"})],
    ],
    ids=["empty", "empty without a total", "busy", "cut", "wrong JSON"],
)
def test_a_fault_in_the_middle_costs_no_paper(following, zotero, faults):
    zotero.faults = [None, *faults]
    assert (sync(following).error, titles(following, "me")) == (None, FIVE)


@pytest.mark.parametrize("fault", [Answer(503), Answer(200, [], {"Total-Results": 5})])
def test_a_lasting_fault_keeps_what_came_and_withdraws_nothing(following, zotero, fault):
    zotero.faults = [None, *[fault] * 9]
    assert sync(following).error
    assert len(titles(following, "me")) == 2
    zotero.faults = []
    sync(following)
    zotero.delete("A")
    zotero.log_begins, zotero.faults = zotero.version, [None, None, None, *[fault] * 9]
    assert sync(following).error
    assert titles(following, "me") == FIVE


def test_every_page_is_read(following, zotero, shared_data):
    zotero.faults = [Answer(**page) for page in recorded(shared_data, "faults/first_page_only.json")]
    assert (sync(following).error, titles(following, "me")) == (None, ["One", "Three", "Two"])


def test_theses_and_items_without_abstracts_count(following, zotero, shared_data):
    zotero.faults = [Answer(body=recorded(shared_data, "faults/no_usable_items.json"))]
    assert sync(following).added == 2


def test_recorded_replies_are_read(following, zotero, shared_data):
    items = recorded(shared_data, "responses/zotero_items.json")
    zotero.faults = [
        Answer(body=items),
        Answer(body=recorded(shared_data, "responses/zotero_collections.json")),
    ]
    report = sync(following)
    papers = [item for item in items if item["data"]["itemType"] not in ("note", "attachment")]
    assert report.added + report.merged == len(papers)
    assert following.library(query="Babylon")[0].paper.doi == "10.2307/2321200"
    assert following.collections()


def test_a_wrong_key_is_named_but_never_shown_or_stored(following, zotero, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    zotero.key = "right-s3cret"
    assert "put a key in FOREREAD_ZOTERO_KEY" in sync(following).error
    monkeypatch.setenv("FOREREAD_ZOTERO_KEY", "wrong-s3cret")
    assert "refused the key in FOREREAD_ZOTERO_KEY" in sync(following).error
    monkeypatch.setenv("FOREREAD_ZOTERO_KEY", zotero.key)
    assert sync(following).added == 5
    assert "s3cret" not in caplog.text + "".join(following.database.connection.iterdump())


def test_a_key_is_sent_only_where_its_variable_was_named(workspace, zotero, monkeypatch):
    monkeypatch.setenv("FOREREAD_ZOTERO_KEY", "the operator's")
    workspace.add_source("zotero", "users/1", reader="mallory")
    sync(workspace)
    assert "Zotero-API-Key" not in zotero.requests[0].headers
    for name in ("FOREREAD_SMTP_PASSWORD", "P9NiFoyLeZu2bZNvvuQPDWsd"):
        with pytest.raises(InvalidValueError):
            workspace.add_source("zotero", "users/1", key_variable=name)


@pytest.fixture
def group(zotero):
    zotero.library = "groups/7"
    zotero.put("A", "Paper A", by=(1, "alice"))
    zotero.put("B", "Paper B", by=(2, "bob"))
    zotero.put("C", "Paper C")
    return "https://www.zotero.org/groups/7/the_lab/library"


def test_each_member_of_a_group_is_a_reader_but_none_who_was_here(workspace, zotero, group):
    workspace.add_reader("bob", private=True)
    source = workspace.add_source("zotero", group)
    sync(workspace)
    held = {reader.name: titles(workspace, reader.name) for reader in workspace.readers()}
    assert held == {"me": ["Paper C"], "alice": ["Paper A"], "bob (groups/7)": ["Paper B"], "bob": []}
    zotero.put("C", by=(1, "alice renamed"))
    sync(workspace)
    assert (titles(workspace, "alice"), titles(workspace, "me")) == (["Paper A", "Paper C"], [])
    workspace.remove_source(source.id, withdraw=True)
    assert ({reader.name for reader in workspace.readers()}, titles(workspace)) == ({"me", "bob"}, [])


def test_a_private_readers_group_is_private_and_goes_with_them(workspace, group):
    workspace.add_source("zotero", group, reader="carol", private=True)
    sync(workspace)
    assert [reader.shared for reader in workspace.readers()] == [False] * 3
    assert workspace.export() == ""
    workspace.delete_reader("carol")
    assert (workspace.readers(), titles(workspace)) == ([], [])


def test_a_removed_source_leaves_its_papers_and_can_catch_up(following, zotero):
    sync(following)
    following.remove_source(following.sources()[0].id)
    assert titles(following, "me") == FIVE
    zotero.delete("A")
    following.add_source("zotero", "users/1")
    sync(following)
    assert titles(following, "me") == FIVE[1:]
