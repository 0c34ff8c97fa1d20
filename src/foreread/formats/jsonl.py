"""JSON Lines: one paper a line, in the project's own words."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from foreread.formats.drafts import Draft
from foreread.formats.json_values import text_in, texts_in
from foreread.formats.limits import MAX_ENTRY_CHARACTERS, TOO_DEEP, TOO_LONG
from foreread.formats.text import tidy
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
            except (ValueError, RecursionError) as error:
                yield Skipped(where, fault_in(error))
            else:
                yield (where, value) if isinstance(value, dict) else Skipped(where, "not a JSON object")


def fault_in(error: Exception) -> str:
    """Why the JSON decoder gave up."""
    if isinstance(error, RecursionError):
        return TOO_DEEP
    return f"not valid JSON ({getattr(error, 'msg', 'a number is too long').removesuffix(' at')})"


def draft_from_json(fields: Mapping[str, Any], where: str = "") -> Draft:
    return Draft(
        where=where,
        title=text_in(fields, "title"),
        abstract=text_in(fields, "abstract"),
        authors=texts_in(fields, "authors"),
        year=text_in(fields, "year"),
        published=text_in(fields, "published"),
        venue=text_in(fields, "venue"),
        doi=text_in(fields, "doi"),
        arxiv=text_in(fields, "arxiv"),
        url=text_in(fields, "url"),
        kind=text_in(fields, "kind"),
        id=tidy(text_in(fields, "id")),
        reader=text_in(fields, "reader"),
        added=text_in(fields, "added"),
        tags=texts_in(fields, "tags"),
        collections=texts_in(fields, "collections"),
        to_text=tidy,
    )


def paper_from_json(fields: Mapping[str, Any]) -> Paper:
    """The paper, with its id. Raises InvalidValueError, whose text is fit to be the reason for a skip."""
    return draft_from_json(fields).paper()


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
