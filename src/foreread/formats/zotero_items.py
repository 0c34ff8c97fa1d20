"""Zotero's items as papers. Its database and its Web API use the same names for the fields."""

import re
from collections.abc import Hashable, Mapping
from typing import Any, TypeVar

from foreread.errors import InvalidValueError
from foreread.formats.drafts import Draft
from foreread.formats.json_values import as_text, list_in, text_in
from foreread.formats.kinds import kind_named
from foreread.formats.limits import MAX_NESTING

K = TypeVar("K", bound=Hashable)

NOT_PUBLICATIONS = ("note", "attachment", "annotation")
_VENUES = (
    *("publicationTitle", "proceedingsTitle", "bookTitle", "conferenceName", "encyclopediaTitle"),
    *("dictionaryTitle", "websiteTitle", "blogTitle", "repository", "university", "institution"),
)


def draft_from_zotero(data: Mapping[str, Any], where: str = "") -> Draft:
    """An item's `data`, but for its collections. Raises InvalidValueError if it is no paper to keep."""
    type, extra = text_in(data, "itemType"), text_in(data, "extra")
    if type in NOT_PUBLICATIONS:
        raise InvalidValueError(f"not a publication ({type})")
    if data.get("deleted"):
        raise InvalidValueError("in Zotero's trash")
    tags = list_in(data, "tags")
    return Draft(
        where=where,
        title=text_in(data, "title", "caseName", "nameOfAct", "subject"),
        abstract=text_in(data, "abstractNote"),
        authors=_authors([creator for creator in list_in(data, "creators") if isinstance(creator, dict)]),
        published=text_in(data, "date", "issueDate", "dateDecided", "dateEnacted"),
        venue=text_in(data, *_VENUES),
        doi=text_in(data, "DOI") or in_extra(extra, "DOI"),
        arxiv=text_in(data, "archiveID") or in_extra(extra, "arXiv"),
        url=text_in(data, "url"),
        kind=kind_named(type),
        key=text_in(data, "key"),
        added=text_in(data, "dateAdded"),
        tags=[text_in(tag, "tag") if isinstance(tag, dict) else as_text(tag, "tags") for tag in tags],
    )


def in_extra(extra: str, label: str) -> str:
    """Zotero keeps an identifier that the item's type has no field for as "DOI: …" in Extra."""
    found = re.search(rf"(?<!\S){label}: ?(\S+)", extra, re.IGNORECASE)
    return found[1] if found else ""


def collection_paths(collections: Mapping[K, tuple[str, K | None]]) -> dict[K, str]:
    """Names such as "Thesis/Related work", from each collection's own name and its parent."""
    paths = {}
    for key, (name, parent) in collections.items():
        names = [name]
        while parent is not None and parent in collections and len(names) < MAX_NESTING:
            name, parent = collections[parent]
            names.append(name)
        paths[key] = "/".join(reversed(names))
    return paths


def _authors(creators: list[dict[str, Any]]) -> list[str]:
    """The authors, or else whoever is named: a volume's editors, a patent's inventors."""
    authors = [creator for creator in creators if creator.get("creatorType") == "author"] or creators
    return [
        ", ".join(filter(None, [text_in(author, "lastName", "name"), text_in(author, "firstName")]))
        for author in authors
    ]
