"""A kill, Ctrl-C or a full disk, at random points of an update and of learning, loses nothing."""

import multiprocessing
import os
import random
import shutil
import signal
import sys
import time
from collections import Counter
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from threadpoolctl import threadpool_limits

import foreread
from foreread import Workspace
from foreread.cli import main
from foreread.demo import sample_entries
from foreread.store.arrays import save_arrays
from foreread.store.database import Database
from tests.libraries import papers, reads
from tests.stand_ins import field
from tests.stand_ins.fixtures import arxiv, clock, openalex, services, zotero  # noqa: F401

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="forks a process that has threads"),
    pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning"),
]
SOURCE = str(Path(foreread.__file__).parent)
COMMAND_LINE = str(Path(SOURCE, "cli"))


@pytest.fixture(autouse=True)
def _one_thread():
    """Or each child starts a pool of BLAS threads, which costs more than its work."""
    with threadpool_limits(1):
        yield


def kill():
    os.kill(os.getpid(), signal.SIGKILL)


def ctrl_c():
    signal.raise_signal(signal.SIGINT)


def full_disk():
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))


MISHAPS = pytest.mark.parametrize(("mishap", "times"), [(kill, 50), (ctrl_c, 10), (full_disk, 10)])


def update_in_a_child(folder, point=None, mishap=None):
    """Run `foreread update`, with the mishap at a point: a line of ours, and which of its calls.

    Returns the exit status, the errors' lines and the calls that each line made, or None after a kill.
    """
    calls = Counter()

    def watch(frame, event, _):
        caller = frame.f_back if event == "call" else event == "c_call" and frame
        file = caller.f_code.co_filename if caller else ""
        if file.startswith(SOURCE) and not file.startswith(COMMAND_LINE):
            calls[line := (file, caller.f_lineno)] += 1
            if (line, calls[line]) == point:
                sys.setprofile(None)
                mishap()

    def child():
        signal.signal(signal.SIGINT, signal.default_int_handler)
        sys.setprofile(watch)
        result = CliRunner().invoke(main, ["--workspace", str(folder), "update"], catch_exceptions=False)
        sys.setprofile(None)
        lines = [line for line in result.stderr.splitlines() if line.startswith(("Error", "Aborted"))]
        sending.send((result.exit_code, lines, calls))

    receiving, sending = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    sending.close()
    try:
        return receiving.recv()
    except EOFError:
        return None
    finally:
        process.join()
        assert process.exitcode in (0, -signal.SIGKILL), f"A traceback at {point}"


def copy_of(folder, name):
    return shutil.copytree(folder, folder.with_name(name))


def after_mishaps(folder, mishap, times):
    """Copies of the folder, each after a mishap. Every line has the same chance, however often it runs."""
    *_, calls = update_in_a_child(copy_of(folder, "counted"))
    chance, failures = random.Random(mishap.__name__), 0
    for number, line in enumerate(chance.sample(sorted(calls), times)):
        copy = copy_of(folder, f"copy{number}")
        outcome = update_in_a_child(copy, (line, chance.randint(1, calls[line])), mishap)
        if outcome and outcome[0]:
            (message,) = outcome[1]
            assert ("Aborted!" if mishap is ctrl_c else "; free some space and retry.") in message
        failures += outcome is None or outcome[0]
        if mishap is not kill:
            assert not list(copy.rglob(".*"))
        yield copy
    assert failures >= times / 2  # a disk that fills after the last write harms nothing


@contextmanager
def opened(folder):
    workspace = Workspace(folder)
    with closing(workspace.database):
        yield workspace


def held(workspace):
    """What the sources brought, and how far they believe they have got."""
    progress = workspace.database.execute("SELECT state FROM sources ORDER BY key").fetchall()
    return papers(workspace), reads(workspace), progress


@MISHAPS
def test_an_update_keeps_whole_batches_and_the_next_one_finishes(
    tmp_path,
    arxiv,  # noqa: F811
    openalex,  # noqa: F811
    zotero,  # noqa: F811
    monkeypatch,
    mishap,
    times,
):
    monkeypatch.setattr(Workspace, "refresh", lambda _: None)  # the next test's subject
    arxiv.pause = openalex.pause = 0  # each child's clock is its own
    arxiv.page_size, zotero.page_size = 3, 2
    for number in range(5):
        zotero.put(f"KEY{number}", f"Paper {number}")
    with opened(tmp_path / "old") as old:
        old.add(field.fill(arxiv, openalex), source="file")
        for source in ("arxiv", "cs.HC"), ("zotero", "users/1"), ("openalex", "community"):
            old.add_source(*source)
        committed = [held(old)[:2]]

    outermost = Database._outermost

    @contextmanager
    def noting(database, write):
        with outermost(database, write):
            yield
        if write:
            committed.append(held(whole)[:2])

    with opened(copy_of(old.folder, "whole")) as whole, monkeypatch.context() as patch:
        patch.setattr(Database, "_outermost", noting)
        assert not any(report.error for report in whole.update())

    resumed = []
    for folder in after_mishaps(old.folder, mishap, times):
        with opened(folder) as workspace:
            workspace.database.check()
            state = held(workspace)
            assert state[:2] in committed or mishap is ctrl_c  # which saves a community as far as it has got
            if state not in resumed:
                resumed.append(state)
                assert not any(report.error for report in workspace.update())
                assert held(workspace)[:2] == committed[-1]
    assert len(resumed) > 2


def cached(folder):
    files = {}
    for path in (folder / "cache").glob("*.npz"):
        with np.load(path) as arrays:
            files[path.name] = {name: array.tobytes() for name, array in arrays.items()}
    return files


@MISHAPS
def test_learning_leaves_each_file_old_or_new_and_the_next_answer_right(tmp_path, mishap, times):
    entries = [entry for entry in sample_entries() if entry.reader < "simulated-025"]
    with opened(tmp_path / "old") as old:
        old.use_classifier("tfidf")
        old.add((entry for entry in entries if entry.reader < "simulated-020"), source="earlier")
        old.refresh()
        old.add((entry for entry in entries if entry.reader >= "simulated-020"), source="later")
    with opened(copy_of(old.folder, "whole")) as whole:
        whole.refresh()
        right = held(whole), whole.recommend(), whole.forecast()
    before, after = cached(old.folder), cached(whole.folder)
    assert before["present-models-12.npz"] != after["present-models-12.npz"]

    resumed = []
    for folder in after_mishaps(old.folder, mishap, times):
        files = cached(folder)
        assert all(files[name] in (before[name], after[name]) for name in after)
        if files not in resumed:
            resumed.append(files)
            with opened(folder) as workspace:
                assert (held(workspace), workspace.recommend(), workspace.forecast()) == right
    assert len(resumed) > 1


def test_what_a_kill_leaves_in_the_cache_is_cleared_a_day_later(tmp_path, monkeypatch):
    def killed_while_saving():
        monkeypatch.setattr(Path, "replace", lambda *_: kill())
        save_arrays(tmp_path / "models.npz", "stamp", {})

    process = multiprocessing.get_context("fork").Process(target=killed_while_saving)
    process.start()
    process.join()
    (left,) = tmp_path.iterdir()
    save_arrays(tmp_path / "models.npz", "stamp", {})
    assert left.exists()  # it might be another process's, at work
    os.utime(left, (time.time() - 25 * 3600,) * 2)
    save_arrays(tmp_path / "models.npz", "stamp", {})
    assert [path.name for path in tmp_path.iterdir()] == ["models.npz"]
