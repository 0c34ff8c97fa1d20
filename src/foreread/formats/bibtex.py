"""Reading BibTeX and BibLaTeX."""

import re
from collections.abc import Iterator

from foreread.formats import bibtex_syntax
from foreread.formats.bibtex_groups import groups_by_key
from foreread.formats.bibtex_syntax import Record
from foreread.formats.drafts import Draft
from foreread.formats.kinds import kind_named
from foreread.formats.latex import from_latex
from foreread.formats.text import mend_accents, plain_text, tidy
from foreread.records import Skipped

_VENUES = ("journal", "journaltitle", "booktitle", "eventtitle", "school", "institution")
_TAGS = ("keywords", "keyword", "author_keywords", "mendeley-tags")
_COLLECTIONS = ("groups", "mendeley-groups")
_DATES = ("year", "month", "day", "date")
_WANTED = frozenset(
    {"title", "subtitle", "abstract", "author", "editor", "doi", "url", "bdsk-url-1", "howpublished", "note"}
    | {"eprint", "eprinttype", "archiveprefix", "arxivid", "volume", "crossref", "csl-type"}
    | {"date-added", "creationdate", "added-at", "added-by", "timestamp", "interhash"}
    | {*_VENUES, *_TAGS, *_COLLECTIONS, *_DATES}
)
_AND = re.compile(r"(?P<separator> (?:and|AND) )|\\[{}]|[{}]")
_COMMA = re.compile(r"(?P<separator>[,;])|\\&(?:\\#\w{1,7}|[a-z]{2,8});|\\.|[{}]")
_ESCAPED_CASE_BRACES = re.compile(r"\\\{([A-Z][A-Z0-9]+s?)\\\}")  # ScienceDirect writes \{HMM\} for {HMM}
_TIME_ZONE = re.compile(r":\d\d(?:\.\d+)? ?(?:Z|[+-]\d\d:?\d\d|[A-Z]{3,4})$")
_LINK = re.compile(r"https?://[^\s{}]+")


def read(text: str) -> Iterator[Draft | Skipped]:
    bibliography = bibtex_syntax.parse(text, _WANTED)
    groups = groups_by_key(bibliography.comments)
    by_key = {r.key.lower(): r for r in reversed(bibliography.records) if isinstance(r, Record)}
    for record in bibliography.records:
        if isinstance(record, Skipped):
            yield record
            continue
        if "crossref" in record.fields and (parent := by_key.get(record.fields["crossref"].strip().lower())):
            inherited = _inherited(record.fields, parent.fields)
            bibliography.spend(sum(map(len, inherited.values())))
            record.fields = inherited | record.fields
        in_groups = groups.get(record.key, [])
        bibliography.spend(sum(map(len, in_groups)))
        yield _draft(record, in_groups)


def to_text(source: str) -> str:
    """Twice cleaned, as exporters escape the LaTeX and HTML that they were given along with the text."""
    if "\\" in source:
        source = _ESCAPED_CASE_BRACES.sub(r"\1", source)
    return plain_text(from_latex(tidy(mend_accents(source))))


def _inherited(child: dict[str, str], parent: dict[str, str]) -> dict[str, str]:
    """What a part takes from its volume: never the title, abstract or DOI, or they would merge."""
    names = ("journal", "journaltitle") + (() if "year" in child or "date" in child else _DATES)
    inherited = {name: parent[name] for name in names if name in parent}
    return inherited | {"booktitle": parent.get("booktitle") or parent.get("title", "")}


def _draft(record: Record, groups: list[str]) -> Draft:
    fields = record.fields
    get = fields.get
    title = get("title", "")
    if subtitle := get("subtitle"):
        title = f"{title}: {subtitle}" if title else subtitle
    return Draft(
        where=f"line {record.line}",
        title=title,
        abstract=get("abstract", ""),
        authors=_names(get("author") or get("editor", "")),
        year=get("year", ""),
        published=_published(fields),
        venue=next((fields[name] for name in _VENUES if get(name)), ""),
        doi=get("doi", ""),
        arxiv=_arxiv(fields),
        url=_url(fields),
        kind=to_text(fields["csl-type"]) if "csl-type" in fields else kind_named(record.type),
        added=_date_added(fields),
        tags=_tags(fields),
        collections=[item for name in _COLLECTIONS if name in fields for item in _items(fields[name])]
        + groups,
        to_text=to_text,
    )


def _names(source: str) -> list[str]:
    names = _split(" ".join(source.split()), _AND)
    return names[:-1] if names[-1] == "others" else names


def _tags(fields: dict[str, str]) -> list[str]:
    tags = [tag for name in _TAGS if name in fields for tag in _items(fields[name])]
    return tags[0].split() if len(tags) == 1 and "interhash" in fields else tags  # BibSonomy uses spaces


def _items(source: str) -> list[str]:
    return _split(source, _COMMA) if "\\" in source or "{" in source else source.replace(";", ",").split(",")


def _split(source: str, separator: re.Pattern[str]) -> list[str]:
    """Split outside braces only, so that {Barnes and Noble} stays whole."""
    pieces, depth, start = [], 0, 0
    for mark in separator.finditer(source):
        if mark.lastgroup and not depth:
            pieces.append(source[start : mark.start()])
            start = mark.end()
        elif mark[0] in "{}":
            depth = depth + 1 if mark[0] == "{" else max(depth - 1, 0)
    return [*pieces, source[start:]]


def _published(fields: dict[str, str]) -> str:
    if "month" not in fields or len(fields.get("date", "")) > len("2020"):
        return fields.get("date", "")
    year, month = fields.get("year") or fields.get("date", ""), fields["month"].strip("{ }")
    separator = "-" if month.isdigit() else " "
    return separator.join([year.strip("{ }"), month, fields.get("day", "")])


def _arxiv(fields: dict[str, str]) -> str:
    get = fields.get
    if "eprint" in fields and (get("eprinttype") or get("archiveprefix", "arxiv")).lower() == "arxiv":
        return fields["eprint"]
    if get("volume", "").startswith("abs/"):  # DBLP's CoRR
        return fields["volume"]
    note = get("note", "")  # a note may also mention other papers, so only its start counts
    return get("arxivid") or (note[:40] if note[:6].lower() == "arxiv:" else "")


def _url(fields: dict[str, str]) -> str:
    url = fields.get("url") or fields.get("bdsk-url-1", "")
    if not url and (link := _LINK.search(fields.get("howpublished", ""))):
        url = link[0]
    if "\\" in url or "{" in url:
        url = re.sub(r"\\url|\\(?=[_%&#~$])|[{}]", "", url)
    return url


def _date_added(fields: dict[str, str]) -> str:
    if added := fields.get("date-added") or fields.get("creationdate"):  # BibDesk; JabRef 5
        return added
    if "added-at" in fields and "added-by" not in fields:  # BibSonomy, not some public bibliography's keeper
        return fields["added-at"]
    # JabRef stamps a new entry with the local date. DBLP, BibSonomy and Better BibTeX give the time of the
    # last edit the same name, always with a time zone.
    stamp = fields.get("timestamp", "").strip()
    return "" if _TIME_ZONE.search(stamp[-40:]) else stamp
