"""Nothing is lost: not to a kill, a full disk, Ctrl-C, other writers or a damaged file."""

import random
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from foreread import ForereadError, Workspace
from foreread.store import database
from foreread.store.database import Database
from tests.libraries import entry, everything, papers, reads

# Does its job in each folder after the first, in a child process that is killed inside SQLite after a
# number of steps. The first folder's run is whole, and counts the steps.
KILLER = """
import os, random, signal, sqlite3, sys
from itertools import count
from pathlib import Path

import filelock
from foreread.records import Entry, Paper
from foreread.store import database, importing

def job(folder, last_step):
    steps, connect = count(), sqlite3.connect
    def doomed(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_progress_handler(
            lambda: next(steps) == last_step and os.kill(os.getpid(), signal.SIGKILL), 20)
        return connection
    sqlite3.connect = doomed
    store = database.Database(folder / "foreread.sqlite")
    store.execute("PRAGMA cache_size = 5")  # so that unfinished work reaches the disk
    if sys.argv[1] == "import":
        entries = [Entry(Paper(f"Paper {n}", "text " * 200)) for n in range(30)]
        importing.add_entries(store, entries, "file", "me", private=False)
    store.close()
    sqlite3.connect = connect
    return next(steps)

whole, *folders = map(Path, sys.argv[2:])
steps, chance = job(whole, -1), random.Random(0)
for folder in folders:
    last_step = chance.randrange(steps)
    if not os.fork():
        job(folder, last_step)
        os._exit(0)
    assert os.WIFSIGNALED(os.wait()[1])
"""
needs_fork = pytest.mark.skipif(sys.platform == "win32", reason="kills forked processes")


def killed_copies(folder, job):
    """The folder after the whole job, and 50 copies in which it was killed."""
    copies = [shutil.copytree(folder, folder.with_name(f"copy{number}")) for number in range(51)]
    subprocess.run([sys.executable, "-c", KILLER, job, *copies], check=True)
    return copies[0], copies[1:]


def contents(folder):
    with closing(sqlite3.connect(folder / "foreread.sqlite")) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        queries = "PRAGMA user_version", "SELECT sql FROM sqlite_schema"
        queries += tuple(f"SELECT * FROM {table}" for table in ("papers", "records", "posts", "revisions"))
        return [connection.execute(query).fetchall() for query in queries]


@needs_fork
def test_a_kill_during_an_import_leaves_the_old_state_or_the_new(workspace):
    workspace.add([entry()], source="earlier")
    workspace.database.close()
    whole, killed = killed_copies(workspace.folder, "import")
    old, new = contents(workspace.folder), contents(whole)
    assert old != new
    assert all(contents(folder) in (old, new) for folder in killed)


@needs_fork
def test_a_kill_during_a_migration_leaves_the_old_state_or_the_new(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(database, "MIGRATIONS", database.MIGRATIONS[:1])
        earlier = Workspace(tmp_path / "earlier")
        earlier.add([entry()], source="file")
        earlier.database.close()
    whole, killed = killed_copies(earlier.folder, "migrate")
    old, new = contents(earlier.folder), contents(whole)
    assert old != new
    assert all(contents(folder) in (old, new) for folder in killed)
    assert len(Workspace(killed[-1]).library()) == 1


def test_a_full_disk_is_one_line_and_changes_nothing(workspace):
    workspace.add([entry()], source="earlier")
    before = everything(workspace)
    workspace.database.execute(f"PRAGMA max_page_count = {workspace.database.value('PRAGMA page_count') + 9}")
    with pytest.raises(ForereadError, match=r"foreread\.sqlite .*disk is full.*free some space"):
        workspace.add([entry(f"Paper {n}", abstract="text " * 500) for n in range(99)], source="file")
    assert everything(workspace) == before


def test_ctrl_c_changes_nothing(workspace):
    def interrupted():
        yield entry()
        raise KeyboardInterrupt

    before = everything(workspace)
    with pytest.raises(KeyboardInterrupt):
        workspace.add(interrupted(), source="file")
    assert everything(workspace) == before
    assert workspace.add([entry()], source="file").added == 1


def test_writers_that_open_a_new_workspace_together_lose_nothing(tmp_path):
    def write(reader):
        workspace = Workspace(tmp_path)
        for number in range(10):
            workspace.add([entry(f"Paper {number}")], source="file", reader=reader)

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(write, "abcdef"))
    assert (len(papers(Workspace(tmp_path))), len(reads(Workspace(tmp_path)))) == (10, 60)


def overwrite(path, start, length):
    with path.open("r+b") as file:
        file.seek(start)
        file.write(random.Random(0).randbytes(length))


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda path: overwrite(path, 0, 100), "is damaged"),
        (lambda path: overwrite(path, 4096 * 6, 4096 * 3), "is damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:20_000]), "is damaged"),
        (lambda path: run_sql(path, "PRAGMA user_version = 999"), "was written by a newer foreread"),
        (lambda path: (path.unlink(), run_sql(path, "CREATE TABLE other (x)")), "is another program's"),
    ],
)
def test_an_unusable_database_is_named_and_left_untouched(workspace, run, tmp_path, harm, message):
    workspace.add([entry()], source="file")
    workspace.database.close()
    path = workspace.database.path
    harm(path)
    before = path.read_bytes()
    (tmp_path / "one.csv").write_text("title,year\nA paper,2020\n", encoding="utf-8")
    (line,) = run("import", tmp_path / "one.csv", status=1).stderr.splitlines()
    assert f"{path} {message}" in line
    assert path.read_bytes() == before


def test_a_writer_waits_for_another_however_long_it_takes(workspace):
    other = Database(workspace.database.path)
    attempts = []

    def give_way_at_the_second_attempt(statement):
        attempts.append(statement)
        if attempts.count("BEGIN IMMEDIATE") == 2 and other.connection.in_transaction:
            other.execute("COMMIT")

    other.execute("BEGIN IMMEDIATE")
    workspace.database.connection.set_trace_callback(give_way_at_the_second_attempt)
    assert workspace.add([entry()], source="file").added == 1
    assert attempts.count("BEGIN IMMEDIATE") == 2


def test_too_old_an_sqlite_is_named(run, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    assert "3.35 or later" in run("readers", status=1).stderr
