"""A small lab on the demo's papers: alice (admin) and carol share, and bob is private."""

import shutil
from dataclasses import replace
from datetime import date

from starlette.testclient import TestClient

from foreread import Entry, Paper, Workspace
from foreread.demo import sample_papers
from foreread.web.app import create_app

PASSWORD = "correct horse battery"
SECRET = "zanzibar"  # in everything that is bob's alone
THEMES = list(sample_papers())


def library(*themes, count=6):
    shelves = sample_papers()
    papers = [paper for theme in themes for paper in shelves[theme][:count]]
    return [
        Entry(replace(paper, id=None), added=date(2020 + place * 4 // len(papers), 6, 1))
        for place, paper in enumerate(papers)
    ]


def stock(workspace):
    """Readers, but no accounts."""
    papers = [replace(paper, id=None) for theme in THEMES[:6] for paper in sample_papers()[theme]]
    workspace.add(map(Entry, papers), source="candidates", candidates=True)
    workspace.add(library(*THEMES[:2]), source="alice.bib", reader="alice")
    workspace.add(library(*THEMES[1:3], count=9), source="carol.bib", reader="carol")
    workspace.add(library(THEMES[0], THEMES[3]), source="dave.bib", reader="dave")


def add_members(workspace):
    for name, shared in {"alice": True, "bob": False, "carol": True}.items():
        workspace.join(workspace.add_member(name), PASSWORD, shared=shared)


def give_bob_secrets(workspace):
    own = Entry(Paper(f"Graph neural networks for {SECRET} spices"), tags=(SECRET,), collections=(SECRET,))
    workspace.add([own, *library(THEMES[0], THEMES[4])], source=f"{SECRET}.bib", reader="bob")
    workspace.steer("dismiss", workspace.library("bob", query=SECRET)[0].paper.id, reader="bob")
    workspace.add_source("zotero", "users/31337", reader="bob")
    workspace.create_token("bob", "feed", SECRET)


def copy_of(workspace, folder):
    workspace.database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    shutil.copytree(workspace.folder, folder, ignore=shutil.ignore_patterns("*-wal", "*-shm"))
    return Workspace(folder)


def app_of(workspace, **options):
    workspace.refresh()
    return create_app(workspace, **options)


def visit(app, name=None, *, token="api", address="http://localhost"):
    """A client, with a member's session and token if one is named. Nothing refreshes behind its back."""
    client, workspace = TestClient(app, address, follow_redirects=False), app.state.site.workspace
    if name:
        client.cookies.set("foreread_session", workspace.create_token(name, "session"))
        client.headers["Authorization"] = f"Bearer {workspace.create_token(name, token)}"
    return client


def finished(app, reader):
    job = app.state.site.jobs.latest(reader)
    assert job.finished.wait(120)
    return job
