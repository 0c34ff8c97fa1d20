import codecs
import csv
import json
import re

import numpy as np
import pytest
from click.testing import CliRunner

from foreread import Entry, Paper, Workspace
from foreread.cli import main
from foreread.demo import sample_papers
from foreread.recommend import METHODS, Scorer

QUESTIONS = [["profile"], ["community"], ["forecast"], *(["recommend", "--method", name] for name in METHODS)]


def in_folder(folder, *arguments):
    return CliRunner().invoke(main, ["--workspace", str(folder), *arguments], catch_exceptions=False)


def test_json_has_the_fields_that_scripts_rely_on(run_json):
    (profile,), (community,) = run_json("profile"), run_json("community")
    (forecast,), (listed,) = run_json("forecast", "--top", 3), run_json("recommend", "--top", 4)
    assert profile["reader"] == "me" and min(profile["tree"].values()) > 0
    assert len(community["neighbours"]) == 21 and len(community["core"]) == 9
    assert set(community["core"]) < {neighbour["reader"] for neighbour in community["neighbours"]}
    assert len(forecast["concepts"]) == 3 and len(listed["papers"]) == 4
    assert all(
        it["id"] and it["label"] and 0 < it["probability"] < 1 and it["reasons"]
        for it in forecast["concepts"]
    )
    assert all(it["id"] and it["title"] and it["score"] > 0 and it["reasons"] for it in listed["papers"])


def test_all_answers_for_every_reader_as_they_would_be_answered_alone(run, run_json, workspace):
    run(
        "dismiss",
        run_json("recommend", "--reader", "simulated-007")[0]["papers"][0]["id"],
        "--reader",
        "simulated-007",
    )
    lines = {line["reader"]: line for line in run_json("recommend", "--all")}
    assert list(lines) == [reader.name for reader in workspace.readers()]
    for reader in ("simulated-007", "simulated-008"):
        (alone,) = run_json("recommend", "--reader", reader)
        assert [it["id"] for it in alone["papers"]] == [it["id"] for it in lines[reader]["papers"]]


def test_the_terminal_shows_a_tree_reasons_and_the_status(run):
    assert re.search(r"└── Recommender systems|├── Recommender systems", run("profile").stdout)
    assert "core readers" in run("recommend", "--method", "cct").stdout
    assert re.search(r"Readers +150", run("status").stdout)


def test_a_list_exports_as_a_library_file(run, run_json):
    titles = [paper["title"] for paper in run_json("recommend")[0]["papers"]]
    assert [item["title"] for item in json.loads(run("recommend", "--format", "csl").stdout)] == titles


@pytest.mark.parametrize("question", QUESTIONS, ids=" ".join)
@pytest.mark.parametrize("titles", [[], ["Zzyzx"], ["Fuzzing compilers", "Qwrt [red]\x1b[2J"]], ids=len)
def test_an_empty_or_tiny_workspace_gets_a_sensible_answer(tmp_path, question, titles):
    if titles:
        Workspace(tmp_path).add([Entry(Paper(title)) for title in titles], source="file")
    result = in_folder(tmp_path, *question)
    assert result.exit_code == 0 and "me" in result.stdout and "\x1b" not in result.stdout
    assert json.loads(in_folder(tmp_path, *question, "--json").stdout)["reader"] == "me"


def test_a_lone_reader_gets_a_forecast_and_a_list_that_say_they_use_default_weights(tmp_path, shelves):
    workspace = Workspace(tmp_path / "lone")
    workspace.add(map(Entry, shelves["fuzzing"][:5]), source="file")
    assert workspace.forecast().concepts and "foreread start" in workspace.recommend().notes[0]
    assert "weak guesses" in workspace.forecast().notes[-1]
    workspace.add(
        [Entry(paper) for shelf in sample_papers().values() for paper in shelf],
        source="feed",
        candidates=True,
    )
    listed, forecast = workspace.recommend(), workspace.forecast()
    assert listed.papers[0].id.startswith("fuzzing") and "default weights" in listed.notes[0]
    assert {concept.probability for concept in forecast.concepts} == {
        None
    } and "default weights" in forecast.notes[0]
    assert "weak guesses" not in forecast.notes[-1]


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["profile", "--reader", "nobody"], 1, "no reader 'nobody'"),
        (["recommend", "--method", "best"], 2, "choose from foreread"),
        (["recommend", "--explore", "2"], 2, "from 0 to 1"),
        (["recommend", "--explore", "nan"], 2, "from 0 to 1"),
        (["forecast", "--top", "0"], 2, "at least 1"),
        (["evaluate", "--cutoff", "1990"], 1, "No reader has 5 reads"),
        (["evaluate", "--protocol", "paper", "--cutoff", "2020"], 2, "no cut-off"),
    ],
)
def test_a_mistake_gets_one_clear_line(run, arguments, status, words):
    (line,) = run(*arguments, status=status).stderr.splitlines()
    assert words in line


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("alpha = 2", "from 0 to 1"),
        ("h = 2.5", "whole number"),
        ("h = 3", "k (9)"),
        ("alfa = 0", "alpha"),
        ("h =", "line 1"),
    ],
)
def test_a_bad_setting_names_the_file_and_the_cure(run, workspace, text, words):
    workspace.settings_file.write_text(text + "\n")
    (line,) = run("profile", status=2).stderr.splitlines()
    assert words in line and "foreread.toml" in line


