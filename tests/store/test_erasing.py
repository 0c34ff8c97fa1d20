"""What is left of a reader after `delete_reader`."""

import pytest

from foreread.classify.vector_cache import VectorCache
from foreread.sources.updating import sync_all
from foreread.store import erasing
from tests.libraries import TITLE, entry, everything, paper
from tests.stand_ins.fixtures import arxiv, clock, openalex, services, zotero  # noqa: F401
from tests.taxonomy.samples import NATURE


def files_naming(word, folder):
    return [file.name for file in folder.rglob("*") if file.is_file() and word in file.read_bytes().lower()]


@pytest.fixture(autouse=True)
def _a_cache_of_its_own(monkeypatch, tmp_path):
    monkeypatch.setenv("FOREREAD_CACHE", str(tmp_path / "cache"))


@pytest.mark.parametrize("private", [True, False])
def test_no_vector_of_any_text_that_was_theirs_alone_is_left(workspace, model_folder, tmp_path, private):
    (tmp_path / "nature.ttl").write_text(NATURE, encoding="utf-8")
    workspace.use_taxonomy(tmp_path / "nature.ttl")
    workspace.use_classifier("semantic", model=model_folder)
    workspace.add([entry()], source="file", reader="bob")
    theirs = [entry(title) for title in ("Kept", "Removed", "Filled in")] + [entry(abstract="My notes.")]
    workspace.add(theirs, source="file", reader="alice", private=private)
    workspace.corpus()
    workspace.suggest_categories("alice")
    ids = {one.paper.title: one.paper.id for one in workspace.library("alice")}
    workspace.remove(ids["Removed"], reader="alice")
    workspace.fill_in({ids["Filled in"]: paper("Filled in", abstract="Later.")}, source="service")
    workspace.corpus()

    (file,) = (tmp_path / "cache" / "vectors").iterdir()
    cache = VectorCache(file.stem)
    vectors = cache.get([*(one.paper.text for one in theirs), "Filled in. Later."])
    assert len(vectors) >= 4
    cache.put({TITLE: b"bob's", "Another workspace's": b"theirs"})
    workspace.delete_reader("alice")
    assert [text for text, vector in vectors.items() if vector in file.read_bytes()] == []
    assert len(cache.get([TITLE, "Another workspace's"])) == 2


def test_a_file_that_also_brought_others_papers_no_longer_names_them(workspace):
    lab = [entry("Theirs"), entry("Bob's", reader="bob")]
    workspace.add(lab, source="/home/quokka/Quokka_lab.csv", reader="quokka")
    workspace.add([entry()], source="on quokkas.bib", reader="bob")
    workspace.delete_reader("quokka")
    assert [one.source for one in workspace.imports()] == ["on quokkas.bib", "/home/…/…_lab.csv"]


@pytest.mark.parametrize("stopped_earlier", [True, False])
def test_no_source_or_account_leaves_their_name(workspace, openalex, zotero, stopped_earlier):  # noqa: F811
    workspace.use_classifier("tfidf")
    workspace.join(workspace.add_member("quokka"), "a long password", shared=True)
    workspace.create_token("quokka", "feed", "Quokka's phone")
    openalex.publish("10.5555/a", TITLE, "2020-01-02", abstract="Found.")
    for reader in ("quokka", "bob"):
        workspace.add([entry(doi="10.5555/a")], source="file", reader=reader)
    zotero.library = "groups/7"
    zotero.put("B", "Added by a colleague", by=(2, "carol"))
    workspace.add_source("zotero", "groups/7", reader="quokka")
    workspace.add_source("openalex", "abstracts", reader="quokka")
    workspace.update()
    assert workspace.digest("quokka").papers
    for source in workspace.sources() if stopped_earlier else ():
        workspace.remove_source(source.id)

    workspace.delete_reader("quokka")
    assert files_naming(b"quokka", workspace.folder) == []
    assert [one.paper.abstract for one in workspace.library("bob")] == ["Found."]
    assert len(workspace.library("carol")) == 1


def test_a_colleagues_zotero_group_forgets_them_and_stays_in_step(workspace, zotero):  # noqa: F811
    zotero.library = "groups/7"
    zotero.put("A", "Theirs", by=(1, "quokka"))
    zotero.put("B", "Another's", by=(2, "groups"))
    zotero.put("C", "Nobody's")
    workspace.add_source("zotero", "groups/7")
    sync_all(workspace, workspace.sources())
    workspace.delete_reader("quokka")
    workspace.delete_reader("groups")
    assert files_naming(b"quokka", workspace.folder) == []
    zotero.delete("C")
    sync_all(workspace, workspace.sources())
    assert workspace.export() == ""


def test_an_interrupted_deletion_takes_nothing(workspace, monkeypatch):
    workspace.add([entry()], source="file")
    workspace.add_source("arxiv", "cs.HC")
    before = everything(workspace)
    monkeypatch.setattr(erasing, "forget_vectors", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        workspace.delete_reader("me")
    assert everything(workspace) == before
