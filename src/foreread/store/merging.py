"""Which records make one paper, and what that paper then says. Nothing here touches the database.

A private record has no say in either, except for its own reader.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from foreread.records import Paper
from foreread.store.identity import Identity, Likeness, alike, contradict, likeness
from foreread.store.rows import Record, Role

COMPARED_RECORDS = 32  # for each paper or search key, so that a crowd of look-alikes costs linear time


def homes(record: Record, papers: Mapping[int, Sequence[Record]]) -> tuple[int | None, list[int]]:
    """The paper that the record joins, if any, and the others that it shows to be the same paper."""
    ranked = []
    hidden = []
    for key, members in papers.items():
        if seen := [member for member in members if _sees(record, member)]:
            if fit := _fit(record, seen):
                held = any(member.reader == record.reader for member in seen)
                ranked.append((-fit, not held, key, seen))
        elif record.public and (fit := _fit(record, members)):
            hidden.append((fit, key, members))
    ranked.sort(key=lambda match: match[:3])

    home = ranked[0][2] if ranked else None
    together = [record, *ranked[0][3]] if ranked else [record]
    others = []
    for misfit, _, key, seen in ranked[1:]:
        may_move = record.public or not any(member.public or member.reader is None for member in seen)
        if may_move and _compatible(together, seen, -misfit):
            others.append(key)
            together += seen
    # A private data set's paper keeps its id, which only a public record of the same id can promise.
    ids = {member.id for member in together}
    for fit, key, members in hidden:
        may_move = all(member.role != Role.DATA_SET or member.id in ids for member in members)
        if may_move and _compatible(together, members, fit):
            others.append(key)
    return home, others


def regroup(records: Sequence[Record]) -> list[list[Record]]:
    """The papers that these records would make if they arrived now."""
    groups: dict[int, list[Record]] = {}
    for record in sorted(records, key=lambda record: (not record.public, -record.role, record.key)):
        home, others = homes(record, {key: _compared(group) for key, group in groups.items()})
        group = groups.setdefault(record.key if home is None else home, [])
        for other in others:
            group += groups.pop(other)
        group.append(record)
    return list(groups.values())


def speakers(records: Sequence[Record]) -> list[Record]:
    """Those of a paper's records that everyone who may see the paper may see."""
    held = [record for record in records if record.role != Role.EXTRA]
    return (
        [record for record in held if record.public]
        or [record for record in held if record.role == Role.DATA_SET]
        or held
    )


def describe(records: Sequence[Record]) -> Paper:
    """The fullest metadata. A data set leads, then a published version, the fullest record, the newest."""
    if any(record.role > Role.COPY for record in records):
        records = [record for record in records if record.role != Role.COPY]
    if len(records) == 1:
        return records[0].paper
    ranked = sorted(records, key=_authority, reverse=True)
    best = ranked[0]
    papers = [record.paper for record in ranked]
    with_subtitles = [one.identity for one in ranked if one.identity.title.startswith(best.identity.title)]
    fullest: Identity = max(with_subtitles, key=lambda identity: len(identity.title))
    year = next((paper.year for paper in papers if paper.year), None)
    return replace(
        best.paper,
        title=best.paper.title if best.role == Role.DATA_SET else fullest.paper.title,
        abstract=max((paper.abstract for paper in papers), key=len),
        authors=max((paper.authors for paper in papers), key=lambda names: (len(names), len("".join(names)))),
        year=year,
        published=next((paper.published for paper in papers if paper.published and paper.year == year), None),
        venue=next((paper.venue for paper in papers if paper.venue), ""),
        doi=next((paper.doi for paper in papers if paper.doi), None),
        arxiv=next((paper.arxiv for paper in papers if paper.arxiv), None),
        url=next((paper.url for paper in papers if paper.url), None),
    )


def _authority(record: Record) -> tuple[int, bool, int, int]:
    paper = record.paper
    facts = paper.abstract, paper.authors, paper.year, paper.venue, paper.doi
    published = bool(paper.venue or paper.doi) and not record.identity.preprint
    return record.role, published, sum(map(bool, facts)), record.key


def _compared(group: list[Record]) -> list[Record]:
    if len(group) <= 2 * COMPARED_RECORDS:
        return group
    return group[:COMPARED_RECORDS] + group[-COMPARED_RECORDS:]


def _sees(record: Record, other: Record) -> bool:
    if record.role == Role.DATA_SET and not record.public:
        return other.id == record.id and (other.public or other.role == Role.DATA_SET)
    if other.public or record.public:
        return other.public
    return record.reader == other.reader or record.reader in other.holders


def _fit(record: Record, members: Sequence[Record]) -> int:
    """How surely the record belongs with the members; 0 if it does not."""
    if _kept_apart([record], members):
        return 0
    for member in members:
        if member.id == record.id and (record.id_given or member.id_given) and _agree(record, member):
            return Likeness.IDENTIFIER + 1
    fit = max(likeness(record.identity, member.identity) for member in members)
    if fit == Likeness.TITLE and contradict([record.identity], [member.identity for member in members]):
        return 0
    return fit


def _agree(a: Record, b: Record) -> bool:
    if a.paper == b.paper:
        return True
    # Data sets number their papers alike, so an id that they share counts for less than a DOI.
    return alike(a.identity, b.identity) and (
        bool(likeness(a.identity, b.identity))
        or (a.identity.telling and b.identity.telling and not contradict([a.identity], [b.identity]))
        or (a.identity.title == b.identity.title and a.paper.year == b.paper.year and not a.identity.generic)
    )


def _compatible(ours: Sequence[Record], theirs: Sequence[Record], fit: int) -> bool:
    identities = ([record.identity for record in records] for records in (ours, theirs))
    return not _kept_apart(ours, theirs) and (fit > Likeness.TITLE or not contradict(*identities))


def _kept_apart(ours: Sequence[Record], theirs: Sequence[Record]) -> bool:
    """Papers that one source gave different ids, or that two data sets did, each keep their own."""
    return any(
        a.id != b.id and (a.import_ == b.import_ or a.role == b.role == Role.DATA_SET)
        for a in ours
        if a.id_given
        for b in theirs
        if b.id_given
    )
