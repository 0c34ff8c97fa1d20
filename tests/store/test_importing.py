import json
from datetime import date

import pytest

from foreread import Workspace
from foreread.errors import InvalidValueError, NotFoundError
from foreread.records import Skipped
from tests.libraries import TITLE, entry, everything, paper, papers, reads, revisions

OTHER = "Soil erosion in river deltas"


def test_every_entry_is_accounted_for(workspace):
    items = [entry(), entry(), Skipped("line 9", "broken"), entry(" "), entry(OTHER, reader="a\0b")]
    report = workspace.add(items, source="file")
    assert (report.entries, report.added, report.merged, report.undated) == (5, 1, 1, 2)
    assert [skip.reason[:8] for skip in report.skipped] == ["broken", "no title", "A reader"]


def test_repeating_an_import_under_any_name_changes_nothing(workspace):
    workspace.add([entry(), entry(OTHER)], source="first.bib")
    before = everything(workspace)
    report = workspace.add([entry(), entry(OTHER)], source="copy.bib")
    assert (report.id, report.added, report.merged) == (None, 0, 2)
    assert everything(workspace) == before


def test_a_newer_export_posts_nothing_twice_and_stands_without_the_older(workspace):
    older = workspace.add([entry(added="2020-01-01", abstract="Only here.")], source="older.bib")
    workspace.add([entry(added="2021-01-01"), entry(OTHER)], source="newer.bib")
    assert {added for *_, added in reads(workspace)} == {"2020-01-01", None}
    assert len(reads(workspace)) == 2
    workspace.undo_import(older.id)
    assert {added for *_, added in reads(workspace)} == {"2021-01-01", None}
    assert [one.abstract for one in papers(workspace)] == ["", ""]


def test_undoing_the_only_import_leaves_nothing(workspace):
    report = workspace.add([entry()], source="file", reader="typo")
    workspace.undo_import(report.id)
    assert papers(workspace) == workspace.readers() == workspace.imports() == []
    with pytest.raises(NotFoundError, match="no import 1"):
        workspace.undo_import(report.id)


def test_revisions_move_only_for_what_changed(workspace):
    workspace.add([entry()], source="file", reader="alice")
    first = revisions(workspace)
    workspace.add([entry()], source="file", reader="bob")
    second = revisions(workspace)
    assert (second["papers"], second["reader alice"]) == (first["papers"], first["reader alice"])
    assert second["reader bob"] == second["reads"] > first["reads"]
    workspace.add([entry(abstract="New.")], source="service", candidates=True)
    assert revisions(workspace) == second | {"papers": second["papers"] + 1}


def test_a_keyed_entry_replaces_its_earlier_self_and_keeps_the_papers_id(workspace):
    workspace.add([entry("Untitled scan", key="K"), entry(OTHER, key="L")], source="sync")
    before, ids = everything(workspace), [one.paper.id for one in workspace.library()]
    assert workspace.add([entry(OTHER, key="L")], source="sync").id is None
    assert everything(workspace) == before
    workspace.add([entry(key="K", tags=["new"])], source="sync")
    assert [(one.paper.id, one.paper.title) for one in workspace.library()] == [
        (ids[0], TITLE),
        (ids[1], OTHER),
    ]
    workspace.add([entry("Untitled scan", key="K")], source="sync")
    assert (workspace.library()[0].paper.title, workspace.tags()) == ("Untitled scan", {})


def test_undoing_a_sync_keeps_the_entries_that_it_only_corrected(workspace):
    first = workspace.add([entry("Untitled scan", key="K")], source="sync")
    second = workspace.add([entry(key="K"), entry(OTHER, key="L")], source="sync")
    workspace.undo_import(second.id)
    assert [one.title for one in papers(workspace)] == [TITLE]
    assert workspace.add([entry(key="K", tags=["new"])], source="sync").id is None
    assert ([one.id for one in workspace.imports()], workspace.tags()) == ([first.id], {"new": 1})


def test_withdrawal_takes_only_that_sources_entries(workspace):
    workspace.add([entry(key="K", abstract="From the sync."), entry(OTHER, key="L")], source="sync")
    workspace.add([entry(key="K")], source="other", reader="bob")
    assert workspace.withdraw("sync", ["K", "unknown"]) == 1
    assert (workspace.entry_keys("sync"), workspace.entry_keys("other")) == ({"L"}, {"K"})
    workspace.withdraw_source("sync")
    assert [(one.title, one.abstract) for one in papers(workspace)] == [(TITLE, "")]
    assert [one.source for one in workspace.imports()] == ["other"]


