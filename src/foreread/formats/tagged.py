"""The layout that RIS and EndNote's tagged text share: a tag, its value, and lines that carry it on."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from foreread.formats.files import lines_of


@dataclass(slots=True)
class Tagged:
    where: str
    values: dict[str, list[list[str]]] = field(default_factory=lambda: defaultdict(list))  # lines of each

    def texts(self, tag: str) -> list[str]:
        """One text for each time that the tag is used."""
        return [text for lines in self.values.get(tag, ()) if (text := " ".join(lines).strip())]

    def lines(self, tag: str) -> list[str]:
        return [line for lines in self.values.get(tag, ()) for line in lines if line]

    def first(self, *tags: str) -> str:
        return next((text for tag in tags for text in self.texts(tag)), "")


def records(text: str, tag_line: re.Pattern[str], opening: str, closing: str | None) -> Iterator[Tagged]:
    """A record also ends where the next opens, or with the file. Text between records is passed over."""
    record: Tagged | None = None
    lines: list[str] = []
    for number, line in enumerate(lines_of(text), 1):
        if not (found := tag_line.match(line)):
            lines += filter(None, [line.strip()])
            continue
        tag, lines = found[1], [line[found.end() :].strip()]
        if record and (tag == closing or (tag == opening and opening in record.values)):
            yield record
            record = None
        if tag != closing:
            if record is None or (tag == opening and not record.first("TI", "T1", "T")):
                record = Tagged(f"line {number}")
            record.values[tag].append(lines)
    if record and (opening in record.values or record.first("TI", "T1", "T")):
        yield record
