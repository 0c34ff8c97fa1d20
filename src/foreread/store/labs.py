"""Which shared readers make up a lab."""

from foreread.store.accounts import any_members
from foreread.store.database import Database

LARGEST_LAB = 40  # more readers than this are a crowd, and fit on no map


def lab_readers(database: Database) -> tuple[str, ...]:
    """The members who share. With no accounts, the shared readers who brought a library of their own."""
    if any_members(database):
        among = "key IN (SELECT reader FROM members)"
    else:
        among = "key IN (SELECT reader FROM records WHERE reader IS NOT NULL)"
    rows = database.execute(f"SELECT name FROM readers WHERE shared AND {among} LIMIT ?", LARGEST_LAB + 1)
    names = tuple(name for (name,) in rows)
    return names if len(names) <= LARGEST_LAB else ()
