import csv
import re
from dataclasses import replace

import pytest

from foreread.formats import FORMATS, read_library, write_library
from foreread.records import Entry, Skipped

# Where the manifest's count of fields is not a count of abstracts or of reads: (abstracts, dates) fewer.
NOT_REALLY_THERE = {
    "bibdesk_dblp_mixed_cs_education.bib": (2, 0),  # empty fields
    "scopus.csv": (1, 0),  # a placeholder
    "jabref_user_groups.bib": (0, 11),  # ten entries without a title, and a comment
}
SMALL = [
    "bibdesk_personal_db.bib",
    "jabref5_groups.bib",
    "endnote_pubmed.ris",
    "ieee_old_paas.csv",
    "endnote_jabref_fixture.xml",
    "zotero_stats_ml.csl.json",
]


@pytest.fixture(scope="module")
def libraries(shared_data):
    folder = shared_data / "libraries"
    with (folder / "manifest.tsv").open(encoding="utf-8") as file:
        return [(row, read_library(folder / row["file"])) for row in csv.DictReader(file, delimiter="\t")]


@pytest.fixture(scope="module")
def entries(libraries):
    return [item for _, items in libraries for item in items if isinstance(item, Entry)]


def test_every_library_matches_the_manifest(libraries):
    assert len(libraries) == 31
    for row, items in libraries:
        entries = [item for item in items if isinstance(item, Entry)]
        abstracts, dates = NOT_REALLY_THERE.get(row["file"], (0, 0))
        assert len(items) == int(row["entries"]), row["file"]
        assert sum(bool(e.paper.abstract) for e in entries) + abstracts == int(row["with_abstract"]), row[
            "file"
        ]
        assert sum(bool(e.added) for e in entries) + dates == int(row["with_date"]), row["file"]
        assert {item.reason for item in items if isinstance(item, Skipped)} <= {"no title"}


def test_no_title_keeps_latex_markup_or_garbled_accents(entries):
    leftover = re.compile(r"\\[a-zA-Z]|\{\D|</[a-z]+>|&amp;|Ã[©¼¶¤]|â€")
    assert [entry.paper.title for entry in entries if leftover.search(entry.paper.title)] == []


def test_abstracts_are_not_cut_at_a_percent_sign(shared_data):
    path = shared_data / "libraries" / "jabref_personal_energy_ml.bib"
    lines = re.findall(r"(?m)^\s*abstract\s*=.*\},$", path.read_text(encoding="utf-8"))
    kept = sum(entry.paper.abstract.count("%") for entry in read_library(path))
    assert kept >= sum(line.count("%") for line in lines) > 100


@pytest.mark.parametrize("format", FORMATS)
def test_real_entries_survive_export(entries, read, format):
    sample = [replace(entry, where="", key=None) for entry in entries[::8]]
    assert [replace(entry, where="") for entry in read(write_library(sample, format))] == sample


@pytest.mark.parametrize("name", SMALL)
@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-16", "\r\n"), ("cp1252", "\r\n"), ("utf-8-sig", "\r"), ("utf-32", "\n")]
)
def test_other_encodings_and_line_ends_give_the_same(shared_data, read, name, encoding, line_end):
    text = (shared_data / "libraries" / name).read_text(encoding="utf-8-sig")
    text = text.encode(encoding, "ignore").decode(encoding)
    assert read(text.replace("\n", line_end).encode(encoding)) == read(text)


def test_reported_faults(shared_data):
    def papers(name):
        return [entry.paper for entry in read_library(shared_data / "faults" / name)]

    assert [paper.published.month for paper in papers("bare_month.bib")] == [7, 9]
    assert papers("percent.bib")[0].abstract == "Misses fall by 14% on R&D traces. Latency halves."
    assert [paper.title for paper in papers("tagged_named_ris.ris")] == ["Sorting β-Trees"]
    assert [paper.kind for paper in papers("no_usable_items.json")] == ["thesis", "paper-conference"]
