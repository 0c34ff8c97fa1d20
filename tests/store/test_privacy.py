import os
import tempfile
from contextlib import closing
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreread import ForereadError, Workspace
from foreread.errors import NotFoundError
from tests.libraries import TITLE, entry, paper, papers, reads, write_data_set

ENTRIES = st.lists(
    st.builds(
        entry,
        st.sampled_from([TITLE, f"{TITLE}: a study", "Soil erosion in river deltas"]),
        author=st.sampled_from(["Author, A.", None]),
        year=st.sampled_from([2019, 2020]),
        doi=st.sampled_from([None, "10.1000/a", "10.1000/b"]),
        arxiv=st.sampled_from([None, "1901.00001"]),
        abstract=st.sampled_from(["", "Short.", "A longer one."]),
        added=st.sampled_from([None, "2020-01-01", "2021-01-01"]),
    ),
    min_size=1,
    max_size=4,
)
IMPORTS = st.lists(st.tuples(st.sampled_from(["alice", "bob", "private", "hidden"]), ENTRIES), max_size=5)


def after(imports, look):
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(folder)
        with closing(workspace.database):
            workspace.database.execute("PRAGMA synchronous = OFF")
            reports = [
                (reader, workspace.add(entries, source="f", reader=reader, private=len(reader) > 5))
                for reader, entries in imports
            ]
            return look(workspace, [(reader, report.added, report.merged) for reader, report in reports])


@given(IMPORTS)
def test_a_private_library_shapes_nothing_that_anyone_else_sees(imports):
    def seen_by_others(workspace, reports):
        shared = {one.id for one in papers(workspace, "public")}
        libraries = {
            reader.name: [
                one if one.paper.id in shared else replace(one, paper=replace(one.paper, id=None))
                for one in workspace.library(reader.name)
            ]
            for reader in workspace.readers()
            if reader.name != "private"
        }
        return workspace.export(), libraries, [report for report in reports if report[0] != "private"]

    without = [one for one in imports if one[0] != "private"]
    assert after(imports, seen_by_others) == after(without, seen_by_others)


@given(IMPORTS, st.data())
def test_any_change_leaves_papers_reads_and_sharing_consistent(imports, data):
    def check(workspace, _):
        value = workspace.database.value
        for _ in range(3 if workspace.readers() else 0):
            if not workspace.imports():
                break
            one = data.draw(st.sampled_from(workspace.imports()))
            held = workspace.library(one.reader)[0].paper.id
            match data.draw(st.sampled_from(["undo", "share", "unshare", "remove", "delete", "hold"])):
                case "undo":
                    workspace.undo_import(one.id)
                case "remove":
                    workspace.remove(held, reader=one.reader)
                case "delete":
                    workspace.delete_reader(one.reader)
                case "hold":
                    workspace.hold(held, reader=one.reader, added=None, source="save")
                case sharing:
                    workspace.share(one.reader, sharing == "share")
            assert len(reads(workspace)) == sum(reader.papers for reader in workspace.readers())
            assert {paper_id for _, paper_id, _ in reads(workspace)} == {one.id for one in papers(workspace)}
            assert not value(
                """SELECT 1 FROM reads JOIN readers ON readers.key = reader JOIN papers ON papers.key = paper
                GROUP BY paper HAVING public != max(shared) OR (NOT public AND count(*) > 1)"""
            )

    after(imports, check)


def test_a_private_reader_keeps_their_own_additions_to_a_public_paper(workspace):
    workspace.add([entry(abstract="My notes.", tags=["mine"])], source="file", reader="alice", private=True)
    (private,) = papers(workspace)
    workspace.add([entry(venue="Journal")], source="file", reader="bob")
    (public,) = papers(workspace)
    assert (public.abstract, workspace.tags("bob"), workspace.library("bob", query="notes")) == ("", {}, [])
    assert workspace.papers([private.id], reader="alice") == [replace(public, abstract="My notes.")]
    assert private.id != public.id


def test_a_private_paper_does_not_exist_for_others(workspace):
    report = workspace.add([entry()], source="file", reader="alice", private=True)
    workspace.add_reader("bob")
    (private,) = papers(workspace)
    for attempt in (
        lambda: workspace.papers([private.id], reader="bob"),
        lambda: workspace.hold(private.id, reader="bob", added=None, source="save"),
        lambda: workspace.undo_import(report.id, reader="bob"),
    ):
        with pytest.raises(NotFoundError):
            attempt()
    assert (workspace.export(), workspace.imports("bob")) == ("", [])


