"""CSV and TSV: the exports of Zotero, Scopus, IEEE Xplore and others, or a person's own sheet."""

import csv
import io
import json
import logging
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from operator import itemgetter
from pathlib import Path
from typing import TextIO

from foreread.formats import encoding_of
from foreread.formats.drafts import Draft, report_identifiers
from foreread.formats.files import lines_of
from foreread.formats.identifiers import clean_arxiv
from foreread.formats.kinds import kind_named
from foreread.formats.table import Table, read_table
from foreread.formats.text import plain_text, protect, tidy
from foreread.formats.zotero_items import NOT_PUBLICATIONS, in_extra
from foreread.records import Entry, Skipped

log = logging.getLogger(__name__)

_HEADINGS = {
    "title": "title, document title, article title, paper title, item title, paper, titel, titre, título",
    "abstract": "abstract, abstract note, summary",
    "authors": "authors, author, author names, author(s), creators",
    "editors": "editor, editors",
    "year": "year, publication year, pub year, year published, year of publication",
    "published": "published, publication date, date published",
    "date": "date",
    "venue": "venue, publication title, source title, journal, journal/book, publication, conference",
    "doi": "doi, item doi, doi link",
    "arxiv": "arxiv, arxiv id",
    "url": "url, link, pdf link",
    "kind": "kind",
    "type": "item type, document type, document identifier, type",
    "extra": "extra",
    "added": "date added, added, added at, added on, date read, read on, read date, read at, date saved",
    "tags": "tags, manual tags, keywords, author keywords",
    "more tags": "automatic tags",
    "collections": "collections, collection, folder, folders, groups",
    "reader": "reader, reader name, user, username, member, read by, added by",
}
_FIELDS = {field: headings.split(", ") for field, headings in _HEADINGS.items()}

# A spreadsheet runs a cell that starts like this as a formula, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*+[=+\-@＝＋－＠]")
_SEMICOLON = re.compile(r"(?:&(?:#\w{1,7}|[a-z]{2,8});|[^;])++")  # not the one that ends an HTML entity
_FAMILY_AND_INITIALS = re.compile(r"([^,]{2,80}?) ((?:[^\W\d_]\.-?){1,6})")
_ARXIV_AS_NUMBER = re.compile(r"([0-9]{3,4})[.,]([0-9]{1,5})")
_WHOLE_NAME = re.compile(r"\w\w | \w\w")
_PLACEHOLDERS = {"[no abstract available]", "[no author name available]", "#n/a", "n/a"}


def read(text: str, name: str) -> list[Draft | Skipped]:
    table = read_table(lines_of(text), _FIELDS, ["title"], name)
    if {"date", "year"} <= table.columns.keys() and "added" not in table.columns:
        log.warning("%s: 'Date' counts as the date of publication; call it 'Date added' if it is that.", name)
    items = list(_drafts(table))
    cells = ((it.where, it.arxiv) for it in items if isinstance(it, Draft))
    report_identifiers(name, "arXiv id", clean_arxiv, cells)
    return items


def _drafts(table: Table) -> Iterator[Draft | Skipped]:
    for row in table.rows:
        if isinstance(row, Skipped):
            yield row
            continue
        number, cells = row
        values = dict.fromkeys(_FIELDS, "") | {field: _value(cells[i]) for field, i in table.columns.items()}
        if values["type"] in NOT_PUBLICATIONS:
            yield Skipped(f"line {number}", f"not a publication ({values['type']})")
        else:
            yield _draft(values, f"line {number}")


def write(entries: Iterable[Entry]) -> str:
    entries = list(entries)
    columns = "id title authors year published venue doi arxiv url kind added tags collections abstract"
    header = ["reader"] * any(entry.reader for entry in entries) + columns.split()
    file = io.StringIO()
    _write_sheet(file, header, map(itemgetter(*header), map(_row, entries)))
    return file.getvalue()


