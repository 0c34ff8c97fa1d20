"""Ways to rank papers for readers, one module a method, all behind `Method`."""

import importlib

from foreread.errors import InvalidValueError
from foreread.recommend.method import Method, MethodFactory, Ranking, Reason, Request, Scorer

__all__ = ["Method", "MethodFactory", "Ranking", "Reason", "Request", "Scorer", "method_named"]

# Loaded on demand: the methods on trees need the compiler, which takes a while to start.
METHODS = {
    "foreread": "default:Foreread",
    "cct": "community:CommunityCentric",
    "neighbours": "community:Neighbours",
    "ubcf": "ubcf:UserBasedFiltering",
    "dntc": "dntc:ClosestTrees",
    "popular": "popular:RecentlyPopular",
    "similar": "similar:SimilarText",
}
PAPER_METHODS = ("cct", "neighbours", "ubcf", "dntc")


def method_named(name: str) -> MethodFactory:
    if name not in METHODS:
        raise InvalidValueError(f"There is no method {name!r}; choose from {', '.join(METHODS)}.")
    module, factory = METHODS[name].split(":")
    return getattr(importlib.import_module(f"{__name__}.{module}"), factory)  # type: ignore[no-any-return]
