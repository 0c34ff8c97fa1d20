"""The statements in RDF/XML or Turtle, within limits."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.parsers import expat
from xml.sax.saxutils import escape, quoteattr

import pyoxigraph

from foreread.errors import ForereadError
from foreread.formats.limits import MAX_NESTING, TOO_DEEP

MAX_CHARACTERS = 64_000_000  # of a file, and again with its entities written out
MAX_ENTITY_CHARACTERS = 1000
_MAX_STATEMENT_CHARACTERS = 10 * MAX_CHARACTERS  # prefixes make Turtle much shorter than what it says

_BASE = "http://base.invalid/"  # relative ids must not depend on where the file lay
_XML_START = re.compile(r"\s*<(\?xml|!|[\w.:-]+\s)")
_TOO_LARGE = f"larger than the limit of {MAX_CHARACTERS:,} characters"


class Statement(NamedTuple):
    subject: str
    predicate: str
    value: str
    language: str  # without its region; empty unless the value is tagged text


class _OverLimitError(Exception):
    pass


def statements(name: str, text: str) -> Iterator[Statement]:
    try:
        if len(text) > MAX_CHARACTERS:
            raise _OverLimitError(_TOO_LARGE)
        if _XML_START.match(text):
            text, syntax = _plain_xml(text.lstrip()), pyoxigraph.RdfFormat.RDF_XML
        elif text.count("<<(") > MAX_NESTING:  # statements about statements, on which the parser recurses
            raise _OverLimitError(f"over the limit of {MAX_NESTING} triple terms")
        else:
            syntax = pyoxigraph.RdfFormat.TURTLE
        size = 0
        # Lenient, because ACM's own file has spaces in an address.
        for subject, predicate, value, _ in pyoxigraph.parse(text, syntax, base_iri=_BASE, lenient=True):
            if isinstance(subject, pyoxigraph.Triple) or isinstance(value, pyoxigraph.Triple):
                continue
            language = (getattr(value, "language", None) or "").partition("-")[0].lower()
            statement = Statement(_local(subject.value), predicate.value, _local(value.value), language)
            size += sum(map(len, statement))
            if size > _MAX_STATEMENT_CHARACTERS:
                raise _OverLimitError(f"{_TOO_LARGE} many times over, once its prefixes are written out")
            yield statement
    except _OverLimitError as error:
        raise ForereadError(f"{name} is {error}; use a smaller or simpler export.") from error
    except (SyntaxError, expat.ExpatError, MemoryError) as error:
        cause = " ".join(str(error).split())[:200]
        raise ForereadError(f"{name} is not valid RDF/XML or Turtle ({cause}); export it as SKOS.") from error


def _local(address: str) -> str:
    return address.removeprefix(_BASE).lstrip("#") if address.startswith(_BASE) else address


def _plain_xml(text: str) -> str:
    """The document with its entities written out, since the RDF parser would expand them without limit."""
    parts: list[str] = []
    entities = dict.fromkeys(("amp", "lt", "gt", "quot", "apos"), 1)
    size = depth = 0
    references = text.count("&")

    def declare(name: str, _is_parameter: bool, value: str | None, *_: str | None) -> None:
        if value is None:
            raise _OverLimitError("built from external entities, which are never fetched")
        inner = re.findall(r"&([^#;&]+);", value)
        length = entities[name] = len(value) + sum(entities.get(n, MAX_ENTITY_CHARACTERS) for n in inner)
        if length > MAX_ENTITY_CHARACTERS:
            raise _OverLimitError(f"over the limit of {MAX_ENTITY_CHARACTERS:,} characters for an entity")
        if length * references > _MAX_STATEMENT_CHARACTERS:
            raise _OverLimitError(f"{_TOO_LARGE} once its entities are written out")

    def write(part: str, deeper: int = 0) -> None:
        nonlocal size, depth
        size, depth = size + len(part), depth + deeper
        if size > MAX_CHARACTERS:
            raise _OverLimitError(f"{_TOO_LARGE} once its entities are written out")
        if depth > MAX_NESTING:
            raise _OverLimitError(TOO_DEEP)
        parts.append(part)

    def start(tag: str, attributes: dict[str, str]) -> None:
        write(f"<{tag}{''.join(f' {name}={quoteattr(value)}' for name, value in attributes.items())}>", 1)

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.EntityDeclHandler = declare
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda tag: write(f"</{tag}>", -1)
    parser.CharacterDataHandler = lambda characters: write(escape(characters))
    parser.Parse(text, True)
    return "".join(parts)
