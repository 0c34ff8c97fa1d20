"""Which shared readers make up a lab, and whether they still share."""

from foreread.arrays import Ints
from foreread.store.accounts import any_members
from foreread.store.database import Database
from foreread.store.rows import to_json

LARGEST_LAB = 40  # more readers than this are a data set or a public community, and fit on no map


def lab_readers(database: Database) -> tuple[str, ...]:
    """The members who share. With no accounts, the shared readers who did not arrive in a crowd."""
    if any_members(database):
        among = "key IN (SELECT reader FROM members)"
    else:
        among = f"""(import IS NULL OR import IN (
            SELECT import FROM readers GROUP BY import HAVING count(*) <= {LARGEST_LAB}))"""
    rows = database.execute(f"SELECT name FROM readers WHERE shared AND {among} LIMIT ?", LARGEST_LAB + 1)
    names = tuple(name for (name,) in rows)
    return names if len(names) <= LARGEST_LAB else ()


def still_shared(database: Database, keys: Ints) -> bool:
    sql = "SELECT count(*) FROM json_each(?) CROSS JOIN readers ON readers.key = value WHERE shared"
    return bool(database.value(sql, to_json(keys.tolist())) == len(keys))
