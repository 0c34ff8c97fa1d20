import os
import select
import subprocess
import sys
from contextlib import contextmanager

import pytest

from foreread.cli import progress
from foreread.progress import track

ERASED = "\x1b[2K"
PROGRAM = """
import os, sys, time, click
from foreread.cli import progress
from foreread.progress import track
progress.QUIET_SECONDS = 0.01
until_told = lambda: os.read(0, 99)
with progress.showing_progress():
"""


def test_a_repeated_job_does_not_repeat_its_line_in_a_log(capsys, monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    with progress.showing_progress():
        for _ in range(3):
            list(track(range(4), "Ranking"))
    assert capsys.readouterr().err == "Ranking: 0%\n"


@contextmanager
def in_a_terminal(*arguments, **streams):
    """Python in a pseudo-terminal, and a function that types, then reads until a text or a silence."""
    ours, theirs = pytest.importorskip("pty").openpty()
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs, **streams}

    def talk(*, keys="", until=None):
        os.write(ours, keys.encode())
        seen = b""
        while (
            not (until and until.encode() in seen) and select.select([ours], [], [], 60 if until else 0.5)[0]
        ):
            seen += os.read(ours, 9999)
            assert len(seen) < 20_000, seen
        return seen.decode(errors="replace")

    with subprocess.Popen(
        [sys.executable, *arguments], env=os.environ | {"TERM": "xterm"}, **streams
    ) as child:
        try:
            yield talk, child
        finally:
            child.kill()
            os.close(ours)
            os.close(theirs)


def doing(*lines, **streams):
    return in_a_terminal("-c", PROGRAM + "".join(f"    {line}\n" for line in lines), **streams)


def test_work_that_reports_nothing_shows_and_makes_way_for_the_result():
    with doing("until_told()", "click.echo('Result')") as (talk, _):
        assert "Working" in talk(until="Working")
        assert f"{ERASED}Result\r\n" in talk(keys="\n", until="Result\r\n")


def test_a_job_shows_before_its_first_item_is_done():
    with doing("for _ in track([1, 2], 'Learning [a]'): until_told()") as (talk, _):
        assert "Learning [a]" in talk(until="0%")
        assert "50%" in talk(keys="\n", until="50%")


def test_nothing_is_drawn_over_a_question():
    with doing("click.confirm('Go on?', abort=True)", "until_told()") as (talk, _):
        assert (talk(until="Go on?") + talk()).endswith("Go on? [y/N]: ")
        assert "Working" in talk(keys="y\n", until="Working")


def test_a_pipe_gets_the_result_alone():
    lines = "until_told()", "click.echo('é'.encode(), nl=False)", "print('!', end='')"
    with doing(*lines, stdout=subprocess.PIPE) as (talk, child):
        talk(until="Working")
        talk(keys="\n")
        assert child.stdout.read() == "é!".encode()


def test_a_server_that_waits_is_not_at_work(workspace):
    workspace.use_classifier("tfidf")
    program = f"{PROGRAM.partition('with')[0]}from foreread.cli import main; main()"
    with in_a_terminal("-c", program, "--workspace", workspace.folder, "serve", "--port", "0") as (
        talk,
        child,
    ):
        assert "Working" not in (talk(until="foreread is at") + talk()).partition("foreread is at")[2]
        child.terminate()
        child.wait()


def test_a_job_runs_without_standard_error_as_under_pythonw(monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(sys, "stderr", None)
    with progress.showing_progress():
        assert list(track(range(2), "Ranking")) == [0, 1]
