import pytest

from foreread.corpus.names import person_key, shared_author, venue_key


def test_spellings_of_one_name_have_one_key():
    spellings = ["Auteur, Émile B.", "E. Auteur", "Emile van Auteur", "VAN AUTEUR, E"]
    assert {person_key(name) for name in spellings} == {"e auteur"}


def test_letters_with_a_stroke_count_as_plain_ones():
    assert person_key("Ł. Authør") == person_key("L. Author")


def test_meetings_of_one_venue_have_one_key():
    assert venue_key("Proc. 21st Example Conference, 2019") == venue_key("Proc 3rd example conference")


@pytest.mark.parametrize(
    ("other", "same"), [("A. Author", True), ("Author, Ann", True), ("Abe Author", False), ("others", False)]
)
def test_a_namesake_is_not_a_shared_author(other, same):
    assert shared_author(["others", "Ann Author"], [other]) == ("Ann Author" if same else None)