def save_sheet(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", encoding=encoding_of("csv"), newline="") as file:
        _write_sheet(file, header, rows)


def _write_sheet(file: TextIO, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """All in quotes, so that a spreadsheet which expects semicolons starts no cell amid a text."""
    writer = csv.writer(file, quoting=csv.QUOTE_ALL, lineterminator="\n")
    writer.writerow(header)
    writer.writerows([_guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)


def _draft(values: dict[str, str], where: str) -> Draft:
    year, date = values["year"], values["date"]
    other_year = year and re.search(r"\b\d{4}\b", date) and year[:4] not in date
    return Draft(
        where=where,
        title=values["title"],
        abstract=values["abstract"],
        authors=_names(values["authors"] or values["editors"]),
        year=year,
        published=values["published"] or ("" if other_year else date),
        venue=values["venue"],
        doi=values["doi"] or in_extra(values["extra"], "DOI"),
        arxiv=_arxiv_id(values["arxiv"]) or in_extra(values["extra"], "arXiv"),
        url=values["url"],
        kind=plain_text(values["kind"]) or kind_named(values["type"]),
        reader=values["reader"],
        added=values["added"],
        tags=_items(values["tags"]) + _items(values["more tags"]),
        collections=_items(values["collections"]),
    )


def _value(cell: str) -> str:
    cell = cell.strip()
    if cell.startswith("'") and (_FORMULA.match(cell) or cell.lstrip("'").lower() in _PLACEHOLDERS):
        return cell[1:]
    return "" if len(cell) < 30 and cell.lower() in _PLACEHOLDERS else cell


def _arxiv_id(cell: str) -> str:
    """A spreadsheet takes an id for a number: it drops zeros at both ends, and may write a decimal comma."""
    if not (found := _ARXIV_AS_NUMBER.fullmatch(cell)):
        return cell
    month = found[1].zfill(4)
    return f"{month}.{found[2].ljust(4 if month < '1501' else 5, '0')}"


def _guarded(text: str) -> str:
    text = tidy(text)
    return f"'{text}" if _FORMULA.match(text) or text.lstrip("'").lower() in _PLACEHOLDERS else text


def _listed(cell: str) -> list[str] | None:
    """The items of a JSON array, or those between semicolons; None if the cell is neither."""
    if cell.startswith('["'):
        with suppress(ValueError, RecursionError):
            items = json.loads(cell)
            if all(isinstance(item, str) for item in items):
                return list(items)
    items = [item.strip() for item in _SEMICOLON.findall(cell)]
    return None if items == [cell] else items


def _items(cell: str) -> list[str]:
    listed = _listed(cell)
    return [cell] if listed is None else listed


def _names(cell: str) -> list[str]:
    names = _listed(cell)
    if names is not None and cell.startswith('["'):
        return names
    if names is None:
        names = re.split(r",? (?:and|&) ", cell)
        parts = [part.strip() for name in names for part in name.split(",")]
        if all(_WHOLE_NAME.search(part) or part == "Jr." for part in parts):  # not one "Family, Given"
            names = [part for part in parts if part != "Jr."]
    # Scopus puts the initials last, without a comma.
    return [", ".join(found.groups()) if (found := _FAMILY_AND_INITIALS.fullmatch(n)) else n for n in names]


def _row(entry: Entry) -> dict[str, object]:
    paper = entry.paper
    return {
        "reader": entry.reader,
        "id": paper.id,
        "title": protect(paper.title),
        "authors": _joined(paper.authors, _names),
        "year": paper.year,
        "published": paper.published,
        "venue": protect(paper.venue),
        "doi": paper.doi,
        "arxiv": paper.arxiv,
        "url": paper.url,
        "kind": protect(paper.kind),
        "added": entry.added,
        "tags": _joined(entry.tags, _items),
        "collections": _joined(entry.collections, _items),
        "abstract": protect(paper.abstract),
    }


def _joined(texts: Sequence[str], split: Callable[[str], list[str]]) -> str:
    """With semicolons, or as a JSON array in the rare case that they would read back differently."""
    items = [protect(text) for text in texts]
    cell = "; ".join(items)
    return cell if split(cell) == items else json.dumps(items, ensure_ascii=False)
