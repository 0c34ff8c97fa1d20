"""For a conftest.py. Each points foreread at its server, and fails a test that breaks its rules."""

import pytest

from foreread.sources import http
from tests.stand_ins import Arxiv, OpenAlex, Zotero


class Clock:
    """Time that passes only when the client sleeps."""

    now = 1000.0

    def __call__(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(http, "monotonic", clock)
    monkeypatch.setattr(http, "sleep", clock.sleep)
    monkeypatch.setattr(http, "_turns", {})
    return clock


def _served(kind):
    def fixture(clock, monkeypatch):
        for name in ("FOREREAD_OPENALEX_KEY", "FOREREAD_ZOTERO_KEY"):
            monkeypatch.delenv(name, raising=False)
        with kind(clock) as stand_in:
            monkeypatch.setenv(stand_in.variable, stand_in.url)
            yield stand_in
        assert stand_in.offences == []

    return pytest.fixture(fixture, name=kind.__name__.lower())


arxiv, openalex, zotero = _served(Arxiv), _served(OpenAlex), _served(Zotero)


@pytest.fixture(autouse=True)
def services(arxiv, openalex, zotero):
    """All three, so that no test can reach a real one."""


@pytest.fixture
def workspace(workspace):
    """With the classifier that needs no model."""
    workspace.use_classifier("tfidf")
    return workspace
