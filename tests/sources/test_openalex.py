import json
import logging
from datetime import date
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreread.errors import InvalidValueError
from foreread.records import Entry, Paper, Skipped
from foreread.sources.http import ServiceError
from foreread.sources.naming import orcid_in
from foreread.sources.openalex import OpenAlex, batches, read_work
from tests.sources.helpers import sync, titles, turn_back
from tests.stand_ins import CUT, Answer

ORCID = "0000-0002-1825-0097"  # the example in ORCID's own documents
DOIS = [f"10.5555/{letter}" for letter in "abcde"]


@pytest.fixture
def five(openalex):
    """On three pages."""
    openalex.page_size = 2
    for doi in DOIS:
        openalex.publish(doi, f"Paper {doi[-1]}", "2020-03-04", abstract=f"It is what it is: {doi[-1]}")
    return "doi:" + "|".join(DOIS)


def recorded(shared_data, name):
    text = (shared_data / "responses" / f"openalex_{name}.json").read_text(encoding="utf-8")
    return [Answer(one["status"], one["body"]) for one in json.loads(text)["interactions"]]


def fetch(filter):
    with OpenAlex() as client:
        return client.all(filter)


def test_paging_makes_no_call_past_the_last_work(openalex, five):
    assert (len(fetch(five)), openalex.list_calls) == (5, 3)


@pytest.mark.parametrize(
    "faults",
    [
        [Answer(body={"meta": {"count": 5, "next_cursor": None}, "results": []})],
        [
            Answer(429, headers={"X-RateLimit-Remaining": 900, "Retry-After": 2}),
            Answer(503),
            Answer(429),
            Answer(503),
        ],
        [CUT],
        [Answer(body={"error": "with status 200"})],
    ],
    ids=["empty", "busy", "cut", "wrong JSON"],
)
def test_a_fault_in_the_middle_costs_no_work(openalex, five, faults):
    openalex.faults = [None, *faults]
    assert sorted(work.paper.doi for work in fetch(five)) == DOIS


def test_a_spent_allowance_is_not_retried(openalex, five):
    openalex.allowance = 1
    with pytest.raises(ServiceError, match="allowance is spent"):
        fetch(five)
    assert len(openalex.requests) == 2


def test_a_key_travels_in_a_header_and_is_never_shown_or_stored(
    workspace, openalex, five, monkeypatch, caplog
):
    caplog.set_level(logging.DEBUG)
    workspace.add([Entry(Paper("Paper a", doi=DOIS[0]))], source="a file")
    workspace.add_source("openalex", "abstracts")
    openalex.key = "right-s3cret"
    monkeypatch.setenv("FOREREAD_OPENALEX_KEY", "wrong-s3cret")
    assert "FOREREAD_OPENALEX_KEY" in sync(workspace).error
    monkeypatch.setenv("FOREREAD_OPENALEX_KEY", openalex.key)
    assert sync(workspace).merged == 1
    seen = caplog.text, *workspace.database.connection.iterdump(), *(one.target for one in openalex.requests)
    assert "s3cret" not in "".join(seen)


def test_recorded_replies_are_read(openalex, shared_data):
    replies = recorded(shared_data, "cites_cursor")
    openalex.faults = [replies[-1], *recorded(shared_data, "doi_missing"), *recorded(shared_data, "401")]
    works = fetch("cited_by:W3046863325")
    assert len(works) == 38
    assert {work.entry.reason for work in works if not work.paper} == {"no title"}
    works = [work for work in works if work.paper]
    assert all(work.paper.year and work.links.published for work in works)
    assert any(work.paper.abstract and work.links.cited and work.links.authors for work in works)
    with OpenAlex() as client:
        assert list(client.by_doi(["10.5555/a,b"])) == [{"10.5555/a,b": None}]
    with pytest.raises(ServiceError, match="key"):
        fetch("doi:10.5555/a")
    assert read_work(recorded(shared_data, "work_null_title")[0].body).entry == Skipped(
        "W4234567890", "no title"
    )


JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=12),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["id", "author", "source", "display_name"]), inner)
    ),
    max_leaves=6,
)
FIELDS = "title doi publication_date authorships primary_location abstract_inverted_index referenced_works"


@given(st.dictionaries(st.sampled_from(FIELDS.split()), JSON))
def test_a_work_of_any_shape_is_read_or_skipped(fields):
    assert read_work({"title": "A title"} | fields | {"id": "W1"}).entry.where == "W1"


@given(st.lists(st.text("ab/<é", min_size=1, max_size=40), max_size=300))
def test_batches_keep_every_value_and_fit_an_address(values):
    made = list(batches(values))
    assert [value for batch in made for value in batch] == values
    assert all(len(batch) <= 100 and len(quote("|".join(batch), safe="")) < 3400 for batch in made)


