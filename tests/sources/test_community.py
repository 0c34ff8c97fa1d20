from datetime import UTC, date, datetime, timedelta

import pytest

from foreread.errors import ForereadError, InvalidValueError
from foreread.records import Entry, Paper
from foreread.sources import community
from foreread.sources.updating import sync_all
from foreread.store import sources
from tests.libraries import reads
from tests.sources.helpers import sync, titles, turn_back
from tests.stand_ins import CUT, Answer
from tests.stand_ins.field import fill

ORCID = "0000-0002-1825-0097"


def publish(openalex, name, year, authors=(), cites=""):
    cited = [f"10.5555/{other}" for other in cites]
    openalex.publish(
        f"10.5555/{name}", f"Paper {name}", f"{year}-05-06", abstract="Text.", authors=authors, cites=cited
    )


def hold(workspace, names, reader="me"):
    entries = [Entry(Paper(f"Paper {name}", doi=f"10.5555/{name}")) for name in names]
    workspace.add(entries, source="a file", reader=reader)


def authors(workspace):
    return {
        reader.name.partition(" (")[0]: reader.name for reader in workspace.readers() if "(" in reader.name
    }


@pytest.fixture
def small(workspace, openalex):
    """The library is a to d. Near cites it, and Far does not."""
    openalex.orcids["Author Self"] = ORCID
    for name in "abcdwxyz":
        publish(openalex, name, 2010)
    publish(openalex, "n", 2018, ["Near"], "ax")
    publish(openalex, "o", 2020, ["Near"], "xy?")
    publish(openalex, "f", 2020, ["Far"], "zw")
    hold(workspace, "abcd")
    return workspace


@pytest.fixture
def field(workspace, arxiv, openalex):
    workspace.add(fill(arxiv, openalex), source="a file")
    return workspace


def test_citing_authors_become_readers_of_their_references_as_first_cited(small):
    small.add_source("openalex", "community")
    assert sync(small).error is None
    assert list(authors(small)) == ["Near"]
    reads = {entry.paper.title: entry.added for entry in small.library(authors(small)["Near"])}
    assert reads == {"Paper a": date(2018, 5, 6), "Paper x": date(2018, 5, 6), "Paper y": date(2020, 5, 6)}
    assert titles(small) == [f"Paper {name}" for name in "abcdnoxy"]
    assert [entry.paper.abstract for entry in small.library()] == ["Text."] * 4


def test_a_finished_community_costs_nothing_until_there_is_news(small, openalex):
    small.add_source("openalex", "community")
    sync(small)
    turn_back(small)
    revisions = small.database.execute("SELECT * FROM revisions").fetchall()
    assert sync(small).list_calls == 0
    assert small.database.execute("SELECT * FROM revisions").fetchall() == revisions

    today = datetime.now(UTC).date()
    late = str(today - timedelta(30))
    openalex.publish("10.5555/new", "Indexed late", late, authors=["Near"], cites=["10.5555/w"])
    turn_back(small, polled=str(today - timedelta(7)))
    sync(small)
    assert "Paper w" in titles(small, authors(small)["Near"])

    hold(small, "z")
    sync(small)
    assert "Far" in authors(small)


@pytest.mark.parametrize("author", [ORCID, "Self, Author B."])
def test_a_reader_who_says_who_they_are_meets_neither_themselves_nor_their_papers(small, openalex, author):
    publish(openalex, "s", 2019, ["Author Self"], "awz")
    small.add_source("openalex", "community")
    sync(small)
    assert "Author Self" in authors(small)
    small.add_source("openalex", "community", author=author)
    sync(small)
    assert list(authors(small)) == ["Near"]
    assert "Paper s" not in titles(small)


def test_an_author_whose_references_are_the_library_is_left_out_unasked(small, openalex):
    publish(openalex, "s", 2019, ["Author Self"], "ab")
    small.add_source("openalex", "community")
    sync(small)
    assert list(authors(small)) == ["Near"]


def test_so_is_one_who_wrote_part_of_the_library_and_cites_most_of_it(small, openalex):
    publish(openalex, "d", 2019, ["Author Self"], "abcwxyz")
    small.add_source("openalex", "community")
    sync(small)
    assert list(authors(small)) == ["Near"]


def test_a_reader_is_not_an_author_in_a_colleagues_community(small):
    small.add_source("openalex", "community")
    sync(small)
    hold(small, "z", reader="bob")
    small.add_source("openalex", "community", reader="bob", author="Near")
    small.update()
    assert "Near" not in authors(small)


def test_the_budget_holds_each_day_and_the_days_add_up(field, openalex):
    openalex.page_size = 15
    source = field.add_source("openalex", "community")
    sync(field)
    at_once = titles(field), {name: titles(field, name) for name in authors(field).values()}
    field.remove_source(source.id)
    field.add_source("openalex", "community", budget=3)
    for _ in range(10):
        openalex.list_calls = 0
        report, again = sync(field), sync(field)
        assert (report.error, again.error) == (None, None)
        assert report.list_calls + again.list_calls == openalex.list_calls <= 3
        turn_back(field)
    assert (titles(field), {name: titles(field, name) for name in authors(field).values()}) == at_once


def test_retries_count_against_the_budget(small, openalex):
    openalex.faults = [None, *[CUT] * 9]
    small.add_source("openalex", "community", budget=3)
    sync(small)
    assert len(openalex.requests) == 3


