"""A short memory for costly results."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any, TypeVar

T = TypeVar("T")


class Recent:
    def __init__(self, size: int) -> None:
        self._places: Callable[[Hashable], list[Any]] = lru_cache(size)(lambda _: [])

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        """`make()`, or what it gave before if the key is among the latest."""
        made: list[T] = self._places(key)
        if not made:
            made.append(make())
        return made[0]
