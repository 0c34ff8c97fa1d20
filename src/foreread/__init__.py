"""Predicts the topics a researcher will move into next, and the papers that lead there."""

from typing import TYPE_CHECKING

from foreread.errors import ForereadError
from foreread.records import Entry, Paper

if TYPE_CHECKING:
    from foreread.workspace import Workspace

__all__ = ["Entry", "ForereadError", "Paper", "Workspace"]


def __getattr__(name: str) -> object:
    # The workspace pulls in NumPy and SciPy, which `foreread --help` must not wait for.
    if name == "Workspace":
        from foreread.workspace import Workspace

        return Workspace
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
