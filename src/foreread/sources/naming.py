"""From a source as people write it to one that is checked."""

import re
from datetime import UTC, datetime, timedelta

from foreread.errors import InvalidValueError
from foreread.sources.categories import category_named
from foreread.sources.prices import allowance
from foreread.sources.source import (
    ABSTRACTS,
    COMMUNITY,
    DEFAULT_DAYS,
    OPENALEX_KEY,
    ZOTERO_KEY,
    Options,
)

MOST_DAYS = 3650
_ORCID = re.compile(r"(?:(?:HTTPS?://)?(?:WWW\.)?ORCID\.ORG/)?" + r"([0-9]{4})-?" * 3 + r"([0-9]{3}[0-9X])/?")
_ZOTERO = re.compile(
    r"(?:(?:https?://)?(?:www\.|api\.)?zotero\.org)?/?(user|group)s?[/: ]([0-9]{1,12})(?:/.*)?"
)


def checked(
    service: str,
    target: str,
    days: int | None,
    budget: int | None,
    author: str | None,
    key_variable: str | None,
) -> tuple[str, Options]:
    """The target in its one spelling, with those options that its service takes."""
    if service == "arxiv":
        if days is not None and not 0 <= days <= MOST_DAYS:
            raise InvalidValueError(f"days must be from 0 to {MOST_DAYS}, not {days}.")
        since = datetime.now(UTC).date() - timedelta(DEFAULT_DAYS if days is None else days)
        return category_named(target), Options(since=since.isoformat())
    if service == "openalex":
        if budget is not None:
            check_budget(budget)
        if target != COMMUNITY:
            return target if target == ABSTRACTS else orcid_in(target), Options(budget=budget)
        author = orcid_in(author) if author and re.search("[0-9]{4}", author) else author
        return target, Options(budget=budget, author=author and author[:200])
    if service == "zotero":
        if not (found := _ZOTERO.fullmatch(target.strip().lower())):
            raise InvalidValueError(
                "A Zotero library is users/NUMBER or groups/NUMBER; zotero.org/settings/keys shows yours."
            )
        # No other variable may be sent away, and no key pasted here by mistake may be stored.
        if key_variable is not None and not re.fullmatch(rf"{ZOTERO_KEY}\w*", key_variable):
            raise InvalidValueError(
                f"Give the name of a variable that starts with {ZOTERO_KEY}, not the key."
            )
        return f"{found[1]}s/{int(found[2])}", Options(key_variable=key_variable)
    raise InvalidValueError(f"There is no service {service[:40]!r}; choose arxiv, openalex or zotero.")


def check_budget(budget: int) -> None:
    if not 1 <= budget <= allowance():
        raise InvalidValueError(
            f"budget must be from 1 to {allowance():,} list calls, the daily allowance "
            f"(10,000 with a key in {OPENALEX_KEY})."
        )


def orcid_in(text: str) -> str:
    if found := _ORCID.fullmatch(text.strip().upper()):
        *digits, last = list("".join(found.groups()))
        total = sum(int(digit) * 2 ** (15 - place) for place, digit in enumerate(digits))
        if last == "0123456789X"[(12 - total) % 11]:  # ISO 7064's check digit
            return "-".join(found.groups())
    raise InvalidValueError(f"{text[:60]!r} is not an ORCID; copy all 16 digits from orcid.org.")
