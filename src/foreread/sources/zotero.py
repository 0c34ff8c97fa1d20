"""Zotero's Web API: a personal library or a group, kept in step by its version number."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

from foreread.errors import InvalidValueError
from foreread.formats.dates import parse_date
from foreread.formats.json_values import list_in, object_in, text_in
from foreread.formats.text import tidy
from foreread.formats.zotero_items import NOT_PUBLICATIONS, collection_paths, draft_from_zotero
from foreread.records import Entry, Skipped
from foreread.sources.http import Client, Reply, ServiceError, key_from
from foreread.sources.source import ZOTERO_KEY
from foreread.sources.sync import Sync
from foreread.store import readers, sources

Item = dict[str, Any]

_TRIES = 3
_PAGE = 100
_MOST_ITEMS = 1_000_000


class _EditedError(Exception):
    """The library changed between two requests, so its pages may have shifted."""


class Zotero(Client):
    def __init__(self, library: str, key_variable: str | None) -> None:
        self._library, self._variable = library, key_variable or ZOTERO_KEY
        self._key = key_from(key_variable) if key_variable else None
        url = os.environ.get("FOREREAD_ZOTERO_URL") or "https://api.zotero.org"
        headers = {"Zotero-API-Version": "3"} | ({"Zotero-API-Key": self._key} if self._key else {})
        super().__init__("Zotero", url, pause=0.1, headers=headers)
        self.version: int | None = None  # of the library, as of the first reply

    def items(self, since: int) -> Iterator[Item]:
        """Items that changed after that version, those in the trash too."""
        return self._all("items/top", {"since": since, "includeTrashed": 1})

    def collections(self) -> dict[str, str]:
        """Each collection's path, by key."""
        found = {text_in(one, "key"): object_in(one, "data") for one in self._all("collections", {})}
        kept = {key: data for key, data in found.items() if not data.get("deleted")}
        return collection_paths(
            {
                key: (tidy(text_in(data, "name")), text_in(data, "parentCollection"))
                for key, data in kept.items()
            }
        )

    def deleted(self, since: int) -> list[str] | None:
        """Keys of the items deleted after that version; None if the service no longer knows."""

        def read(reply: Reply) -> list[str] | None:
            if reply.status == 409:
                return None
            self._check_version(reply)
            return list(map(str, list_in(reply.json(dict), "items")))

        return self.get(f"/{self._library}/deleted", {"since": since}, read, also=(409,))

    def refusal(self, reply: Reply) -> ServiceError:
        if reply.status in (401, 403) and self._key:
            cure = "make a key with read access to it at zotero.org/settings/keys."
            return ServiceError(f"Zotero refused the key in {self._variable} for {self._library}; {cure}")
        if reply.status in (401, 403):
            return ServiceError(
                f"Zotero's library {self._library} is not public; put a key in {self._variable}."
            )
        if reply.status == 404:
            return ServiceError(f"Zotero has no library {self._library}; check its number.")
        return super().refusal(reply)

    def _all(self, path: str, query: Mapping[str, int]) -> Iterator[Item]:
        start = total = 0

        def read(reply: Reply) -> tuple[list[Any], int]:
            self._check_version(reply)
            page = reply.json(list)
            linked = start + len(page) + ('rel="next"' in reply.headers.get("Link", ""))
            return page, max(total, linked, reply.number("Total-Results") or 0)

        while start == 0 or start < total:
            page, total = self.get(
                f"/{self._library}/{path}",
                {**query, "limit": _PAGE, "start": start},
                read,
                doubtful=lambda found: not found[0] and found[1] > 0,
            )
            if total > _MOST_ITEMS:
                raise ServiceError(
                    f"Zotero lists more than the limit of {_MOST_ITEMS:,} items; check its address."
                )
            if not total:
                return
            if not page:
                raise ServiceError(f"Zotero sent {start} of {total} items; the next update asks again.")
            yield from (item for item in page if isinstance(item, dict))
            start += len(page)

    def _check_version(self, reply: Reply) -> None:
        version = reply.number("Last-Modified-Version")
        if self.version is None:
            self.version = version
        elif version not in (None, self.version):
            raise _EditedError


