"""The built-in taxonomy: the areas and fields of ACM CCS 2012, with our own topics beneath them."""

import hashlib
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from foreread.taxonomy.vocabulary import Node, Wording

NAME = "computing"
AREA_FILES = sorted((Path(__file__).parent / "topics").glob("*.toml"))


@cache
def digest() -> str:
    """Changes when a release changes any topic."""
    return hashlib.sha256(b"".join(file.read_bytes() for file in AREA_FILES)).hexdigest()


@cache
def nodes() -> tuple[Node, ...]:
    found = []
    for file in AREA_FILES:
        area = tomllib.loads(file.read_text(encoding="utf-8"))
        found.append(_node(area))
        for field in area["fields"]:
            found.append(_node(field, area["id"]))
            found += [_node(topic, topic.get("parent", field["id"])) for topic in field["topics"]]
    return tuple(found)


def _node(table: dict[str, Any], *parents: str) -> Node:
    phrases, examples = tuple(table.get("phrases", ())), tuple(table.get("examples", ()))
    wording = Wording(table["label"], table["description"], phrases, examples)
    return Node(table["id"], wording, parents, table.get("ccs", table["id"]))
