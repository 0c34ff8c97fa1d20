"""The BibSonomy dump: MySQL's tab-separated files `tas`, a row for each tag of a post, and `bibtex`."""

import logging
import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from pathlib import Path

from foreread.errors import ForereadError, InvalidValueError
from foreread.formats.dates import parse_date
from foreread.formats.drafts import Draft
from foreread.formats.kinds import kind_named
from foreread.formats.limits import MAX_ENTRY_CHARACTERS, TOO_LONG
from foreread.formats.streams import find_file, stream_lines
from foreread.progress import track
from foreread.records import Entry, Read, Skipped

logger = logging.getLogger(__name__)

_COLUMNS = {
    "tas": "user tag content_id content_type date",
    "bibtex": """content_id journal volume chapter edition month day booktitle howPublished institution
        organization publisher address school series bibtexKey url type description annote note pages bKey
        number crossref misc abstract simhash0 simhash1 simhash2 entrytype title author editor year""",
}
_PUBLICATION = "2"
_UNKNOWN_DAY = date(1815, 12, 10)
_CELL = re.compile(r"((?:[^\\\t]++|\\.)*+)\t", re.DOTALL)
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "b": "", "0": "", "Z": ""}
_DOI = re.compile(r"\bdoi\s*=\s*[{\"]([^}\"]{1,300})", re.IGNORECASE)

# The paper does not say how it told users in computing from the rest, so this is our reading: at least half
# of a user's posts appeared somewhere that names computing, or one of its societies, series or indexes.
_PLACE_OF_PUBLICATION = ("journal", "booktitle", "series", "publisher", "organization", "school", "url")
_COMPUTING = re.compile(
    r"""comput|informati[ck]|information\ (?:sys|retr|proc|sci|tech)|software|programming|algorithm|robot
    |artificial\ intel|machine\ learn|pattern\ recog|data\ (?:min|eng)|database|knowledge\ (?:disc|eng)
    |semantic\ web|web\ semantics|world\ wide\ web|internet|multimedia|hypertext|cryptol|dblp|ceur-ws
    |\b(?:acm|ieee|usenix|aaai|ijcai|lncs|corr|acl|nips|icml)\b""",
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True)
class Selection:
    """Which posts to take. A range of dates leaves out the undated."""

    since: date | None = None
    before: date | None = None
    computing: bool = False

    def __bool__(self) -> bool:
        return bool(self.since or self.before or self.computing)

    def includes(self, day: date | None) -> bool:
        if day is None:
            return not (self.since or self.before)
        return (self.since or date.min) <= day < (self.before or date.max)


@dataclass(slots=True)
class _Post:
    user: str
    day: date | None
    paper: str | None = None  # its simhash1, which is the same for all users
    fullness: int = 0
    computing: bool = False


def is_dump(folder: Path) -> bool:
    return all(find_file(folder, name) for name in _COLUMNS)


