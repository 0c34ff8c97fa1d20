"""Every subject in one class."""

from foreread.workspace.evaluation import EvaluationWorkspace
from foreread.workspace.overview import OverviewWorkspace


class Workspace(OverviewWorkspace, EvaluationWorkspace):
    """One folder with papers, readers and everything derived from them."""
