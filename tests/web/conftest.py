import os
import shutil
import subprocess
import sys

import pytest

from foreread import Workspace
from tests.conftest import _missing
from tests.stand_ins.fixtures import arxiv, clock, openalex, services, zotero  # noqa: F401
from tests.web import lab

_QUIET_CHROMIUM = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="session")
def stocked(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("stocked"))
    lab.stock(workspace)
    workspace.refresh()
    return workspace


@pytest.fixture(scope="session")
def with_members(stocked, tmp_path_factory):
    workspace = lab.copy_of(stocked, tmp_path_factory.mktemp("members") / "workspace")
    lab.add_members(workspace)
    lab.give_bob_secrets(workspace)
    workspace.refresh()
    return workspace


@pytest.fixture
def workspace(with_members, tmp_path):
    return lab.copy_of(with_members, tmp_path / "lab")


@pytest.fixture
def app(workspace):
    """The lab's app, with accounts."""
    app = lab.app_of(workspace)
    yield app
    app.state.site.close()


@pytest.fixture
def solo(stocked, tmp_path):
    """A client of an app without accounts, as alice."""
    app = lab.app_of(lab.copy_of(stocked, tmp_path / "solo"), reader="alice")
    client = lab.visit(app)
    client.workspace = app.state.site.workspace
    yield client
    app.state.site.close()


@pytest.fixture
def serve(tmp_path):
    """Run `foreread serve` on a folder and return its address. It must log nothing but notices."""
    servers = []

    def serve(folder, *options):
        command = [sys.executable, "-m", "foreread", "--workspace", folder, "serve", "--port", "0", *options]
        servers.append(subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8", env=os.environ))
        return servers[-1].stderr.readline().split()[3]

    yield serve
    for server in servers:
        server.terminate()
        assert "Traceback" not in (log := server.communicate()[1]), log


@pytest.fixture(scope="module")
def browser():
    try:
        from playwright.sync_api import expect, sync_playwright
    except ImportError:
        _missing("needs Playwright: install foreread[dev]")
    if not (chromium := shutil.which("chromium")):
        _missing("needs `chromium` on the PATH")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=_QUIET_CHROMIUM)


@pytest.fixture
def open_tab(browser):
    """Open a tab with cookies of its own. A script's error, or a breach of the policy, fails the test."""
    tabs, faults = [], []

    def open_tab(address, **options):
        tabs.append(tab := browser.new_context(base_url=address, **options).new_page())
        tab.set_default_timeout(60_000)
        tab.on("pageerror", lambda error: faults.append(str(error)))
        tab.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        tab.on("request", lambda request: request.url.startswith(address) or faults.append(request.url))
        return tab

    yield open_tab
    for tab in tabs:
        tab.context.close()
    assert faults == []
