import shutil
from dataclasses import replace

import pytest

from foreread import Workspace
from foreread.demo import sample_entries, sample_papers


@pytest.fixture(scope="session")
def _sample_folder(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("sample"))
    kept = (entry for entry in sample_entries() if entry.reader < "simulated-150")
    workspace.add(kept, source="sample")
    workspace.refresh()
    workspace.database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return workspace.folder


@pytest.fixture
def workspace(_sample_folder, tmp_path):
    """Part of the demo's sample, with its models learned."""
    ignored = shutil.ignore_patterns("*-wal", "*-shm")
    return Workspace(shutil.copytree(_sample_folder, tmp_path / "workspace", ignore=ignored))


@pytest.fixture(scope="session")
def shelves():
    return {theme: [replace(paper, id=None) for paper in papers] for theme, papers in sample_papers().items()}
