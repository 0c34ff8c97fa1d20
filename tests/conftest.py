import json
import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from huggingface_hub import constants as hub_constants
from huggingface_hub import try_to_load_from_cache
from hypothesis import settings

from foreread import Workspace
from foreread.classify.encoder import DEFAULT_MODEL
from foreread.cli import main

_USERS_MODELS = hub_constants.HF_HUB_CACHE

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def _apart_from_the_user(tmp_path_factory):
    """No test sees the user's own folders or models, or reaches a model hub."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FOREREAD_WORKSPACE", str(home / "workspace"))
        patch.setenv("FOREREAD_CACHE", str(home / "cache"))
        # The variables are for child processes; this one has read them already.
        for name, value in {"HF_HUB_OFFLINE": True, "HF_HUB_CACHE": str(home / "models")}.items():
            patch.setenv(name, str(value))
            patch.setattr(hub_constants, name, value)
        yield


def _missing(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def model_folder():
    """The real text model, if it has been downloaded. Without asking for it, a test gets `tfidf`."""
    network = try_to_load_from_cache(DEFAULT_MODEL, "onnx/model_quantized.onnx", cache_dir=_USERS_MODELS)
    if not isinstance(network, str):
        _missing("needs the text model: run `foreread classifier use semantic` once")
    return Path(network).parents[1]


@pytest.fixture(scope="session")
def shared_data():
    """Other people's data, which is kept beside the checkout."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        _missing("needs the data in ../shared/data")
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
