"""Telling a library's format from its content, since extensions are so often wrong."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from foreread.errors import ForereadError
from foreread.formats.drafts import Draft, finish
from foreread.formats.files import first_bytes, open_text
from foreread.formats.table import NoHeaderError
from foreread.records import Entry, Skipped

_SUPPORTED = "BibTeX, RIS, CSL-JSON, EndNote XML, CSV or JSON Lines"
_BINARY = {
    b"PK\x03\x04": "a zip archive or a workbook; unpack it, or save the sheet as CSV",
    b"\xd0\xcf\x11\xe0": "an old Excel or Word file; save it as CSV",
    b"%PDF": f"a PDF; add it to a reference manager, and export that as {_SUPPORTED}",
    b"{\\rtf": "rich text; save it as plain text",
}
_OTHER_TEXT = {
    "PubMed's MEDLINE text": r"^PMID- ",
    "Web of Science's plain text": r"^FN .*\nVR ",
    "Zotero RDF": r"<rdf:RDF",
    "a web page": r"(?i)<html",
    "XML, but not EndNote's": r"\A\s*<\?xml",
}
# The sign that comes first decides, so that BibTeX quoted in an abstract misleads nobody.
_SIGNS = re.compile(
    r"""\A(?:\s*+(?://|\#|```).*+)*+\s*+(?P<json>\{\s*+["}]|\[\s*+[\[{\]])
      | \A\s*+(?=<)(?s:.{0,2000}?)(?P<xml><records[\s/>]|<!ENTITY)
      | ^[ \t]*+(?:
            (?P<bibtex>@[ \t]*+\w++\s*+(?:\{|\([^)=]{0,200}+=))
          | (?P<ris>(?:TY|TI|T1)[^\S\n]{1,2}[-\u2010-\u2015\u2212][^\S\n])
          | (?P<tagged>%0[ ]\w)
          | (?P<medline>PMID-[ ])
        )""",
    re.MULTILINE | re.VERBOSE,
)


def read_any(path: Path) -> list[Entry | Skipped]:
    entries = finish(_drafts(path), path.name)
    if not any(isinstance(entry, Entry) for entry in entries):
        if entries and isinstance(first := entries[0], Skipped):
            raise ForereadError(
                f"No entry of {path.name} can be used ({len(entries)} in all; {first.where}: "
                f"{first.reason}); correct the file or export it again."
            )
        raise ForereadError(
            f"{path.name} holds no papers; export the library again, with its items selected."
        )
    return entries


def _drafts(path: Path) -> Iterable[Draft | Skipped]:
    start = first_bytes(path)
    if start.startswith(b"SQLite format 3"):
        from foreread.formats import zotero_db

        return zotero_db.read(path)
    for signature, what in _BINARY.items():
        if start.startswith(signature):
            raise ForereadError(f"{path.name} is {what}.")
    with open_text(path) as file:
        text = file.read()
    if not text or text.isspace():
        raise ForereadError(f"{path.name} is empty; export the library again.")
    return _read_text(text, path.name)


def _read_text(text: str, name: str) -> Iterable[Draft | Skipped]:
    from foreread.formats import endnote, json_library, ris, spreadsheet

    sign = _SIGNS.search(text)
    if not sign or text.count('"', 0, sign.start()) % 2:  # a sign inside quotes may be in a table's cell
        with suppress(NoHeaderError):
            return spreadsheet.read(text, name)
    match sign and sign.lastgroup:
        case "bibtex":
            from foreread.formats import bibtex

            return bibtex.read(text)
        case "json":
            return json_library.read(text)
        case "xml":
            return endnote.read_xml(text)
        case "ris":
            return ris.read(text)
        case "tagged":
            return endnote.read_tagged(text)
    for what, pattern in _OTHER_TEXT.items():
        if re.search(pattern, text[:2000], re.MULTILINE):
            raise ForereadError(f"{name} is {what}; export the library as {_SUPPORTED}.")
    raise ForereadError(
        f"{name} is not {_SUPPORTED}; if it is a table, give it a header row with a 'title' column."
    )
