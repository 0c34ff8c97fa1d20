"""Text out of JSON values, whose types a file is free to get wrong."""

import math
from collections.abc import Mapping
from typing import Any

from foreread.errors import InvalidValueError


def text_in(fields: Mapping[str, Any], *names: str) -> str:
    """The first of these fields that has a value. Crossref wraps single texts in lists."""
    for name in names:
        value = fields.get(name)
        if isinstance(value, list):
            value = value[0] if value else None
        if text := as_text(value, name).strip():
            return text
    return ""


def texts_in(fields: Mapping[str, Any], name: str) -> list[str]:
    """A list of texts, or one text with semicolons."""
    value = fields.get(name)
    return (
        [as_text(item, name) for item in value]
        if isinstance(value, list)
        else as_text(value, name).split(";")
    )


def list_in(fields: Mapping[str, Any], name: str) -> list[Any]:
    value = fields.get(name)
    return value if isinstance(value, list) else [value] if value else []


def object_in(fields: Mapping[str, Any], name: str) -> Mapping[str, Any]:
    value = fields.get(name)
    return value if isinstance(value, dict) else {}


def as_text(value: object, name: str) -> str:
    if isinstance(value, list | dict):
        raise InvalidValueError(f"'{name}' is not text")
    if isinstance(value, float):  # pandas writes 2020.0 for a year, and NaN for no value
        return "" if math.isnan(value) else str(value).removesuffix(".0")
    return "" if value is None else str(value)