def test_settings_as_powershell_saves_them_are_refused_with_the_cure(run, workspace):
    workspace.settings_file.write_text("top = 3", encoding="utf-16")
    assert "save it as UTF-8" in run("profile", status=2).stderr


def test_settings_change_trees_communities_and_lists(run_json, workspace):
    tree = run_json("profile")[0]["tree"]
    workspace.settings_file.write_text("alpha = 0\nh = 4\nk = 2\ntop = 3\n")
    (community,), (listed,) = run_json("community"), run_json("recommend", "--method", "neighbours")
    assert set(run_json("profile")[0]["tree"]) < set(tree)
    assert (len(community["neighbours"]), len(community["core"]), len(listed["papers"])) == (4, 2, 3)
    assert "of your 4 closest" in listed["papers"][0]["reasons"][0]


def test_the_papers_protocol_gives_intervals_a_report_and_exports(run_json, tmp_path):
    report, folder = tmp_path / "report.html", tmp_path / "export"
    lines = {
        it["method"]: it
        for it in run_json("evaluate", "--protocol", "paper", "--report", report, "--export", folder)
    }
    assert list(lines) == ["cct", "neighbours", "ubcf", "dntc"]
    figure, gap = lines["ubcf"]["ndcg"], lines["ubcf"]["differences"]["ndcg"]
    assert figure["low"] < figure["mean"] < figure["high"]
    assert gap["mean"] == pytest.approx(figure["mean"] - lines["cct"]["ndcg"]["mean"])
    page = report.read_text(encoding="utf-8")
    assert page.count("data:image/svg+xml") == 4 and "http" not in re.sub(r'"data:[^"]+"', "", page)
    with (
        (folder / "readers.csv").open(encoding="utf-8-sig") as readers,
        (folder / "splits.csv").open(encoding="utf-8-sig") as splits,
    ):
        scores = [float(row["ndcg"]) for row in csv.DictReader(readers) if row["method"] == "ubcf"]
        scored = {row["user"] for row in csv.DictReader(splits) if row["part"] == "future"}
    assert np.mean(scores) == pytest.approx(figure["mean"]) and len(scored) == lines["ubcf"]["readers"]


def test_an_evaluations_sheets_are_as_safe_to_open_as_a_librarys(workspace, tmp_path):
    workspace.evaluate("paper", methods={"=1+1;=é": "dntc"}).export(tmp_path / "export")
    assert {file.read_bytes()[:3] for file in (tmp_path / "export").iterdir()} == {codecs.BOM_UTF8}
    first = (tmp_path / "export" / "lists.csv").read_text(encoding="utf-8-sig").splitlines()[1]
    assert first.startswith(""""'=1+1;=é",""")


def test_a_backtest_also_judges_forecasts(run, run_json):
    lines = {line["method"]: line for line in run_json("evaluate", "--cutoff", "2024", "--horizon", 12)}
    assert lines["foreread"]["forecast_precision"]["mean"] > lines["popular"]["forecast_precision"]["mean"]
    assert lines["foreread"]["calibration_error"] and not lines["cct"]["calibration_error"]
    assert "Paired differences from cct" in run("evaluate").stdout


def test_tune_runs_the_papers_three_sweeps(run_json):
    lines = run_json("tune")
    (default,) = (line for line in lines if line["settings"] == {"h": 21, "k": 9})
    assert len(lines) == 21 + 16 * 8 + 21
    assert default["future_map"] == pytest.approx(
        run_json("evaluate", "--protocol", "paper")[0]["future_map"]
    )


def test_a_researcher_can_evaluate_a_method_of_their_own(workspace):
    class Newest(Scorer):
        def scores(self, readers):
            return np.tile(self.corpus.catalogue.published, (len(readers), 1))

    own, published = workspace.evaluate("paper", methods={"newest": Newest, "cct": "cct"}).results
    assert (own.method, own.versus) == ("newest", "cct") and own.ndcg.mean < published.ndcg.mean


def test_the_demo_has_500_papers_says_that_it_is_simulated_and_leaves_the_workspace_alone(tmp_path):
    result = in_folder(tmp_path / "own", "demo")
    assert len({paper.title for shelf in sample_papers().values() for paper in shelf}) >= 500
    assert "simulated" in result.stderr and not (tmp_path / "own").exists()
    assert all(
        heading in result.stdout for heading in ("Concept tree", "Community", "Next topics", "Papers for")
    )
