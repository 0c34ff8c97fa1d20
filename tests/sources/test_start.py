import json

import pytest

from foreread import formats, locks
from foreread.cli import sources as commands
from foreread.errors import ForereadError, NotFoundError
from foreread.sources import categories
from tests.sources.helpers import titles
from tests.stand_ins import Answer
from tests.stand_ins.field import fill


@pytest.fixture
def library_file(arxiv, openalex, tmp_path):
    path = tmp_path / "library.bib"
    path.write_text(formats.write_library(fill(arxiv, openalex), "bibtex"), encoding="utf-8")
    return path


def test_a_library_file_and_one_step_give_a_list_and_a_forecast(run, run_json, library_file, arxiv, openalex):
    run("import", library_file)
    assert run_json("recommend")[0]["papers"] == []
    (plan,) = run_json("start", "--dry-run")
    assert (plan["categories"][0], plan["budget"]) == ("cs.HC", 30)
    assert arxiv.requests == openalex.requests == []
    said = run("start").output
    assert said.index("$0.0030") < said.index("added")
    listed = [paper["title"] for paper in run_json("recommend", "--top", 100)[0]["papers"]]
    assert "Rethinking graph visualization" in listed
    assert not any("malware" in title for title in listed)
    assert run_json("forecast")[0]["concepts"]
    assert run_json("community")[0]["neighbours"]


def test_an_import_names_the_step_and_sends_nothing(run, library_file, arxiv, openalex):
    result = run("import", library_file, "--reader", "alice", "--json")
    assert "start --reader alice" in result.stderr
    assert json.loads(result.stdout)["added"] == 12
    assert arxiv.requests == openalex.requests == []


@pytest.mark.parametrize("agreed", [True, False])
def test_an_import_at_a_terminal_offers_the_step(run, workspace, library_file, monkeypatch, agreed):
    monkeypatch.setattr(commands, "_at_a_terminal", lambda: True)
    monkeypatch.setattr("click.confirm", lambda *_, **__: agreed)
    assert "DOIs" in run("import", library_file).stderr
    assert workspace.nothing_to_recommend() != agreed


def test_boosts_or_named_concepts_suggest_categories_without_a_read(workspace, library_file):
    assert workspace.plan_start().steps == []
    with pytest.raises(ForereadError, match="boost a concept"):
        workspace.start()
    plan = workspace.plan_start(concepts=["10002951.10003317"])
    assert (plan.categories, plan.budget) == (["cs.IR"], 0)
    workspace.steer("boost", "10002978")
    workspace.start()
    assert "Rethinking phishing" in titles(workspace)


def test_the_tables_name_real_categories_and_concepts(workspace):
    tables = categories._tables()
    assert all(categories.category_named(name) == name for name in (*tables["ccs"], *tables["keywords"]))
    steps = {step for ccs in workspace.taxonomy.ccs for step in (ccs or "").split(".")}
    assert {str(concept) for ids in tables["ccs"].values() for concept in ids} <= steps


def test_another_taxonomy_suggests_by_keywords(workspace, shared_data):
    workspace.use_taxonomy(shared_data / "taxonomies" / "uat.rdf")
    assert workspace.suggest_categories(concepts=["Exoplanets"])[0] == "astro-ph.EP"


def test_a_private_library_picks_nothing_that_others_would_see(workspace, library_file, arxiv, openalex):
    workspace.import_(library_file, reader="alice", private=True)
    with pytest.raises(ForereadError, match=r"--category cs\.HC"):
        workspace.start("alice")
    assert (workspace.sources(), workspace.export()) == ([], "")
    (report,) = workspace.start("alice", categories=["cs.HC"])
    assert (report.added, openalex.requests) == (5, [])
    assert workspace.sources("bob") == []
    assert all("alice" not in one.source for one in workspace.imports())
    with pytest.raises(NotFoundError):
        workspace.remove_source(report.id, reader="bob")


def test_one_source_failing_costs_no_other(run, run_json, workspace, library_file, arxiv, zotero):
    zotero.put("A", "From Zotero")
    run("source", "add", "arxiv", "cs.HC", "cs.CR")
    run("source", "add", "zotero", "users/1")
    arxiv.faults = [Answer(503)] * 6
    result = run("update", "--json", status=1)
    assert [json.loads(line)["added"] for line in result.stdout.splitlines()] == [0, 5, 1]
    assert "arxiv cs.HC: arXiv failed" in result.stderr
    assert "FAILING" in run("source", "list").stdout
    run("update")
    first, *_ = run_json("source", "list")
    assert first["last_success"] > first["last_error_at"]
    assert "503" in first["last_error"]


def test_even_a_bug_in_one_source_costs_no_other(workspace, library_file, monkeypatch):
    monkeypatch.setattr("foreread.sources.zotero.sync_library", lambda _: 1 / 0)
    workspace.add_source("zotero", "users/1")
    workspace.add_source("arxiv", "cs.HC")
    failed, fine = workspace.update()
    assert ("ZeroDivisionError" in failed.error, fine.added, workspace.stale) == (True, 5, False)


def test_two_updates_never_run_at_once(workspace, arxiv, monkeypatch):
    monkeypatch.setattr(locks, "PATIENCE_SECONDS", 0)
    workspace.add_source("arxiv", "cs.HC")
    with (
        locks.one_at_a_time(workspace.folder, "update"),
        pytest.raises(ForereadError, match="Another update"),
    ):
        workspace.update()
    assert arxiv.requests == []


def test_sources_are_added_whole_listed_and_removed(run, run_json):
    assert "did you mean" in run("source", "add", "arxiv", "cs.IR", "cs.HCI", status=2).stderr
    assert run_json("source", "list") == []
    assert "at most 40 list calls" in run("source", "add", "openalex", "--budget", 40).stdout.lower()
    run("source", "add", "openalex")
    (private,) = run_json("source", "add", "openalex", "--reader", "alice", "--private")
    assert private["target"] == "abstracts"
    run("source", "remove", private["id"])
    run("source", "remove", private["id"], status=1)
    assert [(one["target"], one["options"]["budget"]) for one in run_json("source", "list")] == [
        ("community", 40)
    ]


@pytest.mark.parametrize(
    "command", ["source add zotero users/1", "source add openalex", "import-ids 10.5555/hc.1"]
)
def test_private_is_refused_for_a_reader_who_is_shared(run, workspace, library_file, command):
    workspace.add_reader("me")
    assert "would not be private" in run(*command.split(), "--private", status=1).stderr
    assert (workspace.sources(), workspace.library()) == ([], [])


def test_status_shows_a_sources_last_success_and_error(run, run_json, workspace, zotero):
    workspace.add_source("zotero", "users/1")
    workspace.update()
    zotero.key = "wanted"
    workspace.update()
    (source,) = run_json("status")[0]["sources"]
    assert source["last_success"] < source["last_error_at"]
    assert "FAILING" in run("status").stdout
