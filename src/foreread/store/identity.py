"""Whether two descriptions are of one paper."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from enum import IntEnum
from itertools import islice

from foreread.folding import fold
from foreread.formats.identifiers import clean_arxiv
from foreread.records import Paper

_WORD = re.compile(r"[^\W_]+(?:\+\+|#)?")
_NUMBER = re.compile(r"[0-9]+|(?=[ivx])x{0,3}(?:i[xv]|v?i{0,3})|one|two|three|four|five|six")
_END_OF_TITLE = re.compile(r"[:.?!;(\[–—]| --? ")
_SMALL_WORDS = {"a", "an", "and", "for", "in", "of", "on", "the", "to"}
_PART_WORDS = {"part", "pt", "vol", "volume", "chapter", "book"}
_GENERIC_WORDS = set(
    re.findall(
        r"\w+",
        """abstract acknowledgments acknowledgements afterword an and appendix author authors back background
        book chair chairs comment commentary conclusion conclusions contents correction cover discussion
        editor editorial editors epilogue erratum foreword from front general guest in index introduction
        issue keynote letter matter message note notes of overview page preface program references reply
        response review reviews s section special summary table the this title to untitled welcome""",
    )
)
# arXiv, bioRxiv, SSRN, Research Square, TechRxiv, Preprints.org, OSF, PsyArXiv and ChemRxiv
_PREPRINT_DOI = re.compile(r"10\.(?:1101/[0-9]|(?:48550|2139|21203|36227|20944|31219|31234|26434)/)")
# ACM gives a paper one DOI in its proceedings and another in a newsletter, with the same last number.
_ACM_VOLUME = re.compile(r"(?<=^10\.1145/)[0-9]+\.")
_PREPRINT_VENUE = re.compile(r"rxiv|preprint|\bcorr\b|\bssrn\b|computing research repository", re.IGNORECASE)
_AFTER_A_NAME = re.compile(r".*\.|[A-Z]{1,2}|III|Jr|[0-9]+")  # "Smith JK", "Smith Jr.", DBLP's "Smith 0001"
_YEARS_TO_PUBLICATION = range(-1, 5)
_TELLING_LETTERS = 24  # a title as long as this names its paper without an author
_CUT_OFF_LETTERS = 60  # indexes shorten only long titles
_COMPARED_LETTERS = 300
_SPELLING_RATIO = 0.8


class Likeness(IntEnum):
    NONE = 0
    TITLE = 1
    IDENTIFIER = 2


@dataclass(slots=True)
class Identity:
    """What tells a paper from others, with the spelling taken out."""

    paper: Paper
    words: list[str]
    title: str
    author: str  # the first author's family name
    doi: str | None
    arxiv: str | None

    @classmethod
    def of(cls, paper: Paper) -> "Identity":
        title = words(paper.title.replace("&", " and ")) or [paper.title]
        author = _family_name(paper.authors[0]) if paper.authors else ""
        arxiv = paper.arxiv or (clean_arxiv(paper.doi) if paper.doi and "arxiv" in paper.doi else None)
        return cls(paper, title, "".join(title), author, paper.doi, arxiv)

    @property
    def generic(self) -> bool:
        return _GENERIC_WORDS.issuperset(self.words)

    @property
    def telling(self) -> bool:
        return len(self.title.encode()) >= _TELLING_LETTERS and not self.generic

    @property
    def publisher_doi(self) -> str | None:
        return None if not self.doi or _PREPRINT_DOI.match(self.doi) else self.doi

    @property
    def preprint(self) -> bool:
        if self.publisher_doi:
            return False
        if self.paper.venue:
            return bool(_PREPRINT_VENUE.search(self.paper.venue))
        return bool(self.arxiv or self.doi)


def words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def likeness(a: Identity, b: Identity) -> Likeness:
    same_arxiv = a.arxiv is not None and a.arxiv == b.arxiv
    if same_arxiv or (a.doi is not None and a.doi == b.doi):
        # Preprints are often renamed, whereas one DOI on two titles is a slip.
        renamed = same_arxiv and _same_author(a, b) and not _different_parts(a, b)
        if renamed or alike(a, b):
            return Likeness.IDENTIFIER
    return Likeness.TITLE if a.title == b.title and _same_citation(a, b) else Likeness.NONE


def alike(a: Identity, b: Identity) -> bool:
    """Whether two records with one identifier agree, but for a subtitle or a misspelling."""
    other_authors = bool(a.author and b.author) and not _same_author(a, b)
    if a.title == b.title:
        return not (other_authors and a.generic)
    if other_authors or a.generic or b.generic or _different_parts(a, b):
        return False
    shorter, longer = sorted((a, b), key=lambda identity: len(identity.title))
    if len(shorter.title) >= _CUT_OFF_LETTERS and longer.title.startswith(shorter.title):
        return True
    text = longer.paper.title[:_COMPARED_LETTERS]
    halves = (
        half for end in _END_OF_TITLE.finditer(text) for half in (text[: end.start()], text[end.end() :])
    )
    return _misspelt(a, b) or any("".join(words(half)) == shorter.title for half in islice(halves, 8))


def contradict(ours: Sequence[Identity], theirs: Sequence[Identity]) -> bool:
    """Whether two sets of records have no DOI, arXiv id, year of publication or first author in common."""
    for mine, other in zip(_facts(ours), _facts(theirs), strict=True):
        if mine and other and mine.isdisjoint(other):
            return True
    pairs = [(a, b) for a in ours if a.author for b in theirs if b.author]
    return bool(pairs) and not any(_same_author(a, b) for a, b in pairs)


def versions_of_one_work(a: Identity, b: Identity) -> bool:
    """Looser than `likeness`: a conference paper and its journal version of the same title count too."""
    if a.title != b.title or a.generic:
        return bool(likeness(a, b))
    if not (a.author and b.author):
        return a.telling or bool(likeness(a, b))
    ours, theirs = (set(map(_family_name, one.paper.authors)) for one in (a, b))
    return not ours.isdisjoint(theirs) or bool(likeness(a, b))


def _misspelt(a: Identity, b: Identity) -> bool:
    """Whether the words that only one title has are nearly those that only the other has."""
    ours, theirs = (
        "".join(word for word in one.words if word not in others)[:_COMPARED_LETTERS]
        for one, others in ((a, {*b.words, *_SMALL_WORDS}), (b, {*a.words, *_SMALL_WORDS}))
    )
    return SequenceMatcher(None, ours, theirs).ratio() >= _SPELLING_RATIO


def _facts(identities: Sequence[Identity]) -> list[set[object]]:
    return [
        {_ACM_VOLUME.sub(".", doi) for identity in identities if (doi := identity.publisher_doi)},
        {identity.arxiv for identity in identities if identity.arxiv},
        {identity.paper.year for identity in identities if identity.paper.year and not identity.preprint},
    ]


def _same_citation(a: Identity, b: Identity) -> bool:
    same_year = a.paper.year == b.paper.year
    same_venue = words(a.paper.venue) == words(b.paper.venue)
    if a.generic or not (a.telling or a.author or b.author):
        same_text = a.paper.abstract == b.paper.abstract and a.paper.url == b.paper.url
        same_item = same_text or bool(a.paper.venue and a.author)
        return same_year and same_venue and a.author == b.author and same_item
    if a.author and b.author:
        undated = a.paper.year is None or b.paper.year is None
        return _same_author(a, b) and (same_year or (undated and a.telling) or _published_later(a, b))
    return a.telling and (same_year or _published_later(a, b))


def _published_later(a: Identity, b: Identity) -> bool:
    if a.paper.year is None or b.paper.year is None:
        return False
    gap = b.paper.year - a.paper.year
    return (a.preprint and gap in _YEARS_TO_PUBLICATION) or (b.preprint and -gap in _YEARS_TO_PUBLICATION)


def _same_author(a: Identity, b: Identity) -> bool:
    if not (a.author and b.author):
        return False
    if a.author == b.author:
        return True
    # The family name may come first in one of them, or be double.
    ours, theirs = words(a.paper.authors[0]), words(b.paper.authors[0])
    return (a.author in theirs and b.author in ours) or "".join(ours) == "".join(theirs)


def _family_name(author: str) -> str:
    family, comma, _ = author.partition(",")
    if not comma:
        parts = author.removesuffix(" et al.").split()
        while len(parts) > 1 and _AFTER_A_NAME.fullmatch(parts[-1]):
            parts.pop()
        family = parts[-1] if parts else ""
    return "".join(words(family)[-1:])


def _different_parts(a: Identity, b: Identity) -> bool:
    ours, theirs = ({word for word in one.words if _NUMBER.fullmatch(word)} for one in (a, b))
    return _parts(a.words) != _parts(b.words) or not (ours <= theirs or theirs <= ours)


def _parts(title: list[str]) -> set[str]:
    """What follows "Part" or "Volume", and a number that ends the title."""
    return {
        word
        for place, word in enumerate(title[1:], 1)
        if (title[place - 1] in _PART_WORDS and (len(word) == 1 or _NUMBER.fullmatch(word)))
        or (place == len(title) - 1 and _NUMBER.fullmatch(word))
    }
