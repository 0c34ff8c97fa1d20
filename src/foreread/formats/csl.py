"""CSL-JSON. What it has no variable for goes into its `custom` object."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

from foreread.formats.drafts import Draft, month_or_day
from foreread.formats.json_values import as_text, list_in, object_in, text_in, texts_in
from foreread.formats.kinds import kind_named
from foreread.formats.text import protect
from foreread.records import Entry

_CROSSREF_TYPES = ("journal-article", "proceedings-article", "book-chapter", "posted-content")


def draft_from_csl(item: Mapping[str, Any], where: str) -> Draft:
    custom, type = object_in(item, "custom"), text_in(item, "type")
    return Draft(
        where=where,
        title=text_in(item, "title"),
        abstract=text_in(item, "abstract"),
        authors=[_name(name) for name in list_in(item, "author") or list_in(item, "editor")],
        year=text_in(custom, "year"),
        published=_issued(item),
        venue=text_in(item, "container-title", "event-title"),
        doi=text_in(item, "DOI", "doi"),
        arxiv=text_in(custom, "arxiv") or text_in(item, "number"),
        url=text_in(item, "URL", "url"),
        kind=kind_named(type) if type in _CROSSREF_TYPES else type,
        added=text_in(custom, "added"),
        tags=texts_in(custom, "tags") if "tags" in custom else _keywords(item),
        collections=texts_in(custom, "collections"),
    )


def write(entries: Iterable[Entry]) -> str:
    items = [json.dumps(_item(entry, number), ensure_ascii=False) for number, entry in enumerate(entries, 1)]
    return "[\n" + ",\n".join(f"  {item}" for item in items) + "\n]\n"


def _keywords(item: Mapping[str, Any]) -> list[str]:
    return [tag for text in texts_in(item, "keyword") for tag in text.split(",")]


def _name(name: object) -> str:
    if not isinstance(name, dict):
        return as_text(name, "author")
    family = f"{text_in(name, 'non-dropping-particle')} {text_in(name, 'family')}".strip()
    given = f"{text_in(name, 'given')} {text_in(name, 'dropping-particle')}".strip()
    return ", ".join(filter(None, [family, given])) or text_in(name, "literal", "name")


def _issued(item: Mapping[str, Any]) -> str:
    if not (issued := object_in(item, "issued")):
        return "" if item.get("issued") == {} else text_in(item, "issued")
    parts = list_in(issued, "date-parts")
    if parts and isinstance(parts[0], list):  # the start of a range
        parts = parts[0]
    return "-".join(as_text(part, "issued") for part in parts) or text_in(issued, "raw", "literal")


def _item(entry: Entry, number: int) -> dict[str, Any]:
    paper = entry.paper
    issued = month_or_day(paper.published) if paper.published else str(paper.year or "")
    tags = [protect(tag) for tag in entry.tags]
    custom = {
        "year": paper.year if paper.published and paper.published.year != paper.year else None,
        "arxiv": paper.arxiv,
        "added": entry.added and entry.added.isoformat(),
        "tags": tags,
        "collections": [protect(name) for name in entry.collections],
    }
    item = {
        "id": paper.id or f"item-{number}",
        "type": paper.kind,
        "title": protect(paper.title),
        "author": [_name_parts(protect(name)) for name in paper.authors],
        "container-title": protect(paper.venue),
        "issued": issued and {"date-parts": [[int(part) for part in issued.split("-")]]},
        "DOI": paper.doi,
        "URL": paper.url,
        "abstract": protect(paper.abstract),
        "keyword": ", ".join(tags),
        "custom": {name: value for name, value in custom.items() if value},
    }
    return {name: value for name, value in item.items() if value}


def _name_parts(name: str) -> dict[str, str]:
    parts = re.fullmatch(r"([^,]*[^, ]), ([^,]+)", name)
    return {"family": parts[1], "given": parts[2]} if parts else {"literal": name}
