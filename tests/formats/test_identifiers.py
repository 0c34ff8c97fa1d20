import pytest

from foreread.formats.identifiers import clean_arxiv, clean_doi


@pytest.mark.parametrize(
    "text",
    [
        "10.1000/A_b",
        "doi:10.1000/a_b.",
        r"{10.1000/a\_b}",
        "https://doi.org/10.1000%2Fa_b?x=1",
        "(10.1000/a_b)",
    ],
)
def test_a_doi_has_one_spelling(text):
    assert clean_doi(text) == "10.1000/a_b"


@pytest.mark.parametrize("text", [None, "", "null", "10.1007", "10.1007/.", "10.1.1.112.9778"])
def test_what_is_no_doi(text):
    assert clean_doi(text) is None


@pytest.mark.parametrize(
    ("text", "arxiv"),
    [
        ("2101.00010v3", "2101.00010"),
        ("arXiv preprint arXiv:2101.00010 [cs]", "2101.00010"),
        ("https://arxiv.org/pdf/2101.00010v1.pdf", "2101.00010"),
        ("10.48550/arXiv.2101.00010", "2101.00010"),
        ("math.GT/0309136", "math/0309136"),
        ("10.1145/2101.00010", None),
        ("2113.00010", None),
    ],
)
def test_an_arxiv_id_has_one_spelling(text, arxiv):
    assert clean_arxiv(text) == arxiv
