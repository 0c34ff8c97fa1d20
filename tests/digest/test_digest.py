import json
from xml.etree import ElementTree

import pytest

from foreread.records import Entry, Paper
from tests.stand_ins import Answer

ATOM = "{http://www.w3.org/2005/Atom}"


def arrive(workspace, *names):
    papers = [Paper(f"Graph visualization for {name}", doi=f"10.5555/{name}") for name in names]
    return workspace.add(map(Entry, papers), source="news", candidates=True)


def names(digest):
    return sorted(paper.title.split()[-1] for paper in digest.papers)


@pytest.fixture
def reading(workspace):
    workspace.add([Entry(Paper("Drawing large graphs"))], source="a file")
    arrive(workspace, "cells", "trade")
    return workspace


def test_each_digest_has_only_what_came_since_the_last(reading):
    assert len(reading.digest(top=1).papers) == 1
    arrive(reading, "music")
    assert names(reading.digest()) == ["music"]
    assert len(reading.past_digests()) == 2


def test_each_reader_has_their_own(reading):
    reading.add([Entry(Paper("Drawing large graphs"))], source="a file", reader="alice", private=True)
    reading.add([Entry(Paper("Graph visualization for secrets"))], source="a file", reader="alice")
    assert names(reading.digest()) == names(reading.digest("alice")) == ["cells", "trade"]


def test_a_paper_is_new_when_it_is_first_shared(reading):
    reading.add([Entry(Paper("Graph visualization for maps"))], source="a file", reader="alice", private=True)
    reading.add([Entry(Paper("Graph visualization for ships"))], source="a file", reader="bob", private=True)
    assert names(reading.digest()) == ["cells", "trade"]
    reading.share("alice")
    reading.refresh()
    reading.pinned = True
    reading.share("bob")
    assert names(reading.digest()) == ["maps"]
    reading.refresh()
    assert names(reading.digest()) == ["ships"]
    assert "No new paper has arrived" in reading.digest().notes[0]


def test_a_paper_that_leaves_and_comes_back_is_not_sent_again(reading):
    reading.digest()
    reading.withdraw_source("news")
    arrive(reading, "cells", "music")
    assert names(reading.digest()) == ["music"]


def test_a_preview_or_a_failure_marks_nothing(reading):
    reading.digest(preview=True)
    with pytest.raises(ZeroDivisionError):
        reading.digest(send=lambda _: 1 / 0)
    assert names(reading.digest()) == ["cells", "trade"]


def test_a_server_that_lags_leaves_later_papers_for_the_next_digest(reading):
    reading.refresh()
    reading.pinned = True
    arrive(reading, "music")
    assert names(reading.digest()) == ["cells", "trade"]
    reading.refresh()
    assert names(reading.digest()) == ["music"]


def test_an_empty_digest_says_why(workspace, run, arxiv):
    assert "foreread import" in run("digest").stdout
    workspace.add([Entry(Paper("Drawing large graphs"))], source="a file")
    assert "foreread start" in run("digest").stdout
    arrive(workspace, "cells")
    run("digest")
    assert "you follow no source" in run("digest").stdout
    workspace.add_source("arxiv", "cs.HC")
    arxiv.faults = [Answer(503)] * 6
    workspace.update()
    nothing, failing = workspace.digest().notes
    assert "No new paper has arrived" in nothing
    assert "arxiv cs.HC is failing" in failing
    arrive(workspace, "music")
    workspace.steer("dismiss", workspace.digest(preview=True).papers[0].id)
    assert "dismissals" in workspace.digest().notes[0]
    assert run("digest", "--skip-empty").stdout == ""


def test_a_feed_file_keeps_earlier_entries_under_the_same_ids(reading, run, tmp_path):
    def entries():
        run("digest", "--output", tmp_path / "feed.xml")
        found = ElementTree.parse(tmp_path / "feed.xml").iter(f"{ATOM}entry")
        return [(entry.findtext(f"{ATOM}id"), entry.findtext(f"{ATOM}title")) for entry in found]

    first = entries()
    assert entries() == first
    arrive(reading, "music")
    second = entries()
    assert second[0][1].endswith("music")
    assert second[-len(first) :] == first
    assert len(dict(second)) == len(second)


def test_a_file_that_cannot_be_written_marks_nothing(reading, run, tmp_path):
    run("digest", "--output", tmp_path / "missing" / "digest.html", status=2)
    assert len(json.loads(run("digest", "--json").stdout)["papers"]) == 2


def test_a_readers_digests_go_with_them(reading):
    reading.digest()
    reading.delete_reader("me")
    assert reading.database.value("SELECT 1 FROM digests UNION SELECT 1 FROM sent_papers") is None


def test_a_paper_that_comes_back_and_is_renamed_is_not_sent_again(reading):
    reading.digest()
    reading.withdraw_source("news")
    arrive(reading, "cells", "music")
    named = Paper("Graph visualization for cells", doi="10.5555/cells", id="given")
    reading.add([Entry(named)], source="a catalogue", candidates=True)
    assert names(reading.digest()) == ["music"]
