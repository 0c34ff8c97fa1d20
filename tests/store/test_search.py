"""The index finds what reading every text would find, whatever has happened since the last search."""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreread import Workspace
from foreread.store import search
from tests.libraries import TITLE, entry

pytestmark = pytest.mark.usefixtures("index_in_a_file")


@pytest.fixture(scope="module")
def index_in_a_file():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "_QUICKER_THAN_A_FILE", 0)
        yield


WORDS = ["otter", "ottoman", "lynx"]
ENTRIES = st.builds(
    entry,
    st.sampled_from([TITLE, "Soil erosion in river deltas"]),
    abstract=st.sampled_from(["", *WORDS]),
    venue=st.sampled_from(["", *WORDS]),
    tags=st.lists(st.sampled_from(WORDS), max_size=1),
    key=st.sampled_from([None, "one"]),
)
CHANGES = st.tuples(
    st.sampled_from(["add", "add", "add", "undo", "share", "remove", "fill"]),
    st.sampled_from(["alice", "bob"]),
    ENTRIES,
)


def titles(workspace, query, reader="me"):
    return [one.paper.title for one in workspace.library(reader, query=query)]


def change(workspace, action, reader, new):
    held = [one.paper.id for one in workspace.library(reader)]
    if action == "add":
        workspace.add([new], source="file", reader=reader)
    elif action == "share":
        workspace.share(reader, not workspace.is_shared(reader))
    elif action == "undo" and held:
        workspace.undo_import(workspace.imports(reader)[0].id)
    elif action == "remove" and held:
        workspace.remove(held[0], reader=reader)
    elif held:
        workspace.fill_in({held[0]: new.paper}, source="service")


@given(st.lists(CHANGES, min_size=4, max_size=10))
def test_every_change_shows_in_the_next_search(changes):
    with tempfile.TemporaryDirectory() as folder, closing((workspace := Workspace(folder)).database):
        workspace.database.execute("PRAGMA synchronous = OFF")
        workspace.add_reader("alice", private=True)
        workspace.add_reader("bob")
        for one in changes:
            change(workspace, *one)
            library = workspace.library("alice")
            for word in WORDS:
                expected = [it for it in library if word in (it.paper.abstract, it.paper.venue, *it.tags)]
                assert workspace.library("alice", query=word) == expected


@pytest.mark.parametrize("private", [False, True])
@pytest.mark.parametrize("correction", [{"tags": ["otter"]}, {"abstract": "otter"}, {"doi": "10.1000/otter"}])
def test_a_corrected_entry_is_found_by_its_new_words(workspace, private, correction):
    workspace.add([entry()], source="list", candidates=True)
    workspace.add([entry(key="one")], source="service", private=private)
    assert titles(workspace, "otter") == []
    workspace.add([entry(key="one", **correction)], source="service")
    assert titles(workspace, "otter") == [TITLE]


@pytest.mark.parametrize(
    ("title", "finds", "misses"),
    [
        ("Pretraining at scale", ["pre-training", '"pre-training at sca"'], ["training", '"scale at"']),
        ("Pre‐training — a “survey”", ["pre-training", "training", '"a survey"'], ["raining"]),
        ("Templates in C++", ["c++", "c"], ["c#"]),
        ("Issue #3 in C#", ['"issue 3"', "C#"], ["c++"]),
        ("Глубокое обучение", ["ОБУЧ"], ["учение"]),
        ("BERTを用いた文書分類", ["文書", "bert", "分類"], ["類分"]),
        ("Straße_und Œuvre", ["strasse", "und", "oeuv"], ["NOT", "strasse NEAR", "text:und", "\udcff\0"]),
    ],
)
def test_words_are_told_apart_in_any_script(workspace, title, finds, misses):
    workspace.add([entry(title, id="1")], source="file")
    assert [query for query in finds + misses if titles(workspace, query)] == finds


def test_a_search_reads_only_the_papers_that_changed(workspace, monkeypatch):
    workspace.add([entry("Otters"), entry("Lynxes")], source="file")
    assert titles(workspace, "otter") == ["Otters"]
    workspace.add([entry("Otters at sea")], source="file")
    indexed, text = [], search._text
    monkeypatch.setattr(search, "_text", lambda one: indexed.append(one.paper) or text(one))
    assert titles(workspace, "otter") == ["Otters", "Otters at sea"]
    assert [one.title for one in indexed] == ["Otters at sea"]


def test_a_damaged_index_is_made_again(workspace):
    workspace.add([entry("Otters")], source="file")
    titles(workspace, "otter")
    (index,) = (workspace.cache_folder / "search").iterdir()
    index.write_bytes(b"rubbish" * 999)
    assert titles(workspace, "otter") == titles(workspace, "otter") == ["Otters"]
    assert b"otters" in index.read_bytes()


def test_a_search_needs_no_cache_that_it_can_write(workspace):
    workspace.add([entry("Otters")], source="file")
    workspace.cache_folder.touch()
    assert titles(workspace, "otter") == ["Otters"]


def test_first_searches_may_come_together(workspace):
    workspace.add([entry(f"Otter {number}") for number in range(50)], source="file")
    with ThreadPoolExecutor(6) as pool:
        assert {len(found) for found in pool.map(titles, [workspace] * 6, ["otter"] * 6)} == {50}


def test_an_erased_readers_words_leave_every_index(workspace):
    workspace.add([entry(abstract="Quokka notes.")], source="file", reader="alice")
    workspace.add([entry()], source="file", reader="bob")
    assert titles(workspace, "quokka", "alice") == titles(workspace, "quokka", "bob") == [TITLE]
    workspace.delete_reader("alice")
    assert titles(workspace, "quokka", "bob") == []
    assert not any(b"quokka" in file.read_bytes() for file in workspace.cache_folder.rglob("*.sqlite"))


@pytest.mark.parametrize(
    "take_back",
    [
        lambda workspace: workspace.remove("secret", reader="alice"),
        lambda workspace: workspace.undo_import(workspace.imports()[0].id),
        lambda workspace: workspace.withdraw("service", ["one"]),
        lambda workspace: workspace.withdraw_source("service"),
    ],
)
def test_a_paper_that_leaves_a_library_leaves_its_index_at_once(workspace, take_back):
    workspace.add([entry()], source="file", reader="bob")
    workspace.add([entry("Quokka notes", id="secret", key="one")], source="service", reader="alice")
    assert titles(workspace, "quokka", "alice") == ["Quokka notes"]
    assert titles(workspace, "sparse", "bob") == [TITLE]
    take_back(workspace)
    (colleagues,) = (workspace.cache_folder / "search").iterdir()
    assert b"quokka" not in colleagues.read_bytes()
