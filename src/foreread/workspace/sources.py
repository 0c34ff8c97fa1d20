"""Services that keep a workspace up to date, and digests."""

from foreread.workspace.answers import AnswerWorkspace


class SourceWorkspace(AnswerWorkspace):
    pass
