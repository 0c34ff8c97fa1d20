"""EndNote's two exports: XML, and the tagged text that Google Scholar also offers."""

import re
from collections.abc import Iterator
from xml.etree import ElementTree

from foreread.errors import ForereadError, InvalidValueError
from foreread.formats import tagged
from foreread.formats.drafts import Draft
from foreread.formats.kinds import kind_named
from foreread.formats.limits import MAX_ENTRY_CHARACTERS, MAX_NESTING, TOO_DEEP, TOO_LONG
from foreread.records import Skipped

_TAG_LINE = re.compile(r"\ufeff?%(\S)(?!\S)")
_RECORD_START = re.compile(r"<record(?:\s[^<>]*)?>")
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]|&#(?:x0*1?[0-9a-fA-F]|0*[12]?[0-9]);")
_BARE_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#[0-9]+|#x[0-9a-fA-F]+);)")


def read_tagged(text: str) -> Iterator[Draft]:
    for record in tagged.records(text, _TAG_LINE, "0", None):
        yield Draft(
            where=record.where,
            title=record.first("T"),
            abstract=record.first("X"),
            authors=record.lines("A") or record.lines("E"),
            year=record.first("D"),
            published=_published(record.first("D"), record.first("8")),
            venue=record.first("J", "B"),
            doi=record.first("R"),
            url=next(iter(record.lines("U")), ""),
            kind=kind_named(record.first("0")),
            tags=record.lines("K"),
        )


def read_xml(text: str) -> Iterator[Draft | Skipped]:
    """Each record is parsed on its own: a broken one costs no other, and no DOCTYPE reaches the parser."""
    head, *bodies = _RECORD_START.split(text)
    if "<!ENTITY" in head:
        raise ForereadError(
            "This XML declares entities, and the limit is none; export it again from EndNote."
        )
    for number, body in enumerate(bodies, 1):
        where = f"record {number}"
        try:
            yield _draft(_parse(body.partition("</record>")[0]), where)
        except InvalidValueError as error:
            yield Skipped(where, str(error))
        except ElementTree.ParseError as error:
            yield Skipped(where, f"not valid XML: {str(error).partition(':')[0]}")


def _parse(body: str) -> ElementTree.Element:
    if len(body) > MAX_ENTRY_CHARACTERS:
        raise InvalidValueError(TOO_LONG)
    if "<![CDATA[" not in body:
        body = _BARE_AMPERSAND.sub("&amp;", body)
    # EndNote passes on the control characters in text that was pasted from a PDF.
    record = ElementTree.fromstring(f"<record>{_NOT_IN_XML.sub(' ', body)}</record>")
    level = [record]
    for _ in range(MAX_NESTING):
        if not (level := [child for element in level for child in element]):
            return record
    raise InvalidValueError(TOO_DEEP)


def _draft(record: ElementTree.Element, where: str) -> Draft:
    def texts(path: str) -> list[str]:
        return [text for element in record.iterfind(path) if (text := "".join(element.itertext()).strip())]

    def first(*paths: str) -> str:
        return next((text for path in paths for text in texts(path)), "")

    type = record.find("ref-type")
    return Draft(
        where=where,
        title=first("titles/title"),
        abstract=first("abstract"),
        authors=texts("contributors/authors/author") or texts("contributors/secondary-authors/author"),
        year=first("dates/year"),
        published=_published(first("dates/year"), first("dates/pub-dates/date")),
        venue=first("titles/secondary-title", "periodical/full-title"),
        doi=first("electronic-resource-num"),
        url=first("urls/related-urls/url", "urls/web-urls/url"),
        kind=kind_named("" if type is None else type.get("name", "")),
        tags=texts("keywords/keyword"),
    )


def _published(year: str, date: str) -> str:
    """EndNote's date is free text, often without the year."""
    return date if re.search(r"\d{4}", date) else f"{year} {date}"
