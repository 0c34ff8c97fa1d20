import json
from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreread.errors import InvalidValueError
from foreread.sources.arxiv import read_page
from foreread.sources.categories import category_named, set_of
from foreread.sources.http import Reply, TransientError
from foreread.sources.updating import sync_all
from tests.sources.helpers import sync, titles
from tests.stand_ins import CUT, Answer, Arxiv

FIVE = [f"Paper {letter}" for letter in "ABCDE"]


@pytest.fixture
def following(workspace, arxiv):
    """Five papers on three pages."""
    arxiv.page_size = 2
    for number, title in enumerate(FIVE):
        arxiv.announce(f"2401.0000{number}", title)
    arxiv.announce("2401.00099", "Elsewhere", categories="cs.CR")
    workspace.add_source("arxiv", "cs.hc")
    return workspace


def test_a_category_arrives_as_candidates_and_only_once(following):
    assert sync(following).added == 5
    assert (titles(following), following.library()) == (FIVE, [])
    assert (sync(following).added, len(following.imports())) == (0, 3)


def test_nothing_is_missed_after_days_away(following, arxiv):
    sync(following)
    last_run = arxiv.today
    for day in range(40):
        arxiv.announce(f"2402.{day:05}", f"Later {day}")
        arxiv.today += timedelta(1)
    arxiv.page_size, arxiv.requests = 100, []
    assert sync(following).added == 40
    assert arxiv.requests[0].query == {
        "verb": "ListRecords",
        "metadataPrefix": "arXiv",
        "set": "cs:cs:HC",
        "from": str(last_run),
    }


def test_a_late_announcement_arrives(following, arxiv, shared_data):
    fault = json.loads((shared_data / "faults" / "late_announcement.json").read_text(encoding="utf-8"))
    arxiv.today = date.fromisoformat(fault["last_run"])
    arxiv.announce("3103.00001", "Seen before", created=fault["newest_submission_seen"])
    sync(following)
    for paper in fault["announced_today"]:
        arxiv.today = date.fromisoformat(paper["announced"])
        arxiv.announce(paper["id"], f"Announced as {paper['id']}", created=paper["submitted"])
    assert sync(following).added == 2


def test_corrections_and_deletions_are_followed(following, arxiv):
    sync(following)
    arxiv.announce("2401.00000", "Paper A, corrected")
    arxiv.delete("2401.00004")
    assert sync(following).removed == 1
    assert titles(following) == ["Paper A, corrected", *FIVE[1:4]]


@pytest.mark.parametrize(
    "fault",
    [
        lambda arxiv: [arxiv.page()],
        lambda arxiv: [arxiv.page(token="")],
        lambda arxiv: [arxiv.error("noRecordsMatch")],
        lambda arxiv: [arxiv.error("badResumptionToken")],
        lambda arxiv: [Answer(429), Answer(503, headers={"Retry-After": 20}), Answer(429), Answer(503)],
        lambda arxiv: [CUT],
        lambda arxiv: [Answer(body="<!doctype html><p>Down for maintenance")],
    ],
    ids=["empty", "empty and last", "no match", "expired token", "busy", "cut", "not XML"],
)
def test_a_fault_in_the_middle_costs_no_paper(following, arxiv, fault):
    arxiv.faults = [None, *fault(arxiv)]
    assert (sync(following).error, titles(following)) == (None, FIVE)


def test_a_page_that_stays_empty_is_passed_if_it_leads_on(following, arxiv):
    arxiv.faults = [None, *[arxiv.page(token=f"{arxiv.today}&cs:cs:HC&2000-01-01&2")] * 3]
    assert (sync(following).error, titles(following)) == (None, FIVE)


@pytest.mark.parametrize(
    "fault", [lambda _: Answer(503), Arxiv.page, lambda arxiv: arxiv.error("badResumptionToken")]
)
def test_a_lasting_fault_keeps_what_came_and_loses_no_day(following, arxiv, fault):
    arxiv.faults = [None, *[fault(arxiv)] * 20]
    arxiv.today += timedelta(3)
    assert sync(following).error
    assert titles(following) == FIVE[:2]
    arxiv.faults = []
    assert (sync(following).error, titles(following)) == (None, FIVE)


def test_a_token_that_leads_to_itself_ends_the_harvest(following, arxiv):
    arxiv.faults = [arxiv.page(arxiv.records["2401.00000"][2], token="again")] * 50
    assert "broke off" in sync(following).error
    assert len(arxiv.requests) == 2


def test_asking_for_more_days_later_fetches_them(following, arxiv):
    arxiv.today -= timedelta(50)
    arxiv.announce("2311.00001", "Older")
    arxiv.today += timedelta(50)
    assert sync(following).added == 5
    following.add_source("arxiv", "cs.HC", days=60)
    assert sync(following).added == 1


def test_readers_share_one_harvest_and_its_papers(following, arxiv):
    second = following.add_source("arxiv", "cs.HC", reader="bob")
    sync_all(following, following.sources())
    assert len(arxiv.requests) == 3
    following.remove_source(second.id, withdraw=True)
    assert titles(following) == FIVE
    following.remove_source(following.sources()[0].id, withdraw=True)
    assert titles(following) == []


def test_a_recorded_reply_is_read(shared_data):
    page = read_page(Reply(200, {}, (shared_data / "responses" / "arxiv_oai_pre2025.xml").read_bytes()))
    paper = page.entries[0].paper
    assert paper.title == "Toolbox for reconstructing quantum theory from rules on information acquisition"
    assert (paper.arxiv, paper.published, paper.authors) == (
        "1412.8323",
        date(2014, 12, 29),
        ("Hoehn, Philipp A",),
    )
    assert (page.day, len(page.entries), page.token) == ("2017-12-14", 3, "")


def test_latex_becomes_text_and_a_revision_keeps_its_first_month(arxiv):
    arxiv.announce("1905.00001", 'Na\\"ive $k$-means', "Falls by 14% \\emph{again}.", created="2024-03-02")
    (entry,) = read_page(Reply(200, {}, arxiv.page(arxiv.records["1905.00001"][2]).content)).entries
    assert (entry.paper.title, entry.paper.abstract) == ("Naïve k-means", "Falls by 14% again.")
    assert entry.paper.published == date(2019, 5, 1)


def test_entities_are_never_expanded(arxiv):
    body = arxiv.page().body.replace("<OAI", '<!DOCTYPE x [<!ENTITY a "aaaa">]><OAI', 1)
    with pytest.raises(TransientError):
        read_page(Reply(200, {}, body.encode()))


@given(st.data())
def test_a_reply_cut_anywhere_is_asked_for_again(data):
    arxiv = Arxiv()
    arxiv.announce("2401.00001", "A title")
    body = arxiv.page(arxiv.records["2401.00001"][2]).content
    with pytest.raises(TransientError):
        read_page(Reply(200, {}, body[: data.draw(st.integers(0, len(body) - 1))]))


def test_categories_have_their_sets_and_a_slip_gets_a_guess():
    sets = [set_of(category_named(name)) for name in ("CS.ai", "hep-th", "astro-ph.co", "math")]
    assert sets == ["cs:cs:AI", "physics:hep-th", "physics:astro-ph:CO", "math:math"]
    with pytest.raises(InvalidValueError, match=r"did you mean cs\.HC"):
        category_named("cs.HCI")
