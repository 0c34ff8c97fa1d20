"""The Python API, and the only door for the command line and the web app. One module a subject."""

from foreread.workspace.evaluation import EvaluationWorkspace
from foreread.workspace.overview import OverviewWorkspace


class Workspace(OverviewWorkspace, EvaluationWorkspace):
    """One folder with papers, readers and everything derived from them."""
