from datetime import date
from itertools import permutations

import pytest

from foreread import Entry, Workspace
from tests.libraries import TITLE, entry, paper, papers, reads

DOI = "10.1000/a"
PREPRINT = {"arxiv": "1901.00001", "year": 2019}

SAME = {
    "spelling": (paper("Pre-training naïve R&D models"), paper("PRETRAINING naive R and D models.")),
    "name order": (paper(author="van der Author, Ann"), paper(author="A. van der Author")),
    "initials last": (paper(author="Author AB"), paper(author="Ann Author 0001")),
    "family name first": (paper(author="Wang Wei"), paper(author="Wang, Wei")),
    "doi and subtitle": (paper("Tor", doi=DOI), paper("Tor: the second onion router", doi=DOI, year=2021)),
    "doi and misspelling": (paper("Modeling of trees", doi=DOI), paper("Modelling the trees", doi=DOI)),
    "doi on one side": (paper(doi=DOI), paper()),
    "renamed preprint": (paper(**PREPRINT), paper("Another name altogether", arxiv="1901.00001")),
    "arxiv doi": (paper("Old name", doi="10.48550/arxiv.1901.00001"), paper(**PREPRINT)),
    "published later": (paper(**PREPRINT, doi="10.48550/arxiv.1901.00001"), paper(doi=DOI, year=2021)),
    "published after biorxiv": (paper(doi="10.1101/2019.01.01.1", year=2019), paper(doi=DOI)),
    "no authors on one side": (paper(author=None), paper()),
    "no year on one side": (paper(year=None), paper()),
    "acm's two dois": (paper(doi="10.1145/111.999"), paper(doi="10.1145/222.999")),
    "bare title again": (paper("NumPy", None, None), paper("NumPy", None, None)),
    "no latin letters": (paper("深度学习综述", "王"), paper("深度学习综述。", "王")),
}
DIFFERENT = {
    "introductions": (paper("Introduction"), paper("Introduction", "Writer, B.")),
    "one author's introductions": (
        paper("Introduction", venue="Book A"),
        paper("Introduction", venue="Book B"),
    ),
    "unsigned editorials": (
        paper("Editorial", None, abstract="One."),
        paper("Editorial", None, abstract="Two."),
    ),
    "parts": (paper(f"{TITLE}, Part I"), paper(f"{TITLE}, Part II")),
    "parts with one doi": (paper(f"{TITLE}, Part I", doi=DOI), paper(f"{TITLE}, Part II", doi=DOI)),
    "sequel with one doi": (paper(doi=DOI), paper(f"{TITLE} II", doi=DOI)),
    "wrongly shared doi": (paper(doi=DOI), paper("Soil erosion in river deltas", doi=DOI)),
    "shared doi, one word apart": (paper(f"{TITLE} in law", doi=DOI), paper(f"{TITLE} in art", doi=DOI)),
    "shared doi, words within": (paper("Supervised trees", doi=DOI), paper("Semi-supervised trees", doi=DOI)),
    "a book's doi": (paper("Preface", doi=DOI), paper("Preface", "Writer, B.", doi=DOI)),
    "two dois": (paper(doi=DOI), paper(doi="10.1000/b")),
    "two authors": (paper(), paper(author="Writer, B.")),
    "two editions": (paper(), paper(year=2023)),
    "languages": (paper("Programming in C"), paper("Programming in C++")),
    "symbols only": (paper("???"), paper("!!!")),
}


@pytest.mark.parametrize(("case", "expected"), [*((c, 1) for c in SAME), *((c, 2) for c in DIFFERENT)])
def test_which_records_are_one_paper(workspace, case, expected):
    for pair in permutations((SAME | DIFFERENT)[case]):
        report = workspace.add(map(Entry, pair), source="file")
        assert (report.added, report.merged, len(workspace.library())) == (expected, 2 - expected, expected)
        workspace.undo_import(report.id)


def test_a_merged_paper_has_the_published_details_the_fullest_text_and_the_earliest_date(workspace):
    preprint = entry(**PREPRINT, abstract="The long abstract.", added="2019-03-01", tags=["a"])
    published = entry(doi=DOI, venue="Journal", abstract="Short.", added="2021-01-01", tags=["b"])
    workspace.add([published, entry(), preprint], source="file")
    (held,) = workspace.library()
    merged = held.paper
    assert (merged.year, merged.venue, merged.doi, merged.arxiv) == (2020, "Journal", DOI, "1901.00001")
    assert (merged.abstract, held.added, held.tags) == ("The long abstract.", date(2019, 3, 1), ("b", "a"))
    assert reads(workspace) == [("me", merged.id, "2019-03-01")]


def test_a_record_with_both_identifiers_joins_two_papers_until_it_is_undone(workspace):
    workspace.add([entry("The first name of it", **PREPRINT), entry(doi=DOI)], source="file")
    before = papers(workspace)
    link = workspace.add([entry(doi=DOI, arxiv="1901.00001")], source="service", candidates=True)
    (merged,) = papers(workspace)
    assert workspace.papers(one.id for one in before) == [merged, merged]
    assert len(reads(workspace)) == 1
    workspace.undo_import(link.id)
    assert papers(workspace) == before
    assert len(reads(workspace)) == 2


def test_a_vague_record_does_not_join_two_different_papers(workspace):
    workspace.add([entry(doi=DOI), entry(doi="10.1000/b"), entry()], source="file")
    assert len(papers(workspace)) == 2


def test_other_tables_follow_a_paper_into_a_merge(workspace):
    workspace.database.execute("CREATE TABLE notes (about INTEGER REFERENCES papers ON DELETE CASCADE)")
    workspace.add([entry()], source="file", private=True)
    workspace.database.execute("INSERT INTO notes SELECT key FROM papers")
    workspace.add([entry()], source="service", candidates=True)
    assert workspace.database.value("SELECT public FROM notes JOIN papers ON key = about") == 1


def test_ids_are_short_and_the_same_in_any_workspace(workspace, tmp_path):
    other = Workspace(tmp_path / "other")
    workspace.add([entry()], source="file")
    other.add([entry("Something else first"), entry()], source="file")
    (found,) = papers(workspace)
    assert found in papers(other)
    assert len(found.id) == 8 and found.id.isalnum()


def test_versions_that_are_kept_apart_are_not_recommended_to_a_holder(workspace):
    workspace.add([entry(doi=DOI)], source="file")
    others = [entry(doi="10.1000/b", year=2022, id="journal"), entry(author="Writer, B.", id="namesake")]
    workspace.add(others, source="service", candidates=True)
    assert [paper.id for paper in workspace.recommend(method="dntc").papers] == ["namesake"]
