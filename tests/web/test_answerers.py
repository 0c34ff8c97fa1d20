import time
from functools import wraps

import pytest

from foreread import Entry, Paper
from foreread.errors import NotFoundError
from foreread.web import answerers as module
from foreread.web.answerers import Answerers
from tests.web import lab


@pytest.fixture(autouse=True)
def one_process_for_any_workspace(monkeypatch):
    monkeypatch.setattr(module, "_LEAST_READERS", 0)
    monkeypatch.setattr(module, "_MOST_PROCESSES", 1)
    monkeypatch.setattr(module, "cores", lambda: 2)


def answered_elsewhere(answerers, question, reader, **options):
    """None if the server would have had to answer by itself."""
    return answerers.answer(wraps(question)(lambda *_, **__: None), reader, options)


def first_answer(answerers, question, reader, **options):
    for _ in range(2400):
        if answer := answered_elsewhere(answerers, question, reader, **options):
            return answer
        time.sleep(0.05)
    pytest.fail("No process ever answered.")


@pytest.fixture
def answerers(workspace):
    workspace.pinned = True
    workspace.refresh()
    (answerers := Answerers(workspace)).start()
    first_answer(answerers, workspace.recommend, "alice")
    yield answerers
    answerers.stop()


def test_a_process_answers_as_the_server_would_and_sees_feedback_at_once(answerers, workspace):
    for question in (workspace.recommend, workspace.forecast, workspace.morning):
        assert answered_elsewhere(answerers, question, "bob", top=4) == question("bob", top=4)
    first = workspace.recommend("bob").papers[0]
    workspace.steer("dismiss", first.id, reader="bob")
    assert first not in answered_elsewhere(answerers, workspace.recommend, "bob").papers

    with pytest.raises(NotFoundError, match="nobody"):
        answerers.answer(workspace.recommend, "nobody", {})
    assert answered_elsewhere(answerers, workspace.recommend, "bob")

    workspace.share("carol", False)
    assert answered_elsewhere(answerers, workspace.recommend, "bob") is None


def test_the_server_answers_when_a_process_has_died(answerers, workspace):
    (process,) = answerers._processes
    process.kill()
    for _ in range(2):
        assert answerers.answer(workspace.recommend, "alice", {}) == workspace.recommend("alice")


def test_a_process_ends_with_the_server(answerers):
    (process,) = answerers._processes
    process.stdin.close()
    assert process.wait(60) == 0


def test_a_refresh_replaces_the_processes(app, workspace):
    site, paper = app.state.site, Paper("Graph kernels", year=2999, id="new")
    site.answerers.start()
    first_answer(site.answerers, workspace.recommend, "alice")
    workspace.add([Entry(paper)], source="proceedings", candidates=True)
    site.refresher.catch_up()
    assert "new" in [
        it.id for it in first_answer(site.answerers, workspace.recommend, "alice", top=999).papers
    ]
    assert "Graph kernels" in lab.visit(app, "alice").get("/api/recommendations?since=2999-01-01").text
