import gzip

import pytest

from foreread.errors import ForereadError
from foreread.formats import read_library


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(b"@misc{k, title={T}}", mtime=0),
        'year,title,notes\n2030,T,"cite as\n@misc{k, title={Other}}"\n',
        'Year,Document Title,Notes\n2030,T,"cite as\n@misc{k, title={Other}}"\n',
        "TY  - JOUR\nTI  - T\nN1  - cite as\n@misc{k, title={Other}}\nER  - ",
        "Sorted by author, title, year\n@misc{k, title={T}}",
        "@misc{k, title={T}, note={\nTY  - JOUR\n<records>}}",
        '```json\n[{"title": "T"}]\n```',
    ],
)
def test_the_content_tells_the_format(read, content):
    assert [entry.paper.title for entry in read(content)] == ["T"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (" \n", "is empty"),
        ("[]", "holds no papers"),
        ("title,year\n", "holds no papers"),
        ("@misc{k, year=2030}", "line 1: no title"),
        ('[{"title": "T"', "not valid JSON"),
        ("Dear colleague,\nhello", "header row"),
        ("PMID- 1\nTI  - T\n", "MEDLINE"),
        ("<!DOCTYPE html><html>", "web page"),
        (b"PK\x03\x04", "workbook"),
        (b"%PDF-1.7", "PDF"),
        (gzip.compress(b"title\nT\n", mtime=0)[:-6], "damaged gzip"),
        ("title\nГлубокое обучение\n".encode("cp1251"), "save or export it as UTF-8"),
        ("title,year\nT,2030\n".encode("utf-16-le"), "UTF-16 without"),
    ],
)
def test_a_file_that_yields_nothing_names_the_cause(read, content, cause):
    with pytest.raises(ForereadError, match=cause):
        read(content)


def test_a_missing_file(tmp_path):
    with pytest.raises(ForereadError, match="Cannot read"):
        read_library(tmp_path / "missing.bib")
