from datetime import date

import pytest

from foreread.records import Skipped

FIRST = "@misc{first,\n title = {First}\n}\n"
LAST = "\n@misc{last,\n title = {Last}\n}\n"


def test_macros_and_concatenation(read):
    (entry,) = read(
        '@String{J = "Journal"}\n@string{long = j # { of }}\n'
        '@ARTICLE(k, TITLE = "C\\# and " # {F#}, Journal = LONG # undefined, year = 2030, month = jul # "~4")'
    )
    paper = entry.paper
    assert (paper.title, paper.venue, paper.published) == (
        "C# and F#",
        "Journal of undefined",
        date(2030, 7, 4),
    )


def test_a_part_takes_only_venue_and_date_from_its_volume(read):
    part, _ = read(
        "@inproceedings{a, title={Part}, crossref={Volume}}\n"
        "@proceedings{volume, title={Whole}, year=2030, doi={10.1000/x}, abstract={All},"
        "date-added={2031-01-02}}"
    )
    assert (part.paper.venue, part.paper.year) == ("Whole", 2030)
    assert (part.paper.doi, part.paper.abstract, part.added) == (None, "", None)


def test_repeated_keys_and_fields_lose_nothing(read):
    entries = read(
        "@misc{k, title={A}}\n@misc{k, title={B}, keywords={x}, keywords={y; z}}\n@misc{, title={C}}"
    )
    assert [(e.paper.title, e.tags) for e in entries] == [("A", ()), ("B", ("x", "y", "z")), ("C", ())]


@pytest.mark.parametrize(
    "damaged",
    [
        "@misc{k,\n title = {Open {brace},\n abstract = {With 3, P = 1.2, more},\n year = {2030}\n}",
        "@misc{k,\n title = {Open} brace},\n abstract = {With 3, P = 1.2, more},\n year = {2030}\n}",
        "@misc{k,\n title = {Open brace}},\n abstract = {With 3, P = 1.2, more},\n year = 2030\n}",
        "@misc{k,\n title = {Open brace}\n abstract = {With 3, P = 1.2, more}\n year = 2030\n}",
        '@misc{k,\n title = "Open brace,\n abstract = "With 3, P = 1.2, more",\n year = 2030\n}',
        "@misc{\n title = {Open brace},\n abstract = {With 3, P = 1.2, more},\n year = {2030}\n}",
        "@misc{k, title = {Open brace},, abstract = {With 3, P = 1.2, more}, year = {2030}",
    ],
)
def test_a_damaged_entry_is_mended_and_costs_no_neighbour(read, damaged):
    first, mended, last = (entry.paper for entry in read(FIRST + damaged + LAST))
    assert (first.title, last.title) == ("First", "Last")
    assert (mended.title, mended.abstract, mended.year) == ("Open brace", "With 3, P = 1.2, more", 2030)


def test_fields_quoted_inside_a_field_are_its_text(read):
    (entry,) = read("@misc{k,\n abstract = {Set\n title = {x}\n and go},\n title = {Real}\n}")
    assert (entry.paper.title, entry.paper.abstract) == ("Real", "Set title = x and go")


def test_comments_are_not_entries(read):
    entries = read(
        "% ask someone@example (later)\n@misc{a,\n % old\n title = {A}}\n"
        "misc{off,\n doi = {10.1000/off}\n}\n%@misc{b,\n% title = {B}\n%}\n@comment{x}\n@preamble{{y}}"
    )
    assert [(entry.paper.title, entry.paper.doi) for entry in entries] == [("A", None)]


def test_a_skip_has_its_line(read):
    assert read(FIRST + "@misc{k, year = 2030}")[1] == Skipped("line 4", "no title")


def test_names_split_outside_braces(read):
    (entry,) = read(
        "@misc{k, title={T}, author={{Salt and Pepper} and A. Thi\\{'e and\n Author, B. and others}}"
    )
    assert entry.paper.authors == ("Salt and Pepper", "A. Thi{'e", "Author, B.")


@pytest.mark.parametrize(
    ("fields", "dated"),
    [
        ("date-added = {2020-03-04 23:16:51 -0800}, date-modified = {2024-01-01}", True),
        ("added-at = {2020-03-04T10:26:46.000+0100}, timestamp = {2024-04-28T23:24:06.000+0200}", True),
        ("creationdate = {2020-03-04T10:00:00}, modificationdate = {2024-01-01T10:00:00}", True),
        ("timestamp = {2020.03.04}", True),
        ("timestamp = {Wed, 04 Mar 2020 17:20:52 +0200}", False),
        ("timestamp = {2020-03-04T11:48:09Z}", False),
        ("modificationdate = {2020-03-04T10:00:00}, urldate = {2020-03-04}", False),
    ],
)
def test_an_edit_date_is_never_the_date_added(read, fields, dated):
    assert read(f"@misc{{k, title = {{T}}, {fields}}}")[0].added == (date(2020, 3, 4) if dated else None)


@pytest.mark.parametrize(
    "comment",
    [
        "jabref-meta: groupstree:\n0 AllEntriesGroup:;\n1 ExplicitGroup:To read\\;0\\;fir\nst\\;;\n",
        "BibDesk Static Groups{<key>group name</key><string>To read</string>\n"
        "<key>keys</key><string>first,gone</string>}",
    ],
)
def test_groups_in_comments_become_collections(read, comment):
    assert [e.collections for e in read(f"{FIRST}{LAST}@comment{{{comment}}}")] == [("To read",), ()]


@pytest.mark.parametrize(
    ("fields", "arxiv"),
    [
        ("eprint = {2101.00010v2}, archivePrefix = {arXiv}", "2101.00010"),
        ("journal = {CoRR}, volume = {abs/2101.00010}", "2101.00010"),
        ("journal = {arXiv preprint arXiv:2101.00010}", "2101.00010"),
        ("note = {A reply to arXiv:2101.00010}", None),
    ],
)
def test_arxiv_ids(read, fields, arxiv):
    assert read(f"@article{{k, title = {{T}}, {fields}}}")[0].paper.arxiv == arxiv


def test_bibsonomy_separates_tags_with_spaces(read):
    bibsonomy, other = read(
        "@misc{a, title={A}, keywords={x y}, interhash={0}}\n@misc{b, title={B}, keywords={x y}}"
    )
    assert (bibsonomy.tags, other.tags) == (("x", "y"), ("x y",))