def test_a_budget_must_fit_the_allowance(small, monkeypatch):
    with pytest.raises(InvalidValueError, match="1,000 list calls"):
        small.add_source("openalex", "community", budget=5000)
    monkeypatch.setenv("FOREREAD_OPENALEX_KEY", "key")
    assert small.add_source("openalex", "community", budget=5000).options.budget == 5000


def test_a_spent_allowance_keeps_what_came_and_the_next_day_goes_on(small, openalex):
    openalex.allowance = 2
    small.add_source("openalex", "community")
    assert "allowance is spent" in sync(small).error
    assert (titles(small), authors(small)) == ([f"Paper {name}" for name in "abcdn"], {})
    openalex.allowance = 1000
    assert (sync(small).list_calls, len(titles(small, authors(small)["Near"]))) == (2, 3)


def test_a_cursor_that_has_expired_starts_its_search_again(field, openalex):
    openalex.page_size = 15
    source = field.add_source("openalex", "community", budget=2)
    sync(field)
    assert sources.state_of(field.database, source.id)["searches"][0]["cursor"] != "*"
    field.add_source("openalex", "community", budget=100)
    openalex.faults, openalex.requests = [Answer(400)], []
    assert sync(field).error is None
    assert openalex.requests[1].query == openalex.requests[0].query | {"cursor": "*"}


def test_a_community_stops_growing(field, openalex, monkeypatch):
    monkeypatch.setattr(community, "MOST_WORKS", 5)
    field.add_source("openalex", "community")
    assert sync(field).list_calls == 1


def test_a_library_that_openalex_does_not_know_says_so(workspace):
    hold(workspace, "q")
    workspace.add_source("openalex", "community")
    assert "knows none" in sync(workspace).error


def test_a_private_library_gets_no_community(small, openalex):
    small.share("me", False)
    with pytest.raises(ForereadError, match="private library"):
        small.add_source("openalex", "community")
    assert openalex.requests == []


@pytest.mark.parametrize("shared", [True, False])
def test_a_community_goes_with_its_reader(small, shared):
    small.add_source("openalex", "community")
    sync(small)
    small.share("me", shared)
    small.delete_reader("me")
    assert (titles(small), authors(small), small.sources()) == ([], {}, [])
    assert small.database.value("SELECT count(*) FROM citing_works") == 0


def test_a_community_is_set_aside_until_a_new_member_shares_and_then_costs_no_call(field, openalex, run):
    def everything():
        libraries = {reader.name: set(field.library(reader.name)) for reader in field.readers()}
        return sorted(field.export().splitlines()), libraries

    field.add_source("openalex", "community")
    sync(field)
    before, openalex.requests = everything(), []
    assert len(authors(field)) > 5

    invitation = field.add_member("me")
    field.share("me", False)
    assert (field.export(), authors(field), titles(field)) == ("", {}, titles(field, "me"))
    assert "set aside" in run("source", "list").stdout
    assert "set aside" in run("update").stdout

    field.join(invitation, "a long password", shared=True)
    assert everything() == before
    assert (sync(field).error, openalex.requests) == (None, [])


def test_the_commands_set_a_community_aside_and_bring_it_back(small, run):
    small.add_source("openalex", "community")
    sync(small)
    run("readers", "unshare", "me")
    assert (small.export(), authors(small)) == ("", {})
    run("readers", "share", "me")
    assert list(authors(small)) == ["Near"]
    run("members", "add", "me")
    assert (small.export(), authors(small)) == ("", {})


def test_setting_a_community_aside_leaves_a_colleagues_whole(small):
    hold(small, "abc", reader="bob")
    for reader in ("bob", "me"):
        small.add_source("openalex", "community", reader=reader)
    small.update("bob")
    alone = titles(small, authors(small)["Near"])
    small.update("me")
    small.share("me", False)
    assert titles(small, authors(small)["Near"]) == alone


def test_a_private_reader_who_is_an_author_changes_nothing_in_a_colleagues_community(small, openalex):
    def community():
        source = small.add_source("openalex", "community")
        openalex.requests = []
        small.update("me")
        seen = small.export(), {name: small.library(name) for name in authors(small).values()}
        small.remove_source(source.id)
        return seen, [request.query for request in openalex.requests]

    without = community()
    hold(small, "xz", reader="Near")
    small.add_source("openalex", "community", reader="Near", author="Near")
    small.add_source("openalex", ORCID, reader="Near")
    small.share("Near", False)
    assert community() == without


def test_going_private_during_an_update_publishes_nothing(small, openalex):
    small.add_source("openalex", "community")
    openalex.faults = [None, lambda _: small.share("me", False)]
    assert sync(small).error
    assert (small.export(), authors(small)) == ("", {})


@pytest.mark.parametrize("leaving", ["bob", "me"])
def test_a_read_that_two_communities_tell_of_counts_once(small, leaving):
    def reads_of_near():
        return [read for read in reads(small) if read[0].startswith("Near")]

    hold(small, "abc", reader="bob")
    small.add_source("openalex", "community", reader="bob")
    sync(small)
    alone = reads_of_near()
    assert len(alone) == 3
    small.add_source("openalex", "community")
    sync_all(small, small.sources("me"))
    assert reads_of_near() == alone
    small.share(leaving, False)
    assert reads_of_near() == alone
    small.share(leaving)
    assert reads_of_near() == alone
