"""Hostile and broken files: a refusal or a skip, never a traceback."""

import gzip
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreread.errors import ForereadError
from foreread.formats import FORMATS, files, write_library
from foreread.formats.limits import MAX_ENTRY_CHARACTERS, TOO_DEEP, TOO_LONG
from foreread.records import Entry, Paper, Skipped


def endnote(*titles):
    return "<records>" + "".join(f"<record><titles><title>{t}</title></titles></record>" for t in titles)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_file_size(read, monkeypatch, pack):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 2**20)
    with pytest.raises(ForereadError, match="limit of 1 MB"):
        read(pack(b" " * (2**20 + 1)))


@pytest.mark.parametrize("format", FORMATS)
def test_an_overlong_entry_is_skipped(read, format):
    library = [Entry(Paper("A")), Entry(Paper("B", "x" * MAX_ENTRY_CHARACTERS + "x")), Entry(Paper("C"))]
    first, long, last = read(write_library(library, format))
    assert (first.paper.title, long.reason, last.paper.title) == ("A", TOO_LONG, "C")


@pytest.mark.parametrize(
    "text",
    ['{"title": "A"}\n{"x": ' + "[" * 100_000, endnote("A", "<i>" * 200 + "</i>" * 200)],
    ids=["json", "xml"],
)
def test_nesting(read, text):
    assert read(text)[1].reason == TOO_DEEP


def test_deep_braces_need_no_limit(read):
    assert read("@misc{k, title=" + "{" * 5000 + "T" + "}" * 5001)[0].paper.title == "T"


def test_a_pile_of_accents_does_not_stall(read):
    title = "x" + "\u0301\u0323" * 400_000  # many minutes' work if it is put in order as a whole
    assert len(read(f"title\n{title}")[0].paper.title) == len(title)


def test_xml_entities_are_refused(read):
    with pytest.raises(ForereadError, match="declares entities"):
        read('<?xml version="1.0"?><!DOCTYPE x [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]>' + endnote("&b;"))


@pytest.mark.parametrize(
    "text",
    [
        "@string{m0 = {ha}}\n" + "".join(f"@string{{m{i + 1} = m{i} # m{i}}}\n" for i in range(60)),
        "@book{v, title={" + "x" * 100_000 + "}}\n" + "@misc{k, crossref={v}}\n" * 100,
    ],
    ids=["macros", "crossrefs"],
)
def test_bibtex_expansion(read, text):
    with pytest.raises(ForereadError, match="limit of 20 times"):
        read(text)


SOUND = [Entry(Paper("Tïtle", "Text.", ("Author, A.",), 2030, doi="10.1000/x"), tags=("tag",))] * 2
SEEDS = [write_library(SOUND, format) for format in FORMATS] + [endnote("A", "B"), "%0 Book\n%T A\n%D 2030\n"]
NOISE = [
    *'{}[]()"\\$%&#@,;=<>\n\t\x00',
    "null",
    "1e999",
    "\\v",
    "\\ud800",
    "&#xD800;",
    "@string{",
    "ER  -",
    "²",
]


@pytest.mark.parametrize("seed", SEEDS, ids=[*FORMATS, "xml", "tagged"])
@given(edits=st.lists(st.tuples(st.integers(0, 500), st.integers(0, 9), st.sampled_from(NOISE)), max_size=8))
def test_a_damaged_file_gives_entries_skips_or_a_message(read, seed, edits):
    for position, length, noise in edits:
        position %= len(seed)
        seed = seed[:position] + noise + seed[position + length :]
    with suppress(ForereadError):
        for item in read(seed):
            assert item.reason if isinstance(item, Skipped) else item.paper.title.encode("utf-8")