class Dump:
    """Holds a few facts for each selected post, and streams the text."""

    def __init__(self, folder: Path, selection: Selection) -> None:
        self._folder = folder
        self._skipped: list[Skipped] = []
        self._posts = self._posts_in_range(selection)
        self._find_papers()
        if selection.computing:
            self._keep_users_in_computing()
        if not self._posts:
            cause = f"{self._skipped[0].where}: {self._skipped[0].reason}" if self._skipped else None
            raise ForereadError(f"{folder} has no posts to import ({cause or 'widen the selection'}).")

    def papers(self) -> Iterator[Entry | Skipped]:
        """Each paper once, as the user who said most about it described it."""
        fullest = {post.paper: post for post in sorted(self._posts.values(), key=lambda post: post.fullness)}
        for row in self._rows("bibtex"):
            if isinstance(row, Skipped):
                continue
            post = self._posts.get(row["content_id"])
            if post and post.paper and fullest.get(post.paper) is post:
                del fullest[post.paper]
                try:
                    yield Entry(_draft(row).paper(), row["where"])
                except InvalidValueError as error:
                    yield Skipped(row["where"], str(error))
        yield from self._skipped

    def reads(self) -> Iterator[Read | Skipped]:
        for content_id, post in self._posts.items():
            if post.paper:
                yield Read(post.user, post.paper, post.day, f"post {content_id}")
            else:
                yield Skipped(f"post {content_id}", "the bibtex file does not describe it")

    def _posts_in_range(self, selection: Selection) -> dict[str, _Post]:
        posts: dict[str, _Post] = {}
        for row in track(self._rows("tas"), "Reading posts"):
            if isinstance(row, Skipped):
                self._skipped.append(row)
            elif row["content_type"] == _PUBLICATION and row["content_id"] not in posts:
                day = _day(row["date"][:10])
                if selection.includes(day):
                    posts[row["content_id"]] = _Post(sys.intern(row["user"]), day)
        return posts

    def _find_papers(self) -> None:
        for row in track(self._rows("bibtex"), "Matching posts to papers"):
            if isinstance(row, Skipped):
                self._skipped.append(row)
            elif post := self._posts.get(row["content_id"]):
                post.paper = row["simhash1"].strip()
                post.fullness = len(row["title"]) and len(row["title"]) + len(row["abstract"])
                post.computing = any(_COMPUTING.search(row[field]) for field in _PLACE_OF_PUBLICATION)

    def _keep_users_in_computing(self) -> None:
        lead: Counter[str] = Counter()
        for post in self._posts.values():
            lead[post.user] += 1 if post.computing else -1
        self._posts = {key: post for key, post in self._posts.items() if lead[post.user] >= 0}
        kept = sum(posts >= 0 for posts in lead.values())
        logger.info(
            f"{kept:,} of {len(lead):,} users are in computing, going by where their papers appeared."
        )

    def _rows(self, name: str) -> Iterator[dict[str, str] | Skipped]:
        columns = _COLUMNS[name].split()
        for number, text in _records(find_file(self._folder, name) or self._folder / name):
            where = f"{name} line {number}"
            if len(text) > MAX_ENTRY_CHARACTERS:
                yield Skipped(where, TOO_LONG)
            elif len(cells := _cells(text)) != len(columns):
                yield Skipped(where, f"{len(cells)} columns instead of {len(columns)}")
            else:
                yield dict(zip(columns, cells, strict=True), where=where)


def _records(path: Path) -> Iterator[tuple[int, str]]:
    """Each row's first line number and text. A backslash at the end of a line continues the row."""
    parts: list[str] = []
    start = size = 0
    for number, line in enumerate(stream_lines(path, errors="replace", newline="\n"), 1):
        start = start or number
        if size <= MAX_ENTRY_CHARACTERS:
            parts.append(line)
            size += len(line)
        if line.endswith("\\\n") and (len(line) - len(line[:-1].rstrip("\\"))) % 2 == 0:
            continue
        if (text := "".join(parts).removesuffix("\n")).strip():
            yield start, text
        parts, start, size = [], 0, 0
    if parts:
        yield start, "".join(parts)


def _cells(text: str) -> list[str]:
    cells = _CELL.findall(text + "\t\t")[:-1] if "\\\t" in text else text.split("\t")
    return ["" if cell == "\\N" else _unescape(cell) if "\\" in cell else cell for cell in cells]


def _unescape(cell: str) -> str:
    return _ESCAPE.sub(lambda found: _ESCAPED.get(found[1], found[1]), cell)


@lru_cache(maxsize=2**14)
def _day(text: str) -> date | None:
    day = parse_date(text)
    return None if day == _UNKNOWN_DAY else day


def _draft(row: dict[str, str]) -> Draft:
    from foreread.formats.bibtex import to_text

    doi = _DOI.search(row["misc"])
    return Draft(
        id=row["simhash1"].strip(),
        title=row["title"],
        abstract=row["abstract"],
        authors=" ".join((row["author"] or row["editor"]).split()).split(" and "),
        year=row["year"],
        published=f"{row['year'].strip()}{'-' if row['month'].isdigit() else ' '}{row['month']}",
        venue=row["journal"] or row["booktitle"],
        doi=doi[1] if doi else "",
        url=row["url"],
        kind=kind_named(row["entrytype"]),
        to_text=to_text,
    )