def test_sharing_and_unsharing_move_a_readers_text_in_and_out_of_public_papers(workspace):
    workspace.add([entry(abstract="Alice's.")], source="file", reader="alice", private=True)
    workspace.add([entry()], source="file", reader="bob", private=True)
    before = papers(workspace)
    workspace.share("alice", True)
    assert [one.paper.abstract for one in workspace.library("bob")] == ["Alice's."]
    workspace.share("alice", False)
    assert papers(workspace, "NOT public") == before


def test_a_private_import_refuses_a_shared_reader(workspace, tmp_path):
    workspace.add_reader("me")
    (tmp_path / "one.csv").write_text("title,year\nA secret,2020\n", encoding="utf-8")
    for path in (tmp_path / "one.csv", write_data_set(tmp_path / "set", {"1": TITLE}, ["me,1,"])):
        with pytest.raises(ForereadError, match="'me' is shared"):
            workspace.import_(path, private=True)
    assert papers(workspace) == []


def test_a_private_readers_file_stays_private_whomever_it_names(workspace, tmp_path):
    workspace.add_reader("alice", private=True)
    (tmp_path / "one.csv").write_text("Title,Added by\nA secret,a.author\n", encoding="utf-8")
    workspace.import_(tmp_path / "one.csv", reader="alice")
    assert workspace.is_shared("a.author") is False and workspace.export() == ""


def test_a_private_data_set_turns_public_only_where_a_reader_shares(workspace, tmp_path):
    folder = write_data_set(tmp_path / "set", {"1": TITLE, "2": "Other"}, ["alice,1,", "bob,1,", "bob,2,"])
    workspace.import_(folder, private=True)
    assert papers(workspace, "public") == []
    workspace.share("alice", True)
    assert [one.id for one in papers(workspace, "public")] == ["1"]
    workspace.delete_reader("bob")
    assert [one.id for one in papers(workspace)] == ["1"]


@pytest.mark.parametrize("private", [True, False])
def test_deleting_a_reader_leaves_none_of_their_text_on_disk(workspace, private):
    workspace.database.execute("PRAGMA secure_delete = OFF")  # as most builds of SQLite have it
    theirs = [entry(f"Quokka {n}", abstract="quokka " * 900, id=f"quokka{n}") for n in range(50)]
    theirs.append(entry(abstract="Quokka notes.", tags=["quokka"], collections=["quokka"], id="quokka"))
    workspace.add(theirs, source="quokka.bib", reader="quokka", private=private)
    workspace.fill_in({"quokka1": paper("Quokka 1", venue="Quokka letters")}, source="service")
    workspace.add([entry()], source="file", reader="bob")
    workspace.cache_folder.mkdir(exist_ok=True)
    (workspace.cache_folder / "derived").write_bytes(b"quokka")
    workspace.delete_reader("quokka")
    files = [file for file in workspace.folder.rglob("*") if file.is_file()]
    assert [file.name for file in files if b"quokka" in file.read_bytes().lower()] == []
    assert [one.paper.title for one in workspace.library("bob")] == [TITLE]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_a_workspace_in_an_open_folder_is_closed_to_the_computers_other_users(tmp_path):
    tmp_path.chmod(0o755)
    workspace = Workspace(tmp_path)
    workspace.add([entry()], source="file", private=True)
    workspace.library(query="sparse")
    workspace.corpus()
    files = [file for file in tmp_path.rglob("*") if file.is_file() and file.stat().st_size]
    assert len(files) > 3
    assert [file.name for file in files if file.stat().st_mode & file.parent.stat().st_mode & 0o004] == []


def test_a_server_stops_at_once_for_a_reader_whose_reads_all_came_from_a_data_set(workspace, tmp_path):
    workspace.add_reader("alice")
    workspace.import_(write_data_set(tmp_path / "set", {"1": TITLE}, ["alice,1,"]))
    workspace.refresh()
    assert workspace.ready
    workspace.share("alice", False)
    assert not workspace.ready
