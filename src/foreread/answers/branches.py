"""One reader's tree, cut down to what a picture can show, with its history and a concept's papers."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from functools import lru_cache

import numpy as np

from foreread.answers.concepts import concept_named
from foreread.answers.shares import Grid, Named, closest, greatest, named, reaches, reader_shares, shares_of
from foreread.answers.view import View
from foreread.arrays import Floats, Ints, Mask
from foreread.corpus import Corpus
from foreread.corpus.days import UNDATED, months_after
from foreread.records import Paper
from foreread.taxonomy.tree import Taxonomy

LEVELS = 3  # drawn at once; zooming in shows deeper ones
_COMMUNITY_COUNTS = 0.8  # against the reader's own share, in choosing what to draw
_MOST_PERIODS = 10
_HISTORY_ROWS = 12
_LISTED = 5
_TOP = -1  # stands for the root above all top concepts

Outline = tuple[tuple[Named, "Outline"], ...]


@dataclass(frozen=True, slots=True)
class Branch:
    concept: Named | None  # None for the root of the whole tree
    mine: float  # the share of the reader's papers on the concept or beneath it
    theirs: float  # the mean of the same among their neighbours
    children: list["Branch"] = field(default_factory=list)
    goes_on: bool = False  # whether zooming in would show branches beneath it


@dataclass(frozen=True, slots=True)
class Period:
    label: str
    end: date  # the day after it


@dataclass(frozen=True, slots=True)
class Opened:
    branch: Branch
    held: int
    latest: list[Paper]  # of the reader's
    unread: list[Paper]  # the most read among the reader's neighbours, and then among everybody


@dataclass(frozen=True, slots=True)
class TreeView:
    papers: int
    undated: int  # reads that count from their paper's publication
    neighbours: int
    path: list[Named]  # from a top concept down to the root of the picture
    root: Branch
    cut: bool  # whether there is more to draw
    periods: list[Period]
    history: Grid
    opened: Opened | None
    ahead: list[Branch]  # where the community has read the most more than the reader


def tree_view(view: View, concept_name: str | None, leaves: int, back: int) -> TreeView:
    """The branches are always today's, so that they stay in place while going `back` changes their shares."""
    corpus, reader = view.corpus, view.readers
    marks, children = corpus.derived(reaches), _children(corpus.taxonomy)
    community = corpus.histories[closest(view, reader)[0]]

    def shares(known: Corpus) -> tuple[Floats, Floats]:
        mine, theirs = (reader_shares(marks, known.past(some)) for some in (reader, community))
        return mine[0], theirs.sum(axis=0) / max(theirs.any(axis=1).sum(), 1)

    mine, theirs = shares(corpus)
    interest = np.maximum(mine, _COMMUNITY_COUNTS * theirs)
    concept = concept_named(corpus.taxonomy, concept_name) if concept_name else _TOP
    root = (
        concept if concept == _TOP or interest[children[concept]].any() else _parent(corpus.taxonomy, concept)
    )
    drawn, cut = _worth_drawing(corpus, root, interest, leaves)
    lead = (theirs - mine) * corpus.derived(_leaves)
    ahead = [Branch(named(corpus, it), float(mine[it]), float(theirs[it])) for it in greatest(lead, _LISTED)]
    opened = None
    if concept != _TOP:
        drawn.add(concept)
        today = Branch(named(corpus, concept), float(mine[concept]), float(theirs[concept]))
        opened = _opened(view, concept, today, community.papers)
    days = reader.likely_days(corpus.catalogue.published)
    periods = _periods(days[days != UNDATED])
    if back and periods:
        few = replace(corpus, histories=community)  # everybody's past would take far longer to work out
        mine, theirs = shares(few.as_of(periods[max(len(periods) - 1 - back, 0)].end))

    def branch(at: int) -> Branch:
        below = [branch(child) for child in sorted(drawn & {*children[at]}, key=lambda it: -interest[it])]
        if at == _TOP:
            return Branch(None, 1, 1, below)
        return Branch(
            named(corpus, at), float(mine[at]), float(theirs[at]), below, bool(interest[children[at]].any())
        )

    return TreeView(
        papers=len(reader.papers),
        undated=int((reader.days == UNDATED).sum()),
        neighbours=len(community),
        path=[named(corpus, it) for it in _way_up(corpus, root)][::-1],
        root=branch(root),
        cut=cut,
        periods=periods,
        history=_history(corpus, root, reader.papers[days != UNDATED], days[days != UNDATED], periods),
        opened=opened,
        ahead=ahead,
    )


def held_on(view: View, concept_name: str) -> set[str]:
    corpus = view.corpus
    on_it = corpus.derived(_papers_by_concept)[concept_named(corpus.taxonomy, concept_name)]
    return set(corpus.catalogue.ids_of(np.intersect1d(on_it, view.readers.papers)))


@lru_cache(maxsize=1)
def outline(taxonomy: Taxonomy) -> Outline:
    def beneath(concept: int, levels: int) -> Outline:
        below = sorted(children[concept] if levels else [], key=lambda it: taxonomy.labels[it].casefold())
        return tuple((Named(taxonomy.ids[it], taxonomy.labels[it]), beneath(it, levels - 1)) for it in below)

    children = _children(taxonomy)
    return beneath(_TOP, LEVELS)


