import re
import shutil
from datetime import date

import pytest

from foreread import Entry, Paper, Workspace


def answers(workspace, reader="me"):
    return (
        workspace.profile(reader),
        workspace.community(reader),
        workspace.recommend(reader),
        workspace.forecast(reader),
    )


def assert_alike(results, expected):
    """Equal but for the last digits, which another number of rows in a matrix product can move."""
    found, wanted = (re.split(r"(\d\.\d{6,})", repr(each)) for each in (results, expected))
    assert found[::2] == wanted[::2]
    assert list(map(float, found[1::2])) == pytest.approx(list(map(float, wanted[1::2])), rel=1e-3)


def rebuilt(workspace):
    shutil.rmtree(workspace.cache_folder)
    return Workspace(workspace.folder)


def test_a_saved_paper_gives_the_tree_and_neighbours_of_a_full_rebuild(workspace):
    before = answers(workspace)
    workspace.steer("save", "fuzzing-1")
    after = answers(workspace)
    assert after[0] != before[0] and after[:2] == answers(rebuilt(workspace))[:2]


def test_other_readers_changes_reach_the_next_answer(workspace):
    closest = workspace.community().neighbours[0].reader
    workspace.add([Entry(entry.paper) for entry in workspace.library()], source="copy", reader="twin")
    assert workspace.community().neighbours[0].reader == "twin"
    workspace.share("twin", False)
    assert workspace.community().neighbours[0].reader == closest
    Workspace(workspace.folder).delete_reader(closest)
    assert workspace.community().neighbours[0].reader != closest


def test_new_papers_are_added_to_the_cache_as_a_rebuild_would_have_them(workspace):
    paper = Paper(
        "Matrix factorization for collaborative filtering from implicit feedback", year=2025, id="a-new"
    )
    workspace.add([Entry(paper)], source="feed", candidates=True)
    listed = workspace.recommend(method="dntc", top=700)
    assert "a-new" in [paper.id for paper in listed.papers]
    assert listed == rebuilt(workspace).recommend(method="dntc", top=700)


def test_a_private_library_changes_nobody_elses_answers(workspace, shelves):
    before = answers(workspace)
    papers = [*shelves["recommender-systems"], Paper("Secret notes on collaborative filtering", year=2026)]
    workspace.add(
        [Entry(paper, added=date(2026, 1, 1)) for paper in papers], source="x", reader="shy", private=True
    )
    assert_alike(answers(workspace), before)
    assert_alike(answers(rebuilt(workspace)), before)
    assert all(answers(workspace, "shy")[1].neighbours)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[:2000] + bytes(50) + data[2050:],
    ],
)
def test_a_damaged_cache_is_rebuilt(workspace, damage):
    before = answers(workspace)
    for path in workspace.cache_folder.glob("*.npz"):
        path.write_bytes(damage(path.read_bytes()))
    assert answers(Workspace(workspace.folder)) == before


def test_a_pinned_workspace_follows_its_reader_at_once_and_others_on_refresh(workspace):
    workspace.refresh()
    workspace.pinned = True
    papers = workspace.profile().papers
    workspace.steer("read", "fuzzing-1")
    workspace.add([Entry(entry.paper) for entry in workspace.library()], source="copy", reader="twin")
    assert workspace.stale and workspace.profile().papers == papers + 1
    assert workspace.community().neighbours[0].reader != "twin"
    workspace.refresh()
    assert not workspace.stale and workspace.community().neighbours[0].reader == "twin"


def test_as_of_uses_only_what_was_known_before(workspace):
    then = date(2023, 1, 1)
    assert workspace.profile(as_of=then).papers == sum(entry.added < then for entry in workspace.library())
    before = workspace.recommend(as_of=then, top=30)
    workspace.steer("dismiss", before.papers[0].id)
    workspace.steer("save", before.papers[1].id)
    assert workspace.recommend(as_of=then, top=30) == before
    assert max(paper.year for paper in before.papers) < 2023
