"""A reader's tree, community, forecast and recommendations."""

from foreread.workspace.concepts import ConceptWorkspace
from foreread.workspace.library import LibraryWorkspace


class AnswerWorkspace(LibraryWorkspace, ConceptWorkspace):
    pass
