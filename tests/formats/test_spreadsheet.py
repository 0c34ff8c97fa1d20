from datetime import date

import pytest

from foreread.errors import ForereadError
from foreread.records import Skipped


@pytest.mark.parametrize(
    "text",
    [
        'title,reader,date added\n"One, two",alice,2030-01-31\n',
        "Our reading list\n\nTITLE; Reader ;Date_Added\n;;\nOne, two;alice;31.01.2030;\n",
        "sep=\t\nUser\tAdded\tPaper title\nalice\t1/31/2030 9:00\tOne, two",
        'title, reader, added\ntitle, reader, added\n"One, two", alice, 31 Jan 2030\n',
    ],
)
def test_a_sheet_saved_in_any_usual_way(read, text):
    (entry,) = read(text)
    assert (entry.paper.title, entry.reader, entry.added) == ("One, two", "alice", date(2030, 1, 31))


@pytest.mark.parametrize(
    ("cell", "arxiv"),
    [
        ("2004.0515", "2004.05150"),
        ("2004,0515", "2004.05150"),
        ("704.001", "0704.0010"),
        ("1412.698", "1412.6980"),
    ],
)
def test_an_arxiv_id_that_a_spreadsheet_took_for_a_number_is_mended(read, cell, arxiv):
    assert read(f"title;arxiv\nOne;{cell}\n")[0].paper.arxiv == arxiv


def test_an_identifier_that_cannot_be_read_is_named(read, caplog):
    read("title,doi,arxiv\nOne,n/a,-\nTwo,10.5555,\nThree,,17o6.03762\n")
    doi, arxiv = sorted(caplog.messages)
    assert "line 3: '10.5555' is no DOI" in doi and "(1 such" in doi
    assert "line 4: '17o6.03762' is no arXiv id" in arxiv


def test_a_lone_column_keeps_its_commas(read):
    assert read("Title\nOne, two\n")[0].paper.title == "One, two"


def test_bad_rows_cost_no_others(read):
    entries = read('title,year\n"Open,1\nA,2\n"B\nb",3\nC,c,4\n"D" said,5\n,6\n')
    assert [(e.where, e.reason if isinstance(e, Skipped) else e.paper.title) for e in entries] == [
        ("line 2", "a quotation is never closed"),
        ("line 3", "A"),
        ("line 4", "B b"),
        ("line 6", "3 cells under 2 headings; quote the cells that contain ','"),
        ("line 7", "D said"),
        ("line 8", "no title"),
    ]


def test_ambiguous_dates_added_stop_the_import(read):
    with pytest.raises(ForereadError, match="ambiguous: '03/04/2030'"):
        read("title,added\nA,03/04/2030\n")


def test_an_unreadable_date_leaves_the_read_undated_and_says_so(read, caplog):
    assert read("title,added\nA,last week\n")[0].added is None
    assert "line 2: the date added 'last week'" in caplog.text


def test_other_dates_are_not_the_date_added(read):
    assert read("Document Title,Date Added To Xplore,Date Modified\nA,20300101,2030-01-01\n")[0].added is None


def test_zoteros_attachments_are_not_papers(read):
    assert read("Item Type,Title\nbook,A\nattachment,a.pdf\n")[1].reason == "not a publication (attachment)"


@pytest.mark.parametrize(
    ("cell", "authors"),
    [
        ("Author, A.; Other, B.", ("Author, A.", "Other, B.")),
        ("Author A., van Other B.-C.", ("Author, A.", "van Other, B.-C.")),
        ("A. Author, B. Other and C. Third", ("A. Author", "B. Other", "C. Third")),
        ("Author, A. B.", ("Author, A. B.",)),
        ("van Author, A. B.", ("van Author, A. B.",)),
    ],
)
def test_author_lists(read, cell, authors):
    assert read(f'title,authors\nT,"{cell}"\n')[0].paper.authors == authors
