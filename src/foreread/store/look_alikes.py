"""Finding the few records that are worth comparing with a new one."""

from collections import defaultdict

from foreread.store.database import Database
from foreread.store.merging import COMPARED_RECORDS
from foreread.store.rows import Record, made_id, search_keys, select_records, to_json

_SEEN = "role AND (public OR reader IS NULL OR reader = ?1)"
_PRIVATE_RECORDS = 2000  # many readers may each hold a paper privately


def _search(among: str, limit: int) -> str:
    return " UNION ALL ".join(
        f"SELECT * FROM (SELECT key FROM records WHERE {column} = ?{place} AND {among} LIMIT {limit})"
        for place, column in enumerate(("id", "id", "title_key", "doi_key", "arxiv_key"), 2)
    )


_SEARCH_SEEN = _search(_SEEN, COMPARED_RECORDS)
_SEARCH_ALL = f"{_SEARCH_SEEN} UNION ALL {_search('role AND NOT public', _PRIVATE_RECORDS)}"
_WITH_THEIR_FELLOWS = f"""key IN (
    WITH found AS (SELECT value FROM json_each(?2))
    SELECT value FROM found
    UNION SELECT fellow.key FROM (SELECT DISTINCT paper FROM records WHERE key IN found) AS hit
    CROSS JOIN records AS fellow ON fellow.key IN (
        SELECT key FROM records WHERE paper = hit.paper AND {_SEEN}
        ORDER BY role DESC, key DESC LIMIT {COMPARED_RECORDS}))"""


def look_alikes(database: Database, record: Record, *, all_readers: bool) -> dict[int, list[Record]]:
    """The papers with a record that shares an id or a title with this one, each with some of its records."""
    ids = record.id, made_id(record.identity) if record.id_given else None
    search = _SEARCH_ALL if all_readers else _SEARCH_SEEN
    found = {key for (key,) in database.execute(search, record.reader, *ids, *search_keys(record.identity))}
    papers: dict[int, list[Record]] = defaultdict(list)
    if found:
        for member in select_records(database, _WITH_THEIR_FELLOWS, record.reader, to_json(found)):
            papers[member.paper_key].append(member)
    return papers
