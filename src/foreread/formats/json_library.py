"""A library in JSON: an array or one object a line, of CSL items, Zotero's items or our own."""

import json
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from foreread.errors import ForereadError, InvalidValueError
from foreread.formats import jsonl
from foreread.formats.csl import draft_from_csl
from foreread.formats.drafts import Draft
from foreread.formats.files import lines_of
from foreread.formats.json_values import object_in
from foreread.formats.zotero_items import draft_from_zotero
from foreread.records import Skipped

_ONLY_CSL = {"type", "author", "issued", "container-title", "DOI", "URL", "custom", "keyword"}
_ONLY_OURS = {"authors", "year", "added", "venue", "kind"}
_COMMENT_OR_FENCE = re.compile(r"^(?://|#|```).*", re.MULTILINE)
_FIRST_ITEM = re.compile(r"\s*+\[[^{]*\n([ \t]*)\{")

Items = Iterator[tuple[str, Any] | Skipped]


def read(text: str) -> Iterator[Draft | Skipped]:
    for item in items_in(text):
        if isinstance(item, Skipped):
            yield item
            continue
        where, fields = item
        try:
            yield _draft(fields, where)
        except InvalidValueError as error:
            yield Skipped(where, str(error))


def _draft(fields: object, where: str) -> Draft:
    if not isinstance(fields, dict):
        raise InvalidValueError("not a JSON object")
    if "itemType" in (data := object_in(fields, "data") or fields):
        draft = draft_from_zotero(data, where)
        draft.key = ""  # a file is not synced, and may hold items of several libraries
        return draft
    if len(_ONLY_CSL.intersection(fields)) > len(_ONLY_OURS.intersection(fields)):
        return draft_from_csl(fields, where)
    return jsonl.draft_from_json(fields, where)


def items_in(text: str) -> Items:
    """Each item's place and value, from an array or from one to a line."""
    text = _COMMENT_OR_FENCE.sub("", text)
    try:
        document = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        if re.match(r"\s*+\[", text):
            return _salvage(text, error)
        if re.match(r"\s*+\{\s*?\n", text):
            raise _unreadable(error) from error
        return jsonl.objects(lines_of(text))
    if isinstance(document, dict):
        wrapped = document.get("items", document.get("references"))  # Better BibTeX's JSON; Pandoc's
        document = wrapped if isinstance(wrapped, list) and "title" not in document else [document]
    elif not isinstance(document, list):
        document = [document]
    return ((f"item {number}", item) for number, item in enumerate(document, 1))


def _salvage(text: str, error: Exception) -> Items:
    """The items of a broken array, told apart by the indentation of the first."""
    if not (first := _FIRST_ITEM.match(text[:1000])):
        raise _unreadable(error) from error
    starts = [found.end() - 1 for found in re.finditer(rf"\n{first[1]}\{{", text)]
    for number, (start, end) in enumerate(pairwise([*starts, len(text)]), 1):
        try:
            yield f"item {number}", json.loads(text[start:end].rstrip(",] \t\n"), strict=False)
        except (ValueError, RecursionError) as fault:
            yield Skipped(f"item {number}", jsonl.fault_in(fault))


def _unreadable(error: Exception) -> ForereadError:
    place = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
    return ForereadError(f"The file is {jsonl.fault_in(error)}{place}; export it again.")
