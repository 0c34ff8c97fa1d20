from datetime import date


def record(title):
    return f"<record><titles><title>{title}</title></titles></record>"


def test_styles_are_joined_and_a_broken_record_costs_no_other(read):
    records = record("<style>H</style><style>2</style>O") + record("<open>") + record("R&D\x0b&#x1;now")
    water, broken, last = read(f"<xml><records>{records}</records></xml>")
    assert (water.paper.title, last.paper.title) == ("H2O", "R&D now")
    assert (broken.where, broken.reason) == ("record 2", "not valid XML: mismatched tag")


def test_tagged_text(read):
    first, second = read("%0 Thesis\n%T Two\nlines\n%A Author, A.\n%D 2030\n%8 May 4\n\n%0 Book\n%T Next\n")
    assert (first.paper.title, first.paper.published) == ("Two lines", date(2030, 5, 4))
    assert (first.paper.authors, second.paper.kind) == (("Author, A.",), "book")
