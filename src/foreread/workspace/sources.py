"""Services that keep a workspace up to date, and digests."""

from foreread.workspace.digests import DigestWorkspace
from foreread.workspace.start import StartWorkspace


class SourceWorkspace(StartWorkspace, DigestWorkspace):
    pass
