"""People's and venues' names, reduced to what most spellings agree on."""

import re
from collections.abc import Sequence

from foreread.folding import fold


def person_key(name: str) -> str:
    """The first initial and the last word of the family name; empty for a name of one word."""
    words = _person_words(name)
    return f"{words[0][0]} {words[-1]}" if len(words) > 1 else ""


def venue_key(name: str) -> str:
    """The name without the year or number of one meeting."""
    return " ".join(_words(re.sub(r"\d+(st|nd|rd|th)\b", "", name)))


def shared_author(authors: Sequence[str], others: Sequence[str]) -> str | None:
    """One of `authors` who is among the `others`: by key, and by given name as far as both spell it out."""
    given_names: dict[str, list[str]] = {}
    for other in filter(person_key, others):
        given_names.setdefault(person_key(other), []).append(_person_words(other)[0])
    for author in authors:
        for theirs in given_names.get(person_key(author), ()):
            own = _person_words(author)[0]
            if own.startswith(theirs) or theirs.startswith(own):
                return author
    return None


def _person_words(name: str) -> list[str]:
    family, comma, given = name.partition(",")
    return _words(f"{given} {family}" if comma else name)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", fold(text))
