"""A workspace's `foreread.toml`."""

import difflib
import math
import tomllib
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Self

from foreread.errors import InvalidValueError


def _within(default: float, low: float, high: float = math.inf) -> Any:
    return field(default=default, metadata={"range": (low, high)})


@dataclass(frozen=True)
class Settings:
    """The first six are the paper's, with its values."""

    alpha: float = _within(0.4, 0, 1)  # the share of a concept's weight that its parent gets
    h: int = _within(21, 1)  # neighbours in a community
    k: int = _within(9, 1)  # core readers among them
    neighbours_h: int = _within(24, 1)  # h for the method `neighbours`; follows a written h
    s: int = _within(26, 1)  # neighbours for `ubcf`
    top: int = _within(10, 1)  # N, the length of a list
    explore: float = _within(0.5, 0, 1)
    horizon: int = _within(12, 1, 120)  # months that a forecast looks ahead

    def __post_init__(self) -> None:
        for setting in fields(self):
            value = getattr(self, setting.name)
            low, high = setting.metadata["range"]
            whole = setting.type is int
            if type(value) not in ((int,) if whole else (int, float)) or not low <= value <= high:
                kind = "a whole number" if whole else "a number"
                span = f"of at least {low}" if high == math.inf else f"from {low} to {high}"
                raise InvalidValueError(f"{setting.name} must be {kind} {span}, not {value!r}.")
        if self.k > self.h:
            raise InvalidValueError(f"k ({self.k}) cannot exceed h ({self.h}): lower k or raise h.")

    def but(self, **changes: float | None) -> Self:
        """A copy with the changes that are not None."""
        names = [setting.name for setting in fields(self)]
        for name in changes:
            if name not in names:
                guesses = difflib.get_close_matches(name.lower(), names) or names
                raise InvalidValueError(f"There is no setting {name!r}; try {', '.join(guesses)}.")
        given: dict[str, Any] = {name: value for name, value in changes.items() if value is not None}
        return replace(self, **given)


def read_settings(path: Path) -> Settings:
    if not path.exists():
        return Settings()
    try:
        written = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        return Settings().but(**{"neighbours_h": written.get("h"), **written})
    except UnicodeDecodeError as error:
        raise InvalidValueError(f"{path} is not UTF-8 text, which TOML must be; save it as UTF-8.") from error
    except (tomllib.TOMLDecodeError, InvalidValueError) as error:
        raise InvalidValueError(f"Correct {path}: {error}") from error
