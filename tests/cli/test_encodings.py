import os
import subprocess
import sys

import pytest

from foreread import Workspace
from tests.libraries import entry

TITLE = "Łukasiewicz's α for 深度 nets"
C_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
WINDOWS_PIPE = {"PYTHONIOENCODING": "cp1252"}


@pytest.mark.parametrize("variables", [C_LOCALE, WINDOWS_PIPE], ids=["C locale", "cp1252"])
def test_accents_in_arguments_folders_and_piped_output_survive(tmp_path, variables):
    def printed(*arguments):
        command = [sys.executable, "-m", "foreread", "--workspace", folder, *arguments]
        return subprocess.check_output(command, env=os.environ | variables, encoding="utf-8")

    workspace = Workspace(folder := tmp_path / "thèse de Zoé")
    workspace.use_classifier("tfidf")
    workspace.add([entry(TITLE)], source="file")
    assert TITLE in printed("library", "Łukasiewicz")
    assert "Zoé" in printed("status")
