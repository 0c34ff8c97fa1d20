"""Templates, and the few filters that they need. Everything is escaped unless it is marked up here."""

import re
from collections.abc import Mapping, Sequence
from datetime import date, datetime
from functools import lru_cache
from pathlib import Path
from urllib.parse import urlencode
from zlib import crc32

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from foreread import formats
from foreread.answers.shares import Named
from foreread.records import Entry

STATIC = Path(__file__).parent / "static"
# The address changes with the files, so that browsers may keep them for good.
STATIC_ADDRESS = f"/static/{crc32(b''.join(map(Path.read_bytes, sorted(STATIC.iterdir())))):x}"
FILES = {  # format: its name, extension and media type
    "bibtex": ("BibTeX", "bib", "application/x-bibtex"),
    "ris": ("RIS", "ris", "application/x-research-info-systems"),
    "csl": ("CSL-JSON", "json", "application/json"),
    "csv": ("CSV", "csv", "text/csv"),
    "jsonl": ("JSON Lines", "jsonl", "application/jsonl"),
}

_AUTHORS_NAMED = 4
_LOCAL_PAGE = re.compile(r"/(?![/\\])[!-~]*")


def page(request: Request, template: str, *, status: int = 200, **values: object) -> HTMLResponse:
    visitor = getattr(request.state, "visitor", None)
    here = request.scope["path"]
    context = {
        "site": request.app.state.site,
        "visitor": visitor,
        "path": here,
        "query": request.query_params,
        "status": status,
    }
    return HTMLResponse(_templates.get_template(template).render(context | values), status)


def redirect(to: str) -> Response:
    """Only ever to a page of this app, since `to` may come from a form."""
    return RedirectResponse(to if _LOCAL_PAGE.fullmatch(to) else "/", 303)


def download(entries: Sequence[Entry], name: str, format: str) -> Response:
    content = formats.as_file(formats.write_library(entries, format), format)
    _, extension, media_type = FILES[format]
    headers = {"Content-Disposition": f'attachment; filename="{name}.{extension}"'}
    return Response(content, headers=headers, media_type=f"{media_type}; charset=utf-8")


def link(path: str, query: Mapping[str, object] | None = None, /, **changes: object) -> str:
    """An address with some of its query changed; None takes a part out."""
    parts = {name: value for name, value in {**(query or {}), **changes}.items() if value not in (None, "")}
    return f"{path}?{urlencode(parts, doseq=True)}" if parts else path


@lru_cache(maxsize=4096)
def _concept_link(concept: Named) -> Markup:
    """A page may hold hundreds."""
    return Markup('<a href="{}">{}</a>').format(link("/tree", concept=concept.id), concept.label)


def _static(name: str) -> str:
    return f"{STATIC_ADDRESS}/{name}"


def _authors(names: Sequence[str]) -> str:
    spoken = [" ".join(reversed(name.split(", ", 1))) for name in names[: _AUTHORS_NAMED + 1]]
    if len(names) > _AUTHORS_NAMED + 1:
        return f"{', '.join(spoken[:_AUTHORS_NAMED])} and {len(names) - _AUTHORS_NAMED} others"
    return ", ".join(spoken)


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
_templates.globals |= {"link": link, "static": _static, "files": FILES}
_templates.filters |= {
    "authors": _authors,
    "concept_link": _concept_link,
    "counted": _counted,
    "day": _day,
    "percent": _percent,
    "with_code": _with_code,
}
