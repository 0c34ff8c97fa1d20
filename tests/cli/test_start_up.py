import subprocess
import sys

from foreread import Entry, Paper, Workspace


def test_a_lone_readers_list_loads_no_compiler_and_no_learning_library(tmp_path):
    workspace = Workspace(tmp_path)
    workspace.use_classifier("tfidf")
    workspace.add([Entry(Paper("Neural machine translation"))], source="library")
    workspace.add([Entry(Paper("Statistical machine translation"))], source="feed", candidates=True)
    workspace.refresh()
    program = """
import sys
from foreread.cli import main
assert not main(["--workspace", sys.argv[1], "recommend"], standalone_mode=False)
assert not (loaded := {"numba", "sklearn", "onnxruntime", "httpx", "matplotlib"} & set(sys.modules)), loaded
"""
    subprocess.run([sys.executable, "-c", program, tmp_path], check=True)
