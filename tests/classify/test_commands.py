import pytest

from tests.taxonomy.samples import iri

LIBRARY = "@article{a, title={Supernovae\x1b[2J}}\n@article{b, year=2020}\n@article{c, title={Tax law}}"


def test_classify_answers_in_order_reports_skips_and_stores_nothing(nature, run, run_json, tmp_path):
    (tmp_path / "library.bib").write_text(LIBRARY, encoding="utf-8")
    first, second = run_json("classify", tmp_path / "library.bib")
    assert first["concepts"] == [
        {"id": iri("stars"), "label": "Stars", "weight": pytest.approx(0.6, abs=0.2), "ccs": None}
    ]
    assert (second["title"], second["concepts"]) == ("Tax law", [])
    assert first["id"] != second["id"]
    shown = run("classify", tmp_path / "library.bib")
    assert "No concept is close enough" in shown.stdout
    assert "\x1b" not in shown.stdout
    assert "no title" in shown.stderr
    assert nature.database.value("SELECT count(*) FROM papers") == 0


def test_classify_keeps_the_ids_of_a_data_set(nature, run_json, tmp_path):
    (tmp_path / "papers.jsonl").write_text('{"id": 7, "title": "Moons"}', encoding="utf-8")
    assert [paper["id"] for paper in run_json("classify", tmp_path)] == ["7"]


def test_concepts_can_be_listed_by_words_in_their_path(nature, run_json):
    assert [line["path"] for line in run_json("taxonomy", "list", "planet", "ASTRO")] == [
        ["Astronomy", "Planets"],
        ["Astronomy", "Planets", "Moons"],
    ]


def test_train_and_test(nature, run, run_json, labelled):
    file = labelled({"Kestrels": [iri("birds")]})
    assert "Field precision   0.000" in run("classifier", "test", file).stdout
    assert run_json("classifier", "train", file) == [{"papers": 1}]
    assert run_json("classifier", "test", file)[0]["field_precision"] == 1


@pytest.mark.parametrize(
    ("arguments", "status", "cure"),
    [
        ("taxonomy use acm", 1, "give computing, acm-ccs or a SKOS file"),
        ("classifier use neural", 2, "choose semantic or tfidf"),
        ("classifier use tfidf --model big", 2, "has no model"),
        ("classifier use semantic", 1, "--model FOLDER"),
        ("classifier train missing.jsonl", 1, "check the path"),
        ("classify missing.bib", 1, "check the path"),
    ],
)
def test_a_mistake_gets_one_line_with_its_cure(run, arguments, status, cure):
    [line] = run(*arguments.split(), status=status).stderr.splitlines()
    assert cure in line
