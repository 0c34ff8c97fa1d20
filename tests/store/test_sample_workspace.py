"""This release opens the sample workspace of every release, with all that it holds."""

import shutil
from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest

from foreread import Paper, Workspace
from foreread.errors import NotFoundError
from foreread.store import sources
from scripts import sample_workspace

RELEASED = sorted((Path(__file__).parent / "released").glob("*/"))


@pytest.fixture(scope="module")
def newest(tmp_path_factory):
    sample_workspace.make(folder := tmp_path_factory.mktemp("sample"))
    return folder


def test_the_sample_uses_every_table(newest):
    database = Workspace(newest).database
    tables = [name for (name,) in database.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")]
    assert [table for table in tables if not database.value(f"SELECT count(*) FROM {table}")] == []
    database.close()


@pytest.mark.parametrize(
    "released", [None, *RELEASED], ids=lambda folder: folder.name if folder else "newest"
)
def test_the_sample_opens_whole(newest, released, tmp_path):
    workspace = Workspace(shutil.copytree(released or newest, tmp_path / "copy"))
    assert workspace.settings.top == 7
    assert workspace.classifier_name == "tfidf"
    assert workspace.classify([Paper("Finches")])[0].concepts[0].label == "Birds"

    assert {reader.name: reader.shared for reader in workspace.readers()} == {"alice": True, "bob": False}
    (read,) = workspace.library("alice", collection="Thesis", tag="ice")
    assert (replace(read.paper, id=None, url=None), read.added) == (sample_workspace.MOONS, date(2021, 3, 4))
    (secret,) = workspace.library("bob", query="unpublished")
    with pytest.raises(NotFoundError):
        workspace.papers([secret.paper.id], reader="alice")
    assert {"alice.bib", "bob.ris", "proceedings.bib"} <= {one.source for one in workspace.imports()}

    (source,) = workspace.sources("alice")
    assert (source.target, source.options.budget, bool(source.last_success)) == ("community", 12, True)
    assert sources.state_of(workspace.database, source.id) == {"asked": ["W1"]}
    assert sources.citing_works(workspace.database, source.id)["W2"].cited == ["W1"]

    assert [steer.action for steer in workspace.steering("alice")] == ["mute", "save"]
    assert [paper.id for paper in workspace.recommend("alice").papers] == ["moons"]
    assert [paper.id for paper in workspace.past_digests("alice")[0].papers] == ["moons"]
    assert not workspace.digest("alice").papers

    assert workspace.password_matches("alice", sample_workspace.PASSWORD)
    assert [token.label for token in workspace.tokens("alice")] == ["a feed reader"]
