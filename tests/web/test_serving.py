import html
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from foreread import formats
from foreread.errors import NotFoundError
from foreread.web import server
from tests.web import lab


def test_a_server_imports_and_commands_share_a_workspace_and_lose_no_write(serve, stocked, tmp_path):
    workspace = lab.copy_of(stocked, tmp_path / "busy")
    client = httpx.Client(base_url=serve(workspace.folder, "--reader", "alice"), timeout=120, trust_env=False)
    library = lab.library(*lab.THEMES[8:14])
    (tmp_path / "erin.bib").write_text(formats.write_library(library, "bibtex"), encoding="utf-8")
    papers = [paper.id for paper in workspace.recommend("alice", top=24).papers]

    def command(*arguments):
        subprocess.run(
            [sys.executable, "-m", "foreread", "--workspace", workspace.folder, *arguments], check=True
        )

    def save(paper):
        client.post("/api/feedback", json={"action": "save", "target": paper}).raise_for_status()

    def wait_for(path, text=""):
        deadline = time.monotonic() + 120
        while (response := client.get(path)).status_code != 200 or text not in response.text:
            assert time.monotonic() < deadline
            time.sleep(0.1)

    wait_for("/")
    with ThreadPoolExecutor(8) as pool:
        commands = [
            pool.submit(command, "import", tmp_path / "erin.bib", "--reader", "erin"),
            pool.submit(command, "dismiss", *papers[20:], "--reader", "alice"),
            pool.submit(command, "backup", tmp_path / "backup.zip"),
            pool.submit(client.post, "/upload", files={"file": (tmp_path / "erin.bib").read_bytes()}),
        ]
        for paper in papers[:20]:
            commands.append(pool.submit(save, paper))
            assert client.get("/").status_code == 200
            time.sleep(0.05)
        for one in commands:
            one.result()
    wait_for("/progress", "Done")
    wait_for("/community", "erin")
    assert {steer.target for steer in workspace.steering("alice")} == set(papers)
    assert len(workspace.library("erin")) == len(library)
    assert len(workspace.library("alice")) == len(stocked.library("alice")) + 20 + len(library)


def test_serving_on_a_taken_port_says_so_in_one_line(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        error = run("serve", "--port", taken.getsockname()[1], status=1).stderr
    assert error.startswith("Error: Cannot listen at 127.0.0.1") and error.count("\n") == 1


def test_an_unknown_reader_gets_the_same_words_at_every_door(solo):
    with pytest.raises(NotFoundError) as refusal:
        server.serve(solo.workspace, "127.0.0.1", 0, pytest.fail, reader="carl")
    assert "did you mean 'carol'?" in (words := str(refusal.value))
    assert solo.get("/api/reader?reader=carl").json() == {"detail": words}
    assert words in html.unescape(solo.post("/settings/reader", data={"name": "carl"}).text)


def test_the_demo_opens_the_app_on_loopback_or_says_how(run, stocked, monkeypatch):
    served = []
    monkeypatch.setattr("foreread.demo.sample_workspace", lambda: stocked)
    monkeypatch.setattr("foreread.web.server.serve", lambda *arguments, **_: served.append(arguments[:2]))
    assert "foreread demo --open" in run("demo").stdout and not served
    run("demo", "--open")
    assert served == [(stocked, "127.0.0.1")]
