"""The Python API, and the only door for the command line and the web app. One module a subject."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from foreread.workspace.whole import Workspace

__all__ = ["Workspace"]


def __getattr__(name: str) -> object:
    # The whole pulls in NumPy and SciPy, which `workspace.library` alone does without.
    if name == "Workspace":
        from foreread.workspace.whole import Workspace

        return Workspace
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
