"""Templates, and the few filters that they need. Everything is escaped unless it is marked up here."""

import re
from collections.abc import Mapping, Sequence
from datetime import date, datetime
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode
from zlib import crc32

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from foreread import formats
from foreread.answers.branches import Outline
from foreread.answers.shares import Named
from foreread.records import Entry, Paper, shown_name
from foreread.results import Recommendation

STATIC = Path(__file__).parent / "static"
# The address changes with the files, so that browsers may keep them for good.
STATIC_ADDRESS = f"/static/{crc32(b''.join(map(Path.read_bytes, sorted(STATIC.iterdir())))):x}"


class _File(NamedTuple):
    name: str
    extension: str
    media_type: str


_FILES = {
    "bibtex": _File("BibTeX", "bib", "application/x-bibtex"),
    "ris": _File("RIS", "ris", "application/x-research-info-systems"),
    "csl": _File("CSL-JSON", "json", "application/json"),
    "csv": _File("CSV", "csv", "text/csv"),
    "jsonl": _File("JSON Lines", "jsonl", "application/jsonl"),
}
_DONE = {"save": "Saved", "read": "Marked read", "dismiss": "Dismissed", "boost": "Boosted", "mute": "Muted"}
_AUTHORS_NAMED = 4
_OPENALEX_AUTHOR = re.compile(r"(.+) \((A[0-9]+)\)")  # the name of a reader in a public community
_LOCAL_PAGE = re.compile(r"/(?![/\\])[!-~]*")


def page(request: Request, template: str, *, status: int = 200, **values: object) -> HTMLResponse:
    visitor = getattr(request.state, "visitor", None)
    path = request.scope["path"]
    context = {
        "site": request.app.state.site,
        "visitor": visitor,
        "path": path,
        "query": request.query_params,
        "here": link(path, request.query_params),
        "status": status,
    }
    return HTMLResponse(_templates.get_template(template).render(context | values), status)


def redirect(to: str) -> Response:
    return RedirectResponse(within_the_app(to), 303)


def within_the_app(address: str) -> str:
    """An address that came with a request must lead to no other site."""
    return address if _LOCAL_PAGE.fullmatch(address) else "/"


def download(entries: Sequence[Entry], name: str, format: str) -> Response:
    content = formats.as_file(formats.write_library(entries, format), format)
    _, extension, media_type = _FILES[format]
    headers = {"Content-Disposition": f'attachment; filename="{name}.{extension}"'}
    return Response(content, headers=headers, media_type=f"{media_type}; charset=utf-8")


def link(path: str, query: Mapping[str, object] | None = None, /, **changes: object) -> str:
    """An address with some of its query changed; None takes a part out."""
    parts = {name: value for name, value in {**(query or {}), **changes}.items() if value not in (None, "")}
    return f"{path}?{urlencode(parts, doseq=True)}" if parts else path


@lru_cache(maxsize=4096)
def _concept_link(concept: Named, classes: str = "concept") -> Markup:
    """A page may hold hundreds."""
    address = link("/tree", concept=concept.id)
    return Markup('<a class="{}" href="{}">{}</a>').format(classes, address, concept.label)


@lru_cache(maxsize=1)
def _picker(areas: Outline) -> Markup:
    """Nearly the whole taxonomy, and the same for everybody."""
    return Markup(_templates.get_template("picker.html").render(areas=areas))


def _static(name: str) -> str:
    return f"{STATIC_ADDRESS}/{name}"


def _attributes(values: Mapping[str, object]) -> Markup:
    """True stands for an attribute with no value, and False leaves it out."""
    return Markup().join(
        Markup(' {}="{}"').format(name, "" if value is True else value)
        for name, value in values.items()
        if value is not False
    )


def _byline(paper: Paper | Recommendation) -> str:
    when = f"{paper.published:%b}\N{NO-BREAK SPACE}{paper.published.year}" if paper.published else paper.year
    return "\N{NO-BREAK SPACE}· ".join(map(str, filter(None, (_authors(paper.authors), paper.venue, when))))


def _authors(names: Sequence[str]) -> str:
    plain = map(shown_name, names[: _AUTHORS_NAMED + 1])
    spoken = [" ".join(reversed(name.split(", ", 1))) for name in plain]
    if len(names) > _AUTHORS_NAMED + 1:
        return f"{', '.join(spoken[:_AUTHORS_NAMED])} and {len(names) - _AUTHORS_NAMED} others"
    return ", ".join(spoken)


def _reader_name(name: str) -> str:
    return author[1] if (author := _OPENALEX_AUTHOR.fullmatch(name)) else name


@lru_cache(maxsize=4096)
def _reader_link(name: str) -> Markup:
    if not (author := _OPENALEX_AUTHOR.fullmatch(name)):
        return escape(name)
    return Markup('<a href="https://openalex.org/{1}" target="_blank" rel="noreferrer">{0}</a>').format(
        *author.groups()
    )


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _day(when: date | str) -> str:
    day = datetime.fromisoformat(when).astimezone() if isinstance(when, str) else when
    return f"{day.day}\N{NO-BREAK SPACE}{day:%b} {day.year}"


def _percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"


def _with_code(message: str) -> Markup:
    """Messages name commands between backticks."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(message))))


_templates = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals |= {"link": link, "static": _static, "files": _FILES, "done": _DONE}
_templates.filters |= {
    "attributes": _attributes,
    "byline": _byline,
    "concept_link": _concept_link,
    "counted": _counted,
    "day": _day,
    "percent": _percent,
    "picker": _picker,
    "reader_link": _reader_link,
    "reader_name": _reader_name,
    "with_code": _with_code,
}
