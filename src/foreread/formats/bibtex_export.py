"""Writing BibTeX that LaTeX can cite from, and that BibDesk and JabRef read with dates and groups."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from foreread.formats.drafts import month_or_day
from foreread.formats.kinds import bibtex_type, kind_named
from foreread.formats.latex import to_latex
from foreread.formats.text import protect, tidy
from foreread.records import Entry, Paper

_VENUE_FIELDS = {"article": "journal", "phdthesis": "school", "techreport": "institution"}
_URL_ESCAPES = str.maketrans({"{": "%7B", "}": "%7D", "\\": "%5C"})
_NOT_ONE_NAME = re.compile(r"\b(?:and|others)\b|,.*,", re.IGNORECASE)


def write(entries: Iterable[Entry]) -> str:
    uses: Counter[str] = Counter()
    blocks = []
    for entry in entries:
        key = _citation_key(entry.paper)
        uses[key] += 1
        blocks.append(_block(entry, key if uses[key] == 1 else f"{key}-{uses[key]}"))
    return "\n".join(blocks)


def _block(entry: Entry, key: str) -> str:
    paper = entry.paper
    type = bibtex_type(paper.kind)
    fields = {
        "title": _latex(paper.title),
        "author": " and ".join(_braced(name, _NOT_ONE_NAME.search(name)) for name in paper.authors),
        _VENUE_FIELDS.get(type, "booktitle"): _latex(paper.venue),
        "year": paper.year,
        "date": paper.published and month_or_day(paper.published),
        "doi": _verbatim(paper.doi),
        "eprint": paper.arxiv,
        "archiveprefix": paper.arxiv and "arXiv",
        "url": _verbatim(paper.url),
        "abstract": _latex(paper.abstract),
        "keywords": _list(entry.tags),
        "groups": _list(entry.collections),
        "date-added": entry.added,
        "csl-type": "" if kind_named(type) == paper.kind else _latex(paper.kind),
    }
    lines = [f"  {name} = {{{value}}},\n" for name, value in fields.items() if value]
    return f"@{type}{{{key},\n{''.join(lines)}}}\n"


def _citation_key(paper: Paper) -> str:
    """In the style of Google Scholar: vale2030lazy."""
    family = _words(paper.authors[0].partition(",")[0])[-1:] if paper.authors else []
    word = next((word for word in _words(paper.title) if len(word) > 3), "paper")
    return f"{''.join(family)}{paper.year or ''}{word}"


def _words(text: str) -> list[str]:
    unaccented = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode("ascii")
    return re.findall("[a-z]+", unaccented.lower())


def _list(items: Iterable[str]) -> str:
    return ", ".join(_braced(item, "," in item or ";" in item) for item in items)


def _braced(text: str, needs_braces: object) -> str:
    return f"{{{_latex(text)}}}" if needs_braces else _latex(text)


def _latex(text: str) -> str:
    return to_latex(protect(text))


def _verbatim(link: str | None) -> str:
    return tidy(link or "").translate(_URL_ESCAPES)