def _parent(taxonomy: Taxonomy, concept: int) -> int:
    return next(iter(taxonomy.parents[concept]), _TOP)


def _way_up(corpus: Corpus, concept: int) -> Iterator[int]:
    while concept != _TOP:
        yield concept
        concept = _parent(corpus.taxonomy, concept)


@lru_cache(maxsize=1)
def _children(taxonomy: Taxonomy) -> dict[int, list[int]]:
    children: dict[int, list[int]] = {concept: [] for concept in range(_TOP, len(taxonomy))}
    for concept in range(len(taxonomy)):
        children[_parent(taxonomy, concept)].append(concept)
    return children


def _leaves(corpus: Corpus) -> Mask:
    children = _children(corpus.taxonomy)
    return np.array([not children[concept] for concept in range(len(corpus.taxonomy))])


def _worth_drawing(corpus: Corpus, root: int, interest: Floats, leaves: int) -> tuple[set[int], bool]:
    """The concepts of most interest beneath the root, up to so many tips, and whether any are left."""
    children, levels = _children(corpus.taxonomy), {root: 0}
    forks: set[int] = set()
    # No concept is of more interest than its parent, and ties keep the taxonomy's order: parents first.
    for concept in greatest(interest, len(interest)):
        parent = _parent(corpus.taxonomy, concept)
        if levels.get(parent, LEVELS) == LEVELS:
            continue
        has_room = len(levels) - len(forks) < leaves
        stands_for_its_parent = parent not in forks and interest[concept] > interest[parent] / 2
        if has_room or stands_for_its_parent:
            levels[concept] = levels[parent] + 1
            forks.add(parent)
    beneath = (child for concept, level in levels.items() if level < LEVELS for child in children[concept])
    return set(levels), any(interest[child] and child not in levels for child in beneath)


def _periods(days: Ints) -> list[Period]:
    """Months, quarters or years, whichever fit; the first takes in whatever lies before the last ten."""
    if not len(days):
        return []
    # A few old classics, dated by their publication, must not stretch the scale.
    early = np.quantile(days, 0.05, method="lower")
    first, last = date.fromordinal(int(early)), date.fromordinal(int(days.max()))
    start, stop = first.year * 12 + first.month - 1, last.year * 12 + last.month - 1
    steps = (12, 24, 36) if first.month == last.month == 1 else (1, 3, 12, 24, 36)
    step = next((step for step in steps if stop // step - start // step < _MOST_PERIODS), steps[-1])
    periods = []
    for number in range(start // step, stop // step + 1)[-_MOST_PERIODS:]:
        year, month = divmod(max(number * step, 12), 12)
        begins = date(year, month + 1, 1)
        labels = {1: f"{begins:%b} {year}", 3: f"Q{month // 3 + 1} {year}", 12: str(year)}
        years = f"{year}–{(year + step // 12 - 1) % 100:02}"
        periods.append(Period(labels.get(step, years), months_after(begins, step)))
    return periods


def _history(corpus: Corpus, root: int, papers: Ints, days: Ints, periods: list[Period]) -> Grid:
    """The concepts that weigh most beneath the root, in the order in which the reader turned to them."""
    when = np.searchsorted([period.end.toordinal() for period in periods[:-1]], days, side="right")
    shares = shares_of(corpus.carries, papers, when, len(periods))
    weights = np.bincount(when, minlength=len(periods)) ** 0.5 @ shares
    steps_up = corpus.taxonomy.steps_up
    beneath = [it for it in greatest(weights, len(weights)) if root == _TOP or root in steps_up[it]]
    rows = sorted(
        beneath[:_HISTORY_ROWS], key=lambda it: np.average(range(len(periods)), weights=shares[:, it])
    )
    return Grid(
        [period.label for period in periods], [(named(corpus, it), shares[:, it].tolist()) for it in rows]
    )


def _opened(view: View, concept: int, branch: Branch, community_reads: Ints) -> Opened:
    corpus, reader = view.corpus, view.readers
    on_it: Mask = np.zeros(len(corpus.catalogue), bool)
    by_concept = corpus.derived(_papers_by_concept)
    on_it[by_concept[concept]] = True
    held = on_it[reader.papers]
    newest_first = np.argsort(-reader.likely_days(corpus.catalogue.published)[held], kind="stable")
    latest = reader.papers[held][newest_first[:_LISTED]]

    ((_, steering),) = view.groups()
    on_it[reader.papers] = False
    others = np.flatnonzero(on_it & steering.allowed)
    nearby = np.bincount(community_reads, minlength=len(on_it))[others]
    unread = others[np.argsort(-nearby * len(corpus.histories) - corpus.popularity[others])[:_LISTED]]
    papers = view.papers(np.concatenate([latest, unread]))
    lists = ([papers[row] for row in rows.tolist() if row in papers] for rows in (latest, unread))
    return Opened(branch, int(held.sum()), *lists)


def _papers_by_concept(corpus: Corpus) -> list[Ints]:
    columns = corpus.derived(reaches).tocsc()
    return np.split(columns.indices, columns.indptr[1:-1])
