from hypothesis import given
from hypothesis import strategies as st

from foreread.classify.terms import terms


def test_terms_are_stems_and_pairs_that_span_no_stop_word_or_punctuation():
    found = terms("Drawing graphs of 12 Bézier curves: 3D-printing")
    assert found == [
        "draw",
        "graph",
        "bezier",
        "curv",
        "3d",
        "print",
        "draw graph",
        "bezier curv",
        "3d print",
    ]


@given(st.text(), st.text())
def test_sentences_do_not_change_each_others_terms(first, second):
    assert sorted(terms(f"{first} . {second}")) == sorted(terms(first) + terms(second))
