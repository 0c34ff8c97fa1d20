import json
import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from foreread import Workspace
from foreread.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def _apart_from_the_user(tmp_path_factory):
    """No test sees the user's own folders, or reaches a model hub."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FOREREAD_WORKSPACE", str(home / "workspace"))
        patch.setenv("FOREREAD_CACHE", str(home / "cache"))
        patch.setenv("HF_HUB_OFFLINE", "1")
        yield


@pytest.fixture(scope="session")
def shared_data():
    """Other people's data, which is kept beside the checkout."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs the data in ../shared/data")
    return folder


@pytest.fixture
def workspace(tmp_path):
    """An empty workspace."""
    return Workspace(tmp_path / "workspace")


@pytest.fixture
def run(workspace):
    """Run a command on the workspace, check its exit status, and return Click's result."""

    def run(*arguments, status=0):
        arguments = ["--workspace", str(workspace.folder), *map(str, arguments)]
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def run_json(run):
    """Run a command with `--json` and return its lines, parsed."""
    return lambda *arguments: [json.loads(line) for line in run(*arguments, "--json").stdout.splitlines()]
