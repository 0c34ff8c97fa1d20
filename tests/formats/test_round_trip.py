import csv
import io
from dataclasses import replace
from datetime import date

import bibtexparser
import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreread.errors import InvalidValueError
from foreread.formats import FORMATS, write_library
from foreread.formats.text import tidy
from foreread.records import Entry, Paper

AWKWARD = [
    *"\\{}$%&#_^~\"'`,;=+-@<>[]|/ ",
    *[
        "--",
        "``",
        "''",
        " and ",
        "others",
        "&amp;",
        "&#60;",
        "<i>",
        "\\emph{",
        "\\'e",
        "$x$",
        "Ã©",
        "é",
        "β",
        "中",
    ],
    *["A.", "Jr.", "n/a", '["', "ER  - ", "@misc{", "title", "\\{AB\\}", "word", "Name", "1"],
]
texts = st.one_of(st.lists(st.sampled_from(AWKWARD), max_size=8).map("".join), st.text(max_size=12)).map(tidy)
names = texts.filter(bool)
labels = st.lists(names, max_size=3, unique=True).map(tuple)
days = st.dates(date(1900, 1, 1), date(2099, 12, 31))
papers = st.builds(
    Paper,
    title=names,
    abstract=texts,
    authors=st.lists(names, max_size=3).map(tuple),
    year=st.none() | st.integers(1500, 2099),
    published=st.none() | days,
    venue=texts,
    doi=st.sampled_from([None, "10.1000/a_b", "10.1002/(sici)1-2(3)5:5<2::aid>3.0.co;2-#"]),
    arxiv=st.sampled_from([None, "2101.00010", "hep-th/9901001"]),
    url=st.sampled_from([None, "https://example.org/~a/b_c?d=1&e=%20#f"]),
    kind=st.sampled_from(["article", "article-journal", "article-magazine", "thesis", "book", "map"]),
).map(lambda paper: replace(paper, year=paper.year or (paper.published and paper.published.year)))
entries = st.builds(Entry, paper=papers, added=st.none() | days, tags=labels, collections=labels)


@pytest.mark.parametrize("format", FORMATS)
@given(library=st.lists(entries, min_size=1, max_size=3))
def test_export_then_import_gives_the_same_library(read, format, library):
    assert [replace(entry, where="") for entry in read(write_library(library, format))] == library


@pytest.mark.parametrize("title", ["=1+1", "+1", "-1", "@SUM(A1)", "'=quoted already"])
def test_a_formula_stays_text_in_a_spreadsheet(read, title):
    entry = Entry(Paper(title, abstract=title, authors=(title,)), tags=(title,), reader=title)
    text = write_library([entry], "csv")
    (row,) = csv.DictReader(io.StringIO(text))
    assert {row[column] for column in ("title", "abstract", "authors", "tags", "reader")} == {"'" + title}
    assert read(text) == [replace(entry, where="line 2")]


@pytest.mark.parametrize("format", ["csv", "jsonl"])
def test_readers_come_back(read, format):
    library = [Entry(Paper("One"), reader="alice"), Entry(Paper("One"), reader="bob")]
    assert [entry.reader for entry in read(write_library(library, format))] == ["alice", "bob"]


def test_bibtex_has_distinct_keys_and_escapes_for_latex():
    paper = Paper("Ünïcode at 50% of R&D {", authors=("Author, A.",), year=2030)
    library = bibtexparser.parse_string(write_library([Entry(paper)] * 2, "bibtex"))
    assert [entry.key for entry in library.entries] == ["author2030unicode", "author2030unicode-2"]
    assert library.entries[0]["title"] == r"Ünïcode at 50\% of R\&D {\textbraceleft}"


def test_an_unknown_format_lists_the_known():
    with pytest.raises(InvalidValueError, match="jsonl, bibtex"):
        write_library([], "docx")