def test_a_saved_paper_outlives_its_source_until_the_save_is_undone(workspace):
    workspace.add([entry(abstract="Text.")], source="service", candidates=True)
    (candidate,) = papers(workspace)
    saved = workspace.hold(
        candidate.id, reader="me", added=date(2024, 1, 2), source="save", collection="Saved"
    )
    workspace.withdraw_source("service")
    assert [(one.paper, one.added) for one in workspace.library(collection="saved")] == [
        (candidate, date(2024, 1, 2))
    ]
    workspace.undo_import(saved)
    assert papers(workspace) == []


def test_filling_in_adds_metadata_and_nothing_else(workspace):
    report = workspace.add([entry()], source="file", private=True)
    (held,), before = papers(workspace), reads(workspace)
    fuller = {held.id: paper(abstract="Found.", doi="10.1000/a"), "gone": paper()}
    workspace.fill_in(fuller, source="service")
    assert [(one.id, one.abstract) for one in papers(workspace, "NOT public")] == [(held.id, "Found.")]
    assert reads(workspace) == before
    filled = everything(workspace)
    workspace.fill_in(fuller, source="service")
    assert everything(workspace) == filled
    workspace.undo_import(report.id)
    assert papers(workspace) == workspace.imports() == []


def test_a_removed_paper_stays_with_others_and_returns_with_its_file(workspace):
    for reader in ("me", "bob"):
        workspace.add([entry(), entry(OTHER)], source="file", reader=reader)
    first = workspace.library()[0].paper.id
    workspace.remove(first)
    assert [reader.papers for reader in workspace.readers()] == [1, 2]
    with pytest.raises(NotFoundError, match="holds no paper"):
        workspace.remove(first)
    workspace.add([entry(), entry(OTHER)], source="file")
    assert [reader.papers for reader in workspace.readers()] == [2, 2]


def test_a_failed_import_inside_a_transaction_leaves_none_of_itself(workspace):
    def failing():
        yield entry()
        raise ConnectionError

    with workspace.database.transaction():
        workspace.add([entry(OTHER)], source="first")
        with pytest.raises(ConnectionError):
            workspace.add(failing(), source="second")
    assert [one.title for one in papers(workspace)] == [OTHER]


def test_an_export_imports_as_the_same_library(workspace, tmp_path):
    entries = [
        entry(added="2020-02-03", tags=["t"], collections=["c"]),
        entry(OTHER),
        entry("Third", year=None),
    ]
    workspace.add(entries, source="file")
    file = tmp_path / "papers.jsonl"
    file.write_text(workspace.export("me"), encoding="utf-8")
    other = Workspace(tmp_path / "other")
    other.import_(file)
    assert other.library() == workspace.library()
    assert workspace.import_(file).added == 0
    assert len(reads(workspace)) == 3


def test_candidates_keep_their_ids_and_have_no_reader(workspace, tmp_path):
    workspace.add([entry()], source="file")
    file = tmp_path / "papers.jsonl"
    lines = [json.dumps({"id": id_, "title": TITLE, "year": 2020}) for id_ in ("c1", "c2")]
    file.write_text("\n".join(lines), encoding="utf-8")
    workspace.import_(file, candidates=True)
    assert [one.id for one in papers(workspace)] == ["c1", "c2"]
    assert reads(workspace) == [("me", "c1", None)]
    with pytest.raises(InvalidValueError, match="cannot be private"):
        workspace.import_(file, candidates=True, private=True)


@pytest.mark.parametrize(
    "name", ["zotero_personal_deepfake.csv", "bibdesk_personal_db.bib", "endnote_thesis.xml"]
)
def test_a_real_library_less_one_entry_merges_whole_into_itself(workspace, shared_data, name):
    from foreread.formats import read_library

    workspace.import_(shared_data / "libraries" / name)
    before = papers(workspace), reads(workspace)
    report = workspace.add(read_library(shared_data / "libraries" / name)[1:], source="newer")
    assert report.id and report.added == 0
    workspace.undo_import(report.id)
    assert (papers(workspace), reads(workspace)) == before