def test_abstracts_are_filled_in_once_and_only_for_the_same_paper(workspace, openalex, five):
    openalex.publish("10.5555/(x),y|z", "An odd one", "2020-01-01", abstract="Odd.")
    papers = [
        Paper("Paper a", doi=DOIS[0]),
        Paper("Paper b", "My own words.", doi=DOIS[1]),
        Paper("A mistyped identifier", doi=DOIS[2]),
        Paper("An odd one", doi="10.5555/(x),y|z"),
        Paper("Unknown", doi="10.5555/unknown"),
        Paper("Nameless"),
    ]
    workspace.add(map(Entry, papers), source="a file")
    workspace.add_source("openalex", "abstracts")
    assert "look up an abstract by: 1" in sync(workspace).notes[0]
    abstracts = {
        entry.paper.title: entry.paper.abstract for entry in workspace.library() if entry.paper.abstract
    }
    assert abstracts == {"Paper a": "It is what it is: a", "Paper b": "My own words.", "An odd one": "Odd."}
    assert DOIS[1] not in "".join(request.query.get("filter", "") for request in openalex.requests)
    assert sync(workspace).list_calls == 0


def test_a_private_readers_abstracts_change_nothing_public(workspace, five):
    both, own = Entry(Paper("Paper a", doi=DOIS[0])), Entry(Paper("Paper b", doi=DOIS[1]))
    workspace.add([both], source="shared", reader="bob")
    workspace.add([both, own], source="private", reader="alice", private=True)
    before = workspace.export()
    workspace.add_source("openalex", "abstracts", reader="alice")
    assert sync(workspace).merged == 1
    assert workspace.export() == before


def test_a_list_of_identifiers_is_imported_with_every_line_accounted_for(
    run_json, workspace, arxiv, openalex, five, tmp_path
):
    openalex.publish("10.48550/arxiv.2401.00001", "Known preprint", "2024-01-02")
    arxiv.announce("2401.00002", "Only on arXiv")
    lines = ["# to read", "https://doi.org/10.5555/A", "", "arXiv:2401.00001v2", "2401.00002", "10.5555/a"]
    path = tmp_path / "list.txt"
    path.write_text("\r\n".join([*lines, "10.5555/unknown", "2401.00003", "words"]), encoding="utf-8-sig")
    (report,) = run_json("import-ids", path, "doi:10.5555/b")
    assert titles(workspace, "me") == ["Known preprint", "Only on arXiv", "Paper a", "Paper b"]
    assert (report["entries"], report["merged"]) == (8, 1)
    assert [skip["where"] for skip in report["skipped"]] == ["line 7", "line 8", "line 9"]


def test_a_long_list_keeps_what_came_before_the_allowance_ran_out(workspace, openalex, five):
    openalex.allowance = 1
    report = workspace.import_ids([DOIS[0], *(f"10.5555/{number}" for number in range(99)), DOIS[1]])
    assert report.added == 1
    assert "allowance is spent" in report.skipped[-1].reason


def test_an_orcid_gives_a_dated_library_over_as_many_days_as_it_takes(workspace, openalex, five):
    openalex.page_size, openalex.orcids["Author A"] = 100, ORCID
    openalex.publish("10.5555/one", "My first", "2021-02-03", authors=["Author A"], cites=DOIS[:2])
    openalex.publish(
        "10.5555/two", "My second", "2023-04-05", authors=["Author A"], cites=[*DOIS[1:3], "gone"]
    )
    workspace.add_source("openalex", f"https://orcid.org/{ORCID}", budget=1)
    assert "budget is spent" in sync(workspace).notes[0]
    assert titles(workspace, "me") == ["My first", "My second"]
    turn_back(workspace)
    assert sync(workspace).error is None
    first, second = date(2021, 2, 3), date(2023, 4, 5)
    days = {entry.paper.title: entry.added for entry in workspace.library()}
    assert days == {
        "My first": first,
        "Paper a": first,
        "Paper b": first,
        "My second": second,
        "Paper c": second,
    }
    workspace.remove(workspace.library(query='"Paper c"')[0].paper.id)
    turn_back(workspace)
    assert (sync(workspace).list_calls, len(workspace.library())) == (1, 4)


def test_an_orcid_is_checked_before_it_is_sent(workspace):
    assert orcid_in("000000021694233x") == "0000-0002-1694-233X"
    with pytest.raises(InvalidValueError, match="not an ORCID"):
        workspace.add_source("openalex", "0000-0002-1825-0098")
    workspace.add_source("openalex", ORCID)
    assert "no works for the ORCID" in sync(workspace).error


def test_several_identifiers_on_a_line_all_count(workspace, five):
    assert workspace.import_ids(["10.5555/a,10.5555/b; see also https://doi.org/10.5555/c."]).added == 3
