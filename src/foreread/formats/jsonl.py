"""JSON Lines: one paper a line, in the project's own words."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from foreread.errors import InvalidValueError
from foreread.formats.dates import publication_date
from foreread.formats.identifiers import clean_arxiv, clean_doi
from foreread.formats.limits import MAX_ENTRY_CHARACTERS, TOO_DEEP, TOO_LONG
from foreread.records import Entry, Paper, Skipped


def objects(lines: Iterable[str]) -> Iterator[tuple[str, dict[str, Any]] | Skipped]:
    """Each line's place and object."""
    for number, line in enumerate(lines, 1):
        where = f"line {number}"
        if len(line) > MAX_ENTRY_CHARACTERS:
            yield Skipped(where, TOO_LONG)
        elif line.strip():
            try:
                value = json.loads(line)
            except RecursionError:
                yield Skipped(where, TOO_DEEP)
            except ValueError as error:
                yield Skipped(where, f"not valid JSON: {getattr(error, 'msg', 'a number is too long')}")
            else:
                yield (where, value) if isinstance(value, dict) else Skipped(where, "not a JSON object")


def paper_from_json(fields: Mapping[str, Any]) -> Paper:
    """The paper, with its id. Raises InvalidValueError, whose text is fit to be the reason for a skip."""
    title = _text(fields, "title")
    if not title:
        raise InvalidValueError("no title")
    year, published = publication_date(_text(fields, "published"))
    return Paper(
        title=title,
        abstract=_text(fields, "abstract"),
        authors=_texts(fields, "authors"),
        year=publication_date(_text(fields, "year"))[0] or year,
        published=published,
        venue=_text(fields, "venue"),
        doi=clean_doi(_text(fields, "doi")),
        arxiv=clean_arxiv(_text(fields, "arxiv")),
        url=_text(fields, "url") or None,
        kind=_text(fields, "kind") or "article",
        id=_text(fields, "id") or None,
    )


def paper_to_json(paper: Paper) -> dict[str, Any]:
    return {
        "id": paper.id,
        "title": paper.title,
        "abstract": paper.abstract,
        "authors": list(paper.authors),
        "year": paper.year,
        "published": paper.published and paper.published.isoformat(),
        "venue": paper.venue,
        "doi": paper.doi,
        "arxiv": paper.arxiv,
        "url": paper.url,
        "kind": paper.kind,
    }


def entry_to_json(entry: Entry) -> dict[str, Any]:
    return {
        **paper_to_json(entry.paper),
        "added": entry.added and entry.added.isoformat(),
        "tags": list(entry.tags),
        "collections": list(entry.collections),
        **({"reader": entry.reader} if entry.reader else {}),
    }


def write(entries: Iterable[Entry]) -> str:
    return "".join(json.dumps(entry_to_json(entry), ensure_ascii=False) + "\n" for entry in entries)


def _text(fields: Mapping[str, Any], name: str) -> str:
    return _scalar(fields.get(name), name)


def _texts(fields: Mapping[str, Any], name: str) -> tuple[str, ...]:
    values = fields.get(name)
    if not isinstance(values, list):
        values = _scalar(values, name).split(";")
    return tuple(text for value in values if (text := _scalar(value, name)))


def _scalar(value: object, name: str) -> str:
    if isinstance(value, str):
        # JSON can spell half of a surrogate pair, which no file or database can hold.
        return (value if value.isascii() else value.encode("utf-8", "replace").decode("utf-8")).strip()
    if isinstance(value, list | dict):
        raise InvalidValueError(f"'{name}' is not text")
    return "" if value is None else str(value)
