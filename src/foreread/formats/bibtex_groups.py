"""Collections that BibDesk and older JabRef keep in `@comment` blocks, as lists of citation keys."""

import html
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

_BIBDESK_GROUP = re.compile(
    r"<key>group name</key>\s*<string>([^<]*)</string>\s*<key>keys</key>\s*<string>([^<]*)</string>"
)


def groups_by_key(comments: Iterable[str]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for comment in comments:
        for name, keys in _groups(comment):
            for key in keys:
                groups[key.strip()].append(name)
    groups.pop("", None)
    return groups


def _groups(comment: str) -> Iterator[tuple[str, list[str]]]:
    if comment.startswith("BibDesk Static Groups"):
        for name, keys in _BIBDESK_GROUP.findall(comment):
            yield html.unescape(name), html.unescape(keys).split(",")
    elif comment.startswith("jabref-meta: groupstree:"):
        # JabRef wraps these lines anywhere, even inside a key.
        for group in re.split(r"(?<!\\);", comment.replace("\n", "")):
            name, *settings = group.partition(" ExplicitGroup:")[2].split("\\;")
            yield name, settings[1:]
