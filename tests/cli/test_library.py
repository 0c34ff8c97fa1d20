import subprocess
import sys

import pytest

from foreread import Entry, Paper

BIBTEX = r"""
@article{a, title={G\"odel's sparse trees}, author={Author, A.}, year=2020, date-added={2021-02-03}}
@article{b, title={Gödel's Sparse Trees}, author={A. Author}, year=2020, doi={10.1000/A}}
@article{c, author={Writer, B.}}
"""


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "library.bib"
    path.write_text(BIBTEX, encoding="utf-8")
    return path


def test_import_gives_an_account(run, run_json, file):
    (report,) = run_json("import", file)
    assert [report[field] for field in ("source", "entries", "added", "merged")] == [str(file), 3, 1, 1]
    assert report["skipped"] == [{"where": "line 4", "reason": "no title"}]
    again = run("import", file).stdout
    assert "Skipped line 4: no title" in again and "Nothing has changed" in again


def test_one_bad_path_does_not_cost_the_others(run, run_json, file):
    assert "missing.bib" in run("import", file.with_name("missing.bib"), file, status=1).stderr
    assert run_json("readers") == [{"name": "me", "shared": True, "papers": 1}]


def test_options_that_would_have_no_effect_are_refused(run, file):
    assert "no BibSonomy dump" in run("import", file, "--since", "2020", status=2).stderr


def test_search_export_remove_and_undo(run, run_json, file, tmp_path):
    run("import", file)
    (found,) = run_json("library", "godel", "sparse trees")
    assert (found["doi"], found["added"]) == ("10.1000/a", "2021-02-03")
    assert run_json("export") == run_json("export", "--reader", "me") == [found]
    run("export", "--reader", "me", "-o", tmp_path / "out.ris")
    assert (tmp_path / "out.ris").read_text(encoding="utf-8-sig").startswith("TY  - ")
    run("remove", found["id"])
    assert run_json("library") == []
    run("import", tmp_path / "out.ris")
    run("imports", "undo", run_json("imports")[0]["id"])
    assert run_json("export") == []


def test_readers_are_shared_deleted_and_restored(run, run_json, file, tmp_path):
    run("import", file, "--reader", "alice", "--private")
    assert "Private papers are left out" in run("export").stderr
    run("readers", "share", "alice")
    run("backup", tmp_path / "backup.zip")
    run("readers", "delete", "alice", status=1)
    run("readers", "delete", "alice", "--yes")
    assert run_json("readers") == []
    run("restore", tmp_path / "backup.zip")
    assert run_json("readers") == [{"name": "alice", "shared": True, "papers": 1}]


def test_csv_is_saved_with_the_mark_by_which_excel_knows_utf_8(run, run_json, file, tmp_path):
    run("import", file)
    run("export", "--output", tmp_path / "library.csv")
    saved = (tmp_path / "library.csv").read_bytes()
    assert saved.startswith(b'\xef\xbb\xbf"id"') and run("export", "--format", "csv").stdout_bytes == saved
    assert run_json("import", tmp_path / "library.csv")[0]["merged"] == 1


def test_looking_after_a_library_loads_no_array_library(workspace, tmp_path):
    workspace.add([Entry(Paper("Otters", id="1"))], source="file")
    commands = ["readers", "imports", "library otter", "export", "backup copy.zip", "remove 1"]
    program = f"""
import sys
from foreread.cli import main
for command in {commands}:
    assert not main(["--workspace", sys.argv[1], *command.split()], standalone_mode=False)
assert "numpy" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program, workspace.folder], cwd=tmp_path, check=True)
