import json
from datetime import date

import pytest

from foreread.records import Skipped

CSL = {
    "id": "key",
    "type": "chapter",
    "title": "<i>One</i>",
    "author": [{"family": "Author", "given": "A.", "non-dropping-particle": "van"}, {"literal": "A Team"}],
    "issued": {"date-parts": [["2030", 2]]},
    "accessed": {"date-parts": [[2031, 1, 1]]},
    "keyword": "x, y",
}


@pytest.mark.parametrize("document", [[CSL], CSL, {"items": [CSL]}])
def test_csl_items(read, document):
    (entry,) = read(json.dumps(document, indent=2))
    paper = entry.paper
    assert (paper.title, paper.authors) == ("One", ("van Author, A.", "A Team"))
    assert (paper.published, paper.kind, paper.id) == (date(2030, 2, 1), "chapter", None)
    assert (entry.added, entry.tags) == (None, ("x", "y"))


def test_a_cut_off_array_keeps_its_whole_items(read):
    first, second, cut = read(json.dumps([CSL] * 3, indent=2)[:-40])
    assert first.paper == second.paper
    assert cut.where == "item 3"


def test_a_bad_line_costs_no_other(read):
    first, *skips, last = read(
        '{"id": 7, "title": "A"}\n{"title": \n\n[1]\n{"title": {}}\n{"title": "B\\ud800"}'
    )
    assert (first.paper.id, last.paper.title) == ("7", "B")
    assert skips == [
        Skipped("line 2", "not valid JSON (Expecting value)"),
        Skipped("line 4", "not a JSON object"),
        Skipped("line 5", "'title' is not text"),
    ]
