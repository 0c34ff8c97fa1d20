"""Choosing, training and running the taxonomy and the classifier."""

from foreread.workspace.base import WorkspaceBase


class ConceptWorkspace(WorkspaceBase):
    pass
