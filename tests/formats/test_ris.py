from datetime import date

import pytest

from foreread.records import Skipped


def test_text_between_records_and_missing_ends(read):
    entries = read(
        "Provider: Some press\n\n1.\nTY  - JOUR\nT1  - One\nER  -\nNL  - Stray\n\nLink to the text\n"
        "2.\nTY  - CONF\nTI  - Two\nTY  - JOUR\nER  - \nTY - BOOK\nTI - Three"
    )
    assert entries.pop(2) == Skipped("line 13", "no title")
    assert [(e.paper.title, e.paper.kind) for e in entries] == [
        ("One", "article-journal"),
        ("Two", "paper-conference"),
        ("Three", "book"),
    ]


def test_continued_lines_and_two_abstract_tags(read):
    (entry,) = read(
        "TY  - JOUR\nTI  - T\nN2  - Short\nAB  - Long\nand whole.\nAB  - More.\nKW  - a\nb, c\nER  -"
    )
    assert (entry.paper.abstract, entry.tags) == ("Long and whole. More.", ("a", "b, c"))


@pytest.mark.parametrize(
    ("lines", "published"),
    [
        ("PY  - 2030\nDA  - Jun", date(2030, 6, 1)),
        ("PY  - 2030\nY1  - 3-5 June 2030", date(2030, 6, 3)),
        ("DA  - 2030/06/03/\nY2  - 2031/01/01", date(2030, 6, 3)),
        ("Y1  - 2030//\nY2  - 2031/01/01", None),
    ],
)
def test_several_date_tags(read, lines, published):
    (entry,) = read(f"TY  - JOUR\nTI  - T\n{lines}\nER  - ")
    assert (entry.paper.year, entry.paper.published, entry.added) == (2030, published, None)


@pytest.mark.parametrize("dash", ["\N{EN DASH}", "\N{EM DASH}", "\N{NON-BREAKING HYPHEN}", "\N{MINUS SIGN}"])
def test_typographic_dashes_count_as_hyphens(read, dash):
    clean = "TY  - JOUR\nTI  - T\nAU - Author, A.\nPY  - 2030\nER  - \n"
    assert read(clean.replace("-", dash)) == read(clean.replace("PY  -", f"PY  {dash}")) == read(clean)