@dataclass
class _Changes:
    collections: dict[str, str]
    items: dict[str, Item] = field(default_factory=dict)
    deleted: list[str] = field(default_factory=list)
    whole: bool = False  # then whatever is not among the items is gone
    version: int | None = None  # once everything has arrived


def sync_library(sync: Sync) -> None:
    since, known = sync.state.get("version", 0), sync.state.get("collections", {})
    for _ in range(_TRIES):
        changes = _Changes(known)
        try:
            with Zotero(sync.source.target, sync.source.options.key_variable) as zotero:
                _fetch(zotero, since, changes)
        except _EditedError:
            continue
        except ServiceError:
            _apply(sync, changes)
            raise
        return _apply(sync, changes)
    raise ServiceError("The Zotero library kept changing while it was read; the next update tries again.")


def _fetch(zotero: Zotero, since: int, changes: _Changes) -> None:
    known = changes.collections
    for item in zotero.items(since):
        changes.items[text_in(item, "key")] = item
    if not since or zotero.version != since:
        if known or any(object_in(item, "data").get("collections") for item in changes.items.values()):
            changes.collections = zotero.collections()
        if since:
            # Renaming a collection leaves its items' versions as they were.
            renamed = any(changes.collections.get(key) != path for key, path in known.items())
            deleted = None if renamed or (zotero.version or 0) < since else zotero.deleted(since)
            if deleted is None:
                changes.items.clear()
                return _fetch(zotero, 0, changes)
            changes.deleted = deleted
    changes.whole, changes.version = not since, zotero.version or 0
    return None


def _apply(sync: Sync, changes: _Changes) -> None:
    with sync.saving():
        holders = sources.holders(sync.database, sync.source.label)
        members = set(holders.values())
        entries = []
        for key, item in changes.items.items():
            data = object_in(item, "data")
            if not data.get("deleted") and data.get("itemType") not in NOT_PUBLICATIONS:
                entry = _entry(key, data, changes.collections)
                if isinstance(entry, Entry):
                    entry = replace(entry, key=key, reader=_reader_of(sync, item, members))
                entries.append(entry)
        held = {entry.key: entry.reader for entry in entries if isinstance(entry, Entry)}
        judged = holders if changes.whole else [*changes.items, *changes.deleted]
        sync.withdraw([key for key in judged if key in holders and held.get(key) != holders[key]])
        sync.add(entries)
        if changes.version is not None:
            sync.state.update(version=changes.version, collections=changes.collections)


def _entry(key: str, data: Mapping[str, Any], collections: Mapping[str, str]) -> Entry | Skipped:
    try:
        draft = draft_from_zotero(data, f"item {key}")
    except InvalidValueError as error:
        return Skipped(f"item {key}", str(error))
    draft.collections = [
        collections[one] for one in map(str, list_in(data, "collections")) if one in collections
    ]
    return draft.entry(parse_date(draft.added))


def _reader_of(sync: Sync, item: Item, members: set[str]) -> str:
    """In a group, whoever added the item. A member never takes over a reader who is already here."""
    source, adder = sync.source, object_in(object_in(item, "meta"), "createdByUser")
    if not adder or not source.target.startswith("groups/"):
        return source.reader
    names: dict[str, str] = sync.state.setdefault("members", {})
    member = text_in(adder, "id", "username")
    if member not in names:
        username = tidy(text_in(adder, "username", "name", "id"))[:100] or "member"
        qualified = (f"{username} ({source.target}{f', {turn}' if turn > 1 else ''})" for turn in count(1))
        name = next(qualified) if sync.private and username != source.reader else username
        while name in names.values() or (
            name not in (source.reader, *members) and readers.lookup(sync.database, name)
        ):
            name = next(qualified)
        names[member] = name
    return names[member]
