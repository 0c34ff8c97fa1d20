"""The authors in a citation graph as readers: what each has read, and how close they are to a library."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date

from foreread.sources.source import Author, CitingWork
from foreread.store.identity import words

MOST_MEMBERS = 1000
_MOST_AUTHORS_OF_A_WORK = 25  # in a larger collaboration, a reference says little about any one author
_NEARLY_ALL = 0.9
_HALF_LIFE_YEARS = 3


@dataclass(slots=True)
class Member:
    author: Author
    reads: dict[str, date | None] = field(default_factory=dict)  # each work, with its first citation
    wrote: set[str] = field(default_factory=set)
    closeness: float = 0

    @property
    def name(self) -> str:
        """With the id, since names are shared, and so that no reader here is taken for an author."""
        return f"{self.author.name} ({self.author.id})".strip()


def choose_members(
    works: Mapping[str, CitingWork], library: Collection[str], selves: Iterable[str]
) -> list[Member]:
    """The authors who cite the library, closest first, without those who are or may be the reader.

    Closeness is the cosine of an author's references with the library, where a work that few cite counts
    for more. `selves` are names and ORCIDs.
    """
    everyone = _histories(works.values())
    citers = Counter(work for member in everyone for work in member.reads if work in library)
    rarity = {work: math.log(1 + len(everyone) / count) for work, count in citers.items()}
    shared = {member.author.id: [work for work in member.reads if work in library] for member in everyone}
    themselves = authors_among(works.values(), selves)
    likeliest = max(everyone, key=lambda member: len(shared[member.author.id]), default=None)
    if (
        likeliest
        and 2 * len(shared[likeliest.author.id]) > len(library)
        and not likeliest.wrote.isdisjoint(library)
    ):
        themselves.add(likeliest.author.id)
    members = []
    for member in everyone:
        common = shared[member.author.id]
        # Whoever cites hardly anything else is the reader, or has nothing to show them.
        if 0 < len(common) < _NEARLY_ALL * len(member.reads) and member.author.id not in themselves:
            member.closeness = sum(rarity[work] for work in common) / math.sqrt(len(member.reads))
            members.append(member)
    return sorted(members, key=lambda member: (-member.closeness, member.author.id))[:MOST_MEMBERS]


def wanted_references(members: Iterable[Member], had: Collection[str]) -> list[str]:
    """The works still to fetch, first those that many close authors have cited lately."""
    days = [(work, member.closeness, day) for member in members for work, day in member.reads.items()]
    newest = max((day for *_, day in days if day), default=date.min)
    worth: dict[str, float] = defaultdict(float)
    for work, closeness, day in days:
        if work not in had:
            worth[work] += closeness * 0.5 ** ((newest - (day or newest)).days / 365 / _HALF_LIFE_YEARS)
    return sorted(worth, key=lambda work: (-worth[work], work))


def authors_among(works: Iterable[CitingWork], selves: Iterable[str]) -> set[str]:
    """The ids of the authors with one of these names or ORCIDs."""
    selves = set(selves)
    spellings = {spelling for name in selves if (spelling := _spelling(name))}
    authors = {author for work in works for author in work.authors}
    return {author.id for author in authors if author.orcid in selves or _spelling(author.name) in spellings}


def _spelling(name: str) -> frozenset[str]:
    """The same in any order, and with or without middle initials."""
    parts = words(name)
    full = [part for part in parts if len(part) > 1]
    return frozenset(full if len(full) > 1 else parts)


def _histories(works: Iterable[CitingWork]) -> list[Member]:
    members: dict[str, Member] = {}
    for work in sorted(works, key=lambda work: (work.published or date.max, work.id)):
        if len(work.authors) <= _MOST_AUTHORS_OF_A_WORK:
            for author in work.authors:
                member = members.get(author.id) or members.setdefault(author.id, Member(author))
                member.wrote.add(work.id)
                for cited in work.cited:
                    member.reads.setdefault(cited, work.published)
    return list(members.values())
