"""The rows here are written from the dump's published table layout; none comes from a real dump."""

import tempfile
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreread import ForereadError
from foreread.formats.bibsonomy import Dump, Selection
from foreread.formats.text import tidy
from tests.libraries import papers, reads


def escape(text):
    return text.replace("\\", "\\\\").replace("\t", "\\\t").replace("\n", "\\\n")


def row(content_id, paper, title="A title", journal="IEEE Software", abstract=None, misc=None):
    cells = {0: str(content_id), 1: journal, 25: misc, 26: abstract, 28: paper, 30: "article", 31: title}
    cells |= {32: "Author, A. and Writer, B.", 34: "2014"}
    return "\t".join("\\N" if cells.get(n) is None else escape(cells[n]) for n in range(35)) + "\n"


def write_dump(folder, tas, rows):
    (folder / "tas").write_bytes("".join("\t".join(post.split(",")) + "\n" for post in tas).encode())
    (folder / "bibtex").write_bytes("".join(rows).encode())
    return folder


@pytest.fixture
def dump(tmp_path):
    tas = [
        "1,tag,10,2,2015-01-01 00:00:00",
        "1,other,10,2,2015-01-01 00:00:00",
        "1,tag,11,2,2016-12-31 23:59:59",
        "1,tag,12,1,2016-01-01 00:00:00",
        "2,tag,13,2,2017-01-01 00:00:00",
        "2,tag,14,2,1815-12-10 00:00:00",
        "3,tag,15,2,2015-06-01 00:00:00",
    ]
    rows = [
        row(10, "aa"),
        row(11, "aa", 'A {T}itle by G\\"odel', abstract="One\tand\ntwo\\\\", misc="doi = {10.1000/A}"),
        row(13, "bb", "Later"),
        row(14, "cc", "Undated"),
        row(15, "dd", "Soil", journal="Geoderma"),
    ]
    return write_dump(tmp_path, tas, rows)


def test_a_post_is_one_read_whatever_its_tags_and_a_paper_has_its_fullest_description(workspace, dump):
    assert workspace.import_(dump).skipped == []
    assert reads(workspace) == [
        ("1", "aa", "2015-01-01"),
        ("1", "aa", "2016-12-31"),
        ("2", "bb", "2017-01-01"),
        ("2", "cc", None),
        ("3", "dd", "2015-06-01"),
    ]
    first = papers(workspace)[0]
    assert (first.title, first.abstract, first.doi) == ("A Title by Gödel", "One and two", "10.1000/a")
    assert (first.authors, first.year) == (("Author, A.", "Writer, B."), 2014)


@pytest.mark.parametrize(("computing", "kept"), [(False, ["aa", "dd"]), (True, ["aa"])])
def test_the_range_and_the_computing_filter_select_posts(workspace, dump, computing, kept):
    workspace.import_(dump, since=date(2015, 1, 1), before=date(2017, 1, 1), computing=computing)
    assert [one.id for one in papers(workspace)] == kept


def test_broken_rows_are_named(workspace, tmp_path):
    tas = ["1,tag,10,2,2015-01-01", "1,tag,11,2,2015-01-01", "short"]
    report = workspace.import_(write_dump(tmp_path, tas, [row(10, "aa"), "11\tcut off\n"]))
    assert [skip.where for skip in report.skipped] == ["tas line 3", "bibtex line 2", "post 11"]
    assert report.reads == 1


def test_an_empty_selection_is_an_error(workspace, dump):
    with pytest.raises(ForereadError, match="widen the selection"):
        workspace.import_(dump, since=date(2030, 1, 1))


@given(st.text("\\\t\n\rNa ", max_size=12), st.text("\t\n\rNa ", max_size=12))
def test_escapes_never_shift_a_column(misc, abstract):
    with tempfile.TemporaryDirectory() as folder:
        rows = [row(1, "aa", misc=misc, abstract=abstract), row(2, "bb")]
        dump = write_dump(Path(folder), ["1,t,1,2,2015", "1,t,2,2,2015"], rows)
        found = [(one.paper.id, one.paper.abstract) for one in Dump(dump, Selection()).papers()]
    assert found == [("aa", tidy(abstract)), ("bb", "")]
