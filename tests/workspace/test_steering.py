from dataclasses import replace
from datetime import date

import pytest

from foreread import Entry, Paper, Workspace
from foreread.errors import NotFoundError


def ids(listed):
    return [paper.id for paper in listed.papers]


def concepts(listed):
    return {concept.id for paper in listed.papers for concept in paper.concepts}


@pytest.mark.parametrize("action", ["save", "read", "dismiss"])
def test_feedback_takes_a_paper_off_the_list_until_it_is_undone(workspace, action):
    before, tree = workspace.recommend(), workspace.profile().tree
    steer = workspace.steer(action, ids(before)[0])
    assert workspace.steer(action, ids(before)[0]) == steer and workspace.steering() == [steer]
    assert ids(before)[0] not in ids(workspace.recommend())
    assert (workspace.profile().tree == tree) == (action == "dismiss")
    assert ("Saved" in workspace.collections()) == (action == "save")
    assert workspace.undo() == steer
    assert (workspace.recommend(), workspace.profile().tree, workspace.steering()) == (before, tree, [])


def test_a_muted_concept_leaves_lists_and_forecasts(workspace):
    listed, expected = workspace.recommend().papers[0].concepts[0], workspace.forecast().concepts[0]
    workspace.steer_all("mute", [listed.label.upper(), expected.id])
    assert listed.id not in concepts(workspace.recommend(top=50))
    assert expected.id not in [concept.id for concept in workspace.forecast().concepts]


def test_a_boosted_area_leads_the_list_even_for_a_reader_without_reads(workspace):
    workspace.add_reader("newcomer", private=True)
    for reader in ("me", "newcomer"):
        workspace.steer("boost", "Cryptography", reader=reader)
        first = workspace.recommend(reader).papers[0]
        assert first.id in ids(workspace.recommend(concepts=["cryptography"], top=100))
        assert "asked for" in first.reasons[0]


def test_feedback_outlives_a_change_of_taxonomy(workspace, tmp_path):
    dismissed = ids(workspace.recommend())[0]
    steers = [workspace.steer("boost", "Cryptography"), workspace.steer("dismiss", dismissed)]
    (tmp_path / "one.ttl").write_text(
        '@prefix s: <http://www.w3.org/2004/02/skos/core#> . <urn:x> a s:Concept; s:prefLabel "Search" .'
    )
    workspace.use_taxonomy(tmp_path / "one.ttl")
    listed = ids(workspace.recommend(top=200))
    assert listed and dismissed not in listed and workspace.steering() == steers[::-1]


def test_a_list_can_start_from_a_paper_a_collection_or_a_tag(workspace, shelves):
    workspace.add(
        [Entry(paper, collections=("Side",), tags=("bft",)) for paper in shelves["consensus"][:6]], source="x"
    )
    held = {entry.paper.id for entry in workspace.library()}
    for start in ({"collection": "side"}, {"tag": "bft"}, {"like": ["consensus-8"]}):
        listed = ids(workspace.recommend(**start))
        assert sum(paper.startswith("consensus") for paper in listed[:5]) >= 3 and not held & set(listed)
    with pytest.raises(NotFoundError, match="no papers there"):
        workspace.recommend(tag="missing")


def test_dates_filter_by_publication_with_both_ends_included(workspace):
    listed = workspace.recommend(since=date(2019, 1, 1), until=date(2020, 1, 1), top=40)
    assert {paper.year for paper in listed.papers} == {2019, 2020}


def test_one_unknown_target_leaves_the_others_undone(run, workspace):
    assert "no paper 'missing'" in run("save", "fuzzing-1", "missing", status=1).stderr
    assert workspace.steering() == []


def test_nobody_can_undo_anothers_feedback(workspace):
    steer = workspace.steer("dismiss", "fuzzing-1")
    with pytest.raises(NotFoundError):
        workspace.undo(steer.id, reader="simulated-001")


def test_the_commands_steer_list_and_undo(run, run_json):
    (saved,) = run_json("save", "fuzzing-1")
    assert "Muted: Cryptography" in run("mute", "cryptography").stdout
    assert [line["action"] for line in run_json("steering")] == ["mute", "save"]
    run("undo", saved["id"])
    assert [line["action"] for line in run_json("steering")] == ["mute"]
    assert "did you mean" in run("boost", "criptography", status=1).stderr


@pytest.fixture
def unread(tmp_path):
    """A workspace with one candidate and no reader."""
    workspace = Workspace(tmp_path / "unread")
    workspace.add(
        [Entry(Paper("Drawing large graphs", doi="10.5555/a", id="a"))], source="f", candidates=True
    )
    return workspace


def test_a_paper_stays_dismissed_or_excluded_when_its_id_changes(workspace):
    dismissed, excluded = workspace.papers(ids(workspace.recommend())[:2])
    workspace.steer("dismiss", dismissed.id)
    renamed = [Entry(replace(paper, id=f"new-{paper.id}")) for paper in (dismissed, excluded)]
    workspace.add(renamed, source="a catalogue", candidates=True)
    assert workspace.papers([dismissed.id])[0].id == f"new-{dismissed.id}"
    titles = {paper.title for paper in workspace.recommend(top=50, exclude=[excluded.id]).papers}
    assert titles.isdisjoint([dismissed.title, excluded.title])


@pytest.mark.parametrize("action", ["save", "read", "dismiss"])
def test_feedback_on_a_paper_can_be_the_default_readers_first_step(unread, action):
    assert [unread.steer(action, "a")] == unread.steering()


def test_a_name_is_found_however_its_accents_and_spaces_are_typed(unread):
    typed = "zoe\N{COMBINING DIAERESIS} "
    unread.add_reader(typed)
    assert [unread.steer("save", "a", reader=typed)] == unread.steering(typed)
    assert unread.profile(typed).papers == 1
