"""Where each branch of a tree is drawn: from left to right on a wide screen, as an outline on a narrow one.

A branch is two strokes side by side, the reader's and their community's, so that neither hides the other.
"""

import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import NamedTuple

from foreread.answers.branches import Branch

_LETTER = 6.6  # a generous mean width, since the reader's fonts are unknown
_LINE = 14
_ROW = 30  # the least room for a tip
_CLEARANCE = 14  # between a branch's name, which is bold, and the fork after it


class Stroke(NamedTuple):
    path: str
    width: float


@dataclass(frozen=True)
class Mark:
    branch: Branch
    mine: Stroke
    theirs: Stroke
    x: float  # where it ends
    y: float
    text_x: float
    lines: list[str]
    is_tip: bool

    def text_y(self, lines_below: int) -> float:
        """Beside a tip, or else above the branch."""
        last = 4.5 + _LINE / 2 * (len(self.lines) - 1) if self.is_tip else -self.mine.width - 6
        return round(self.y + last - _LINE * lines_below, 1)

    @property
    def target(self) -> tuple[int, int, int, int]:
        """The left, top, width and height of what can be clicked, which is more than the name's letters."""
        right = self.text_x + _LETTER * max(map(len, self.lines)) + _CLEARANCE
        if self.is_tip:
            left, top, bottom = self.x - 15, self.y - _ROW / 2, self.y + _ROW / 2
        else:
            left, top, bottom = self.text_x - 6, self.text_y(len(self.lines) - 1) - _LINE, self.y + 5
        return round(left), round(top), round(right - left), round(bottom - top)

    @property
    def my_disc(self) -> str:
        return self._disc(self.branch.mine, (1,) if self.branch.theirs else (0, 1))

    @property
    def their_disc(self) -> str:
        return self._disc(self.branch.theirs, (0,) if self.branch.mine else (0, 1))

    def _disc(self, share: float, halves: tuple[int, ...]) -> str:
        """0 is the lower half and 1 the upper. Whoever is alone at a tip has both."""
        radius = round(3 + 10 * share**0.5, 1)
        left = f"M{self.x - radius:.1f} {self.y}"
        return "".join(f"{left}a{radius} {radius} 0 0 {half} {2 * radius} 0z" for half in halves if share)


@dataclass(frozen=True)
class Picture:
    width: int
    height: int
    root: tuple[float, float]
    marks: list[Mark]  # each before its children


def wide(root: Branch) -> Picture:
    """A branch carries its name, and each tip has a row. Room that names do not need goes to the bends."""
    width, edge, thickness, heights = 820, 14, _thickness(root, 9), _heights(root)
    levels = list(_levels(root.children))
    names = [_room([it for it in level if it.children], 152) + _CLEARANCE for level in levels[:-1]]
    tips = _room(levels[-1] if levels else [], 290) + 36
    bend = min((width - edge - sum(names) - tips) / max(len(levels), 1), 220)

    def marks(parent: Branch, left: float, level: int) -> Iterator[Mark]:
        for branch in parent.children:
            above, y, is_tip = heights[id(parent)], heights[id(branch)], not branch.children
            start = left + bend
            end = start + (10 if is_tip else names[level])
            strokes = _both(branch, thickness, partial(_curve, left, above, start, y, end))
            text_x, room = (end + 17, width - end - 24) if is_tip else (start, end - start - _CLEARANCE)
            yield Mark(branch, *strokes, end, y, text_x, _lines(branch, room), is_tip)
            yield from marks(branch, end, level + 1)

    return Picture(
        width, round(max(heights.values()) + 24), (edge, heights[id(root)]), list(marks(root, edge, 0))
    )


def narrow(root: Branch) -> Picture:
    """Every concept has a row, indented under its parent."""
    width, edge, row, indent = 340, 9, 38, 23
    thickness, rows = _thickness(root, 4), count(1)

    def marks(parent: Branch, left: float, above: float) -> Iterator[Mark]:
        for branch in parent.children:
            x, y = left + indent, edge + row * next(rows)
            strokes = _both(branch, thickness, partial(_elbow, left, above, x, y))
            yield Mark(branch, *strokes, x, y, x + 16, _lines(branch, width - x - 20), is_tip=True)
            yield from marks(branch, x, y)

    drawn = list(marks(root, edge, edge))
    return Picture(width, row * next(rows), (edge, edge), drawn)


def _heights(root: Branch) -> dict[int, float]:
    """By each branch's `id`. Tips of different parents stand apart, leaving room for the names between."""
    gap, y = 20, 10.0
    heights: dict[int, float] = {}
    last_parent = root

    def place(branch: Branch, parent: Branch) -> None:
        nonlocal y, last_parent
        for child in branch.children:
            place(child, branch)
        if branch.children:
            heights[id(branch)] = (heights[id(branch.children[0])] + heights[id(branch.children[-1])]) / 2
        else:
            y += _ROW + (gap if heights and parent is not last_parent else 0)
            heights[id(branch)], last_parent = y, parent

    place(root, root)
    return heights


def _curve(left: float, above: float, start: float, y: float, end: float, aside: float) -> str:
    """`aside` moves it to the right of the way it goes, or to the left if negative."""
    middle = (left + start) / 2 - aside * max(-1, min((y - above) / (start - left), 1))
    above, y = round(above + aside, 1), round(y + aside, 1)
    return f"M{left:.0f} {above}C{middle:.1f} {above} {middle:.1f} {y} {start:.0f} {y}H{end:.0f}"


def _elbow(left: float, above: float, x: float, y: float, aside: float) -> str:
    down, across = left - aside, y + aside
    return f"M{down:.1f} {above}V{y - 14}Q{down:.1f} {across:.1f} {left + 14} {across:.1f}H{x}"


def _both(
    branch: Branch, thickness: Callable[[float], float], path: Callable[[float], str]
) -> tuple[Stroke, Stroke]:
    mine, theirs = thickness(branch.mine), thickness(branch.theirs)
    return Stroke(path(-mine / 2), mine), Stroke(path(theirs / 2), theirs)


def _thickness(root: Branch, thickest: float) -> Callable[[float], float]:
    most = max((max(child.mine, child.theirs) for child in root.children), default=0) or 1
    return lambda share: round(1 + (thickest - 1) * share / most, 1) if share else 0


def _levels(branches: list[Branch]) -> Iterator[list[Branch]]:
    while branches:
        yield branches
        branches = [child for branch in branches for child in branch.children]


def _room(branches: list[Branch], most: float) -> float:
    return min(max((len(_label(branch)) for branch in branches), default=0) * _LETTER + 8, most)


def _label(branch: Branch) -> str:
    return branch.concept.label if branch.concept else ""


def _lines(branch: Branch, room: float) -> list[str]:
    label, letters = _label(branch), int(room / _LETTER)
    return [label] if len(label) <= letters else textwrap.wrap(label, letters, max_lines=2, placeholder="…")
