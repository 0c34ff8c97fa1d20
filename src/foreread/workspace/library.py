"""Importing, exporting and looking after libraries."""

from foreread.workspace.base import WorkspaceBase


class LibraryWorkspace(WorkspaceBase):
    pass
