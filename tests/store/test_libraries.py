import pytest

from foreread.errors import NotFoundError
from tests.libraries import entry


@pytest.fixture
def titles(workspace):
    entries = [
        entry("Graph neural networks", added="2020-01-01", tags=["GNN"], collections=["Thesis"]),
        entry("Neural graphs in C++", abstract="A naïve approach.", added="2022-01-01", tags=["GNN", "code"]),
        entry("Paragraphs", author="Müller, B.", year=1999),
        entry("基于深度学习的方法", added="2021-01-01"),
    ]
    workspace.add(entries, source="file")
    workspace.add([entry("Graph theory", tags=["bob's"])], source="file", reader="bob")
    return lambda **filters: [one.paper.title[:5] for one in workspace.library(**filters)]


def test_the_newest_come_first_and_the_undated_last(titles):
    assert titles() == ["Neura", "基于深度学", "Graph", "Parag"]
    assert titles(limit=2, offset=1) == ["基于深度学", "Graph"]
    assert titles(query="graph", limit=5, offset=1) == ["Graph"]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("NEURAL graph", ["Neura", "Graph"]),
        ('"graph neural"', ["Graph"]),
        ("naive c++", ["Neura"]),
        ("muller 1999", ["Parag"]),
        ("thesis", ["Graph"]),
        ("深度学习", ["基于深度学"]),
        ("theory", []),
        ('" OR * (', []),
        ("%", []),
    ],
)
def test_search_matches_the_beginnings_of_words_in_ones_own_library(titles, query, found):
    assert titles(query=query) == found


def test_tags_and_collections_are_counted_and_filter(workspace, titles):
    assert (workspace.tags(), workspace.collections()) == ({"code": 1, "GNN": 2}, {"Thesis": 1})
    assert titles(tag="gnn", collection="Thesis") == ["Graph"]


def test_a_misspelt_reader_gets_a_suggestion(workspace, titles):
    with pytest.raises(NotFoundError, match="did you mean 'bob'"):
        workspace.library("bobb")
