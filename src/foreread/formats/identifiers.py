"""DOIs and arXiv ids, each in one spelling however it was written."""

import re
from urllib.parse import unquote

_DOI = re.compile(r"(?<![0-9])10\.[0-9]{4,9}(?:\.[0-9]{1,9}){0,3}(?:/|%2[Ff])[^\s\"]+")
_ARXIV_ID = (
    r"([0-9]{2}(?:0[1-9]|1[0-2])\.[0-9]{4,5}|[a-z]{2,8}(?:-[a-z]{2,3})?(?:\.[a-z]{2})?/[0-9]{7})(?![0-9])"
)
_BARE_ARXIV = re.compile(rf"(?:abs/)?{_ARXIV_ID}(?:v[0-9]+)?(?: ?\[[\w.-]+\])?")
_NAMED_ARXIV = re.compile(rf"(?:arxiv(?:\.org/(?:abs|pdf|html)/|\.org:|[:. ] ?)|corr,? abs/){_ARXIV_ID}")
_SUBJECT_CLASS = re.compile(r"\.[a-z]{2}/")


def clean_doi(text: str | None) -> str | None:
    """The bare, lower-case DOI in a field, a `doi:` label or a link."""
    if not text or not (found := _DOI.search(text)):
        return None
    doi = found[0]
    if "://" in text[: found.start()]:
        doi = doi.partition("?")[0].partition("&")[0]
    doi = unquote(doi).replace("\\", "").replace("{", "").replace("}", "").rstrip(".,;")
    if doi.endswith(")") and "(" not in doi:
        doi = doi[:-1]
    return doi.lower() if doi.partition("/")[2] else None


def clean_arxiv(text: str | None) -> str | None:
    """The arXiv id without its version, from a bare id or from a label, link or DOI that names arXiv."""
    if not text:
        return None
    text = text.strip().lower()
    found = _BARE_ARXIV.fullmatch(text) or _NAMED_ARXIV.search(text)
    return _SUBJECT_CLASS.sub("/", found[1]) if found else None
