"""RIS, in its vendors' dialects."""

import re
from collections.abc import Iterable, Iterator

from foreread.formats import tagged
from foreread.formats.dates import publication_date
from foreread.formats.drafts import Draft, month_or_day
from foreread.formats.kinds import kind_named, ris_type
from foreread.formats.text import plain_text, protect, tidy
from foreread.records import Entry

_HYPHEN = r"[-\u2010-\u2015\u2212]"  # or the dash that a word processor has made of it
_TAG_LINE = re.compile(
    r"[\ufeff \t]{0,8}([A-Z][A-Z0-9])"
    rf"(?:\s\s{_HYPHEN}|(?<=TY|TI|T1|AU|AB|PY|DO|KW|ER)\s{_HYPHEN}(?!\S))"
)
_OURS = "U1"  # a tag left to the user's own purposes; we label what RIS has no tag for


def read(text: str) -> Iterator[Draft]:
    for record in tagged.records(text, _TAG_LINE, "TY", "ER"):
        year = record.first("PY", "Y1")
        # EndNote's DA is a month without its year. Y2 is the day of a visit or of a conference.
        dates = [*record.texts("DA"), *record.texts("Y1"), year, f"{year[:4]} {record.first('DA')}"]
        title = record.first("TI", "T1", "CT", "BT", "ST")
        venue = record.first("T2", "JF", "JO", "C3", "BT", "JA", "J2")
        yield Draft(
            where=record.where,
            title=title,
            abstract=max(" ".join(record.texts("AB")), " ".join(record.texts("N2")), key=len),
            authors=record.lines("AU") or record.lines("A1") or record.lines("ED"),
            year=year,
            published=next((text for text in dates if publication_date(text)[1]), record.first("DA")),
            venue="" if venue == title and not record.first("T2") else venue,
            doi=record.first("DO", "DI", "M3", "L3"),
            arxiv=_labelled(record, "arXiv") or record.first("AN"),
            url=next(iter(record.lines("UR")), ""),
            kind=plain_text(_labelled(record, "Type")) or kind_named(record.first("TY")),
            added=_labelled(record, "Date added"),
            tags=record.lines("KW"),
            collections=_all_labelled(record, "Collection"),
        )


def write(entries: Iterable[Entry]) -> str:
    return "\n".join(map(_record, entries))


def _all_labelled(record: tagged.Tagged, label: str) -> list[str]:
    return [text[len(label) + 2 :] for text in record.texts(_OURS) if text.startswith(f"{label}: ")]


def _labelled(record: tagged.Tagged, label: str) -> str:
    return next(iter(_all_labelled(record, label)), "")


def _record(entry: Entry) -> str:
    paper = entry.paper
    type = ris_type(paper.kind)
    ours = [
        ("arXiv", paper.arxiv),
        ("Type", "" if kind_named(type) == paper.kind else protect(paper.kind)),
        ("Date added", entry.added),
        *(("Collection", protect(name)) for name in entry.collections),
    ]
    lines = [
        ("TY", type),
        ("TI", protect(paper.title)),
        *(("AU", protect(name)) for name in paper.authors),
        ("T2", protect(paper.venue)),
        ("PY", paper.year),
        ("DA", paper.published and month_or_day(paper.published).replace("-", "/")),
        ("DO", tidy(paper.doi or "")),
        ("UR", tidy(paper.url or "")),
        ("AB", protect(paper.abstract)),
        *(("KW", protect(tag)) for tag in entry.tags),
        *((_OURS, f"{label}: {value}") for label, value in ours if value),
    ]
    return "".join(f"{tag}  - {value}\n" for tag, value in lines if value) + "ER  - \n"
