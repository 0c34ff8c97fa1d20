import multiprocessing
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from foreread import Workspace
from foreread.cli import main
from tests.libraries import reads
from tests.web import lab

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="forks a process that has threads"),
    pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning"),
]


def test_a_server_updates_and_commands_lose_no_write_and_a_backup_among_them_is_whole(
    serve, stocked, tmp_path, zotero
):
    workspace = lab.copy_of(stocked, tmp_path / "busy")
    zotero.page_size = 2
    for number in range(30):
        zotero.put(f"KEY{number}", f"Synced paper {number}")
    workspace.add_source("zotero", "users/1", reader="erin")
    papers = [paper.id for paper in workspace.recommend("alice", top=20).papers]
    earlier = set(reads(workspace))
    workspace.database.close()  # a connection must not cross a fork
    client = httpx.Client(base_url=serve(workspace.folder, "--reader", "alice"), timeout=120, trust_env=False)

    def save(paper):
        client.post("/api/feedback", json={"action": "save", "target": paper}).raise_for_status()

    def started(*arguments):
        arguments = ["--workspace", *map(str, [workspace.folder, *arguments])]
        (process := multiprocessing.get_context("fork").Process(target=main, args=[arguments])).start()
        return process

    save(papers[0])  # for now, only in the server's write-ahead log
    commands = [started("update"), started("update"), started("backup", tmp_path / "backup.zip")]
    commands += [started("read", paper, "--reader", "alice") for paper in papers[15:]]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(save, papers[1:15]))
    for command in commands:
        command.join()
    assert [command.exitcode for command in commands] == [0] * len(commands)
    assert {steer.target for steer in workspace.steering("alice")} == set(papers)
    assert len(workspace.library("erin")) == 30
    assert len(reads(workspace)) == len(earlier) + 30 + len(papers)

    restored = Workspace(tmp_path / "restored")
    restored.restore(tmp_path / "backup.zip")
    assert earlier < set(reads(restored)) <= set(reads(workspace))
    steered = {steer.target for steer in restored.steering("alice")}
    assert papers[0] in steered
    assert steered == {entry.paper.id for entry in restored.library("alice")} & set(papers)
    restored.update()
    assert len(restored.library("erin")) == 30
