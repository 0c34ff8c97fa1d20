import html
import json
import re
from datetime import date
from xml.etree import ElementTree

import pytest

from foreread import Entry, Paper, Workspace
from foreread.results import Forecast, ForecastCheck, ForecastConcept, Trend
from foreread.web import gate
from foreread.web.app import create_app
from tests.stand_ins.field import fill
from tests.web import lab
from tests.web.lab import finished, visit

PAGES = [
    "/",
    "/tree",
    "/next",
    "/community",
    "/library",
    "/library/feedback",
    "/sources",
    "/settings",
    "/welcome",
    "/welcome/fetch",
]


def listed(client, query=""):
    return re.findall(r'name="target" value="([^"]+)"', client.get(f"/?{query}").text)


def test_an_empty_workspace_has_every_page_and_gains_no_reader(tmp_path):
    client = visit(lab.app_of(workspace := Workspace(tmp_path)))
    assert client.get("/").headers["location"] == "/welcome"
    assert {client.get(page).status_code for page in PAGES[1:]} == {200}
    assert workspace.readers() == []


def test_the_first_visit_points_to_other_readers_unless_there_are_accounts(solo, app):
    assert "other readers already" in solo.get("/welcome").text
    assert "other readers already" not in visit(app, "alice").get("/welcome").text


def test_pages_say_that_they_are_preparing_before_the_first_refresh(workspace):
    client = visit(create_app(workspace), "alice")
    for page in ("/", "/tree", "/next", "/community", "/api/recommendations"):
        response = client.get(page)
        assert (response.status_code, response.headers["retry-after"]) == (503, "2")
        assert "prepar" in response.text
    assert client.get("/library").status_code == 200


@pytest.mark.parametrize(
    "withdraw", [lambda it: it.share("carol", False), lambda it: it.delete_reader("carol")]
)
def test_nothing_is_answered_from_a_library_that_has_been_withdrawn(app, workspace, withdraw):
    client = visit(app, "alice")
    assert "carol" in client.get("/community").text
    withdraw(Workspace(workspace.folder))
    assert client.get("/community").status_code == client.get("/api/community").status_code == 503
    workspace.refresh()
    assert "carol" not in client.get("/community").text


def test_other_changes_make_nobody_wait(app, workspace):
    workspace.add(lab.library(lab.THEMES[9]), source="more", reader="carol")
    assert workspace.stale and visit(app, "alice").get("/").status_code == 200


def test_a_public_community_may_change_without_making_anybody_wait(solo, arxiv, openalex):
    workspace = solo.workspace
    workspace.add(fill(arxiv, openalex), source="more", reader="alice")
    community = workspace.add_source("openalex", "community", reader="alice")
    workspace.update()
    text = solo.get("/community").text
    assert re.search(r'href="https://openalex.org/A\d+"[^>]*>\w+ Author \w</a>', text) and " (A" not in text
    assert workspace.lab().coverage.columns == ["alice", "carol", "dave"]
    workspace.remove_source(community.id)
    assert len(workspace.readers()) == 3 and solo.get("/").status_code == 200


@pytest.mark.parametrize("action", ["save", "read", "dismiss"])
def test_feedback_shapes_the_next_list_until_it_is_undone(solo, action):
    before = listed(solo)
    assert solo.post("/feedback", data={"action": action, "target": before[0]}).status_code == 303
    assert before[0] not in listed(solo)
    solo.post(re.search(r"/feedback/\d+/undo", solo.get("/library/feedback").text)[0])
    assert listed(solo) == before


def test_a_list_is_remembered_only_while_nothing_has_changed(solo):
    workspace = solo.workspace
    changes = [
        lambda: workspace.hold(listed(solo)[0], reader="alice", added=None, source="elsewhere"),
        lambda: workspace.steer("dismiss", listed(solo)[0], reader="alice"),
        lambda: workspace.settings_file.write_text("top = 4", encoding="utf-8"),
    ]
    for change in changes:
        before = workspace.remembered(workspace.recommend, "alice")
        assert workspace.remembered(workspace.recommend, "alice") is before
        change()
        assert workspace.remembered(workspace.recommend, "alice") == workspace.recommend("alice") != before
    assert workspace.remembered(workspace.recommend, "carol").reader == "carol"


def test_the_list_follows_its_controls(solo):
    workspace, first = solo.workspace, listed(solo)[0]
    workspace.steer("save", first, reader="alice")
    topic = workspace.morning("alice").main_concepts[0].id
    for query, options in {
        "explore=1": {"explore": 1},
        "top=20": {"top": 20},
        f"topic={topic}": {"concepts": [topic]},
        f"like={first}": {"like": [first]},
        "collection=Saved": {"collection": "Saved"},
    }.items():
        assert listed(solo, query) == [paper.id for paper in workspace.recommend("alice", **options).papers]
    assert "Nothing passes these filters" in solo.get("/?days=7").text


def test_new_ground_is_marked(solo):
    papers = solo.workspace.recommend("alice", explore=1).papers
    assert solo.get("/?explore=1").text.count("<b>New</b>") == sum(len(it.new_concepts) for it in papers) > 0


def test_the_list_has_the_top_of_the_forecast_beside_it(solo):
    solo.workspace.steer("mute", solo.workspace.forecast("alice").concepts[0].id, reader="alice")
    shown = re.findall(r'class="title" href="/\?topic=([^"]+)"', solo.get("/").text)
    assert shown == [concept.id for concept in solo.workspace.forecast("alice", top=3).concepts]


def test_the_library_is_searched_paged_and_exported(solo):
    solo.workspace.add(lab.library(*lab.THEMES[6:9]), source="more", reader="alice")
    titles = [entry.paper.title for entry in solo.workspace.library("alice")]
    assert [solo.get(f"/library?start={start}").text.count('class="entry"') for start in (0, 25)] == [
        25,
        len(titles) - 25,
    ]
    search = {"q": f'"{titles[-1]}"'}
    found = html.unescape(solo.get("/library", params=search).text)
    assert titles[-1] in found and titles[0] not in found
    exported = solo.get("/library/export", params=search | {"format": "jsonl"})
    assert titles[-1] == json.loads(exported.text.splitlines()[0])["title"]
    assert exported.headers["content-disposition"] == 'attachment; filename="library.jsonl"'
    assert solo.get("/library/export?format=csv").content.startswith(b"\xef\xbb\xbf")


def test_a_concept_opens_its_papers(solo):
    concept = solo.workspace.morning("alice").main_concepts[0]
    opened = solo.workspace.tree_view("alice", concept=concept.id).opened
    assert opened.latest[0].title in html.unescape(solo.get(f"/tree?concept={concept.id}").text)
    assert solo.get(f"/library?topic={concept.id}").text.count('class="entry"') == opened.held


def test_a_forecast_shows_its_chances_trends_and_backtest(solo, monkeypatch):
    concepts = [ForecastConcept("a", "Alpha", 0.42, ["Because"], [])]
    check = ForecastCheck(date(2023, 1, 1), 1234, 0.31, 0.17, 0.021)
    forecast = Forecast("alice", 12, concepts, [Trend("b", "Beta", "fading", 0.05, 0.25)], check, [])
    monkeypatch.setattr(solo.workspace, "forecast", lambda reader: forecast)
    text = solo.get("/next").text
    assert all(
        part in text for part in ("42%", "Because", "1,234 readers", "31%", "17%", "2.1 points", "25% → 5%")
    )


def test_users_text_stays_text(solo):
    markup = "\"'><img src=x onerror=alert(1)>"
    paper = Paper(f"Recommender systems {markup}", markup, (markup,), venue=markup, url="javascript:alert(1)")
    workspace = solo.workspace
    workspace.add([Entry(paper, tags=(markup,), collections=(markup,))], source=markup, reader="alice")
    other = Paper(f"Graph learning {markup}", markup, (markup,), url="data:text/html,x")
    workspace.add([Entry(other), *lab.library(lab.THEMES[0])], source="other", reader=markup)
    workspace.steer("dismiss", workspace.library("alice", query="onerror")[0].paper.id, reader="alice")
    workspace.create_token("alice", "feed", markup)
    workspace.refresh()
    pages = [*PAGES, "/?top=100", f"/library?q={markup}", f"/tree?concept={markup}", f"/?like={markup}"]
    text = "".join(solo.get(page).text for page in pages)
    assert "&lt;img src=x" in text
    assert not re.search(
        r'<img src=x|href="(?!https?://|/|#)| style=|<style|<script(?! type="module" src)', text
    )


def test_an_upload_speaks_for_its_sender_alone(app, workspace):
    alices, theirs = workspace.library("alice"), workspace.library("alice")[0].paper.id
    lines = [{"title": "Planted", "reader": "alice", "id": theirs}, {"abstract": "untitled"}]
    client = visit(app, "carol")
    client.post("/upload", files={"file": ("../my papers.jsonl", "\n".join(map(json.dumps, lines)))})
    finished(app, "carol")
    text = client.get("/progress").text
    assert "Imported 1 of 2 entries from _" in text and "Skipped line 2: no title." in text
    assert workspace.library("alice") == alices
    assert workspace.library("carol", query="Planted")[0].paper.id != theirs
    assert not workspace.stale
    assert visit(app, "alice").get("/progress").status_code == 303


def test_a_file_that_is_no_library_is_named_with_its_fault(solo):
    solo.post("/upload", files={"file": ("scan.pdf", b"%PDF-1.7\n\0\0")})
    error = finished(solo.app, "alice").error
    assert error.startswith("scan.pdf") and error in html.unescape(
        re.sub("</?code>", "`", solo.get("/progress").text)
    )


def test_a_body_over_the_limit_is_refused_even_if_it_gives_no_length(solo, monkeypatch):
    monkeypatch.setattr(gate, "UPLOAD_BYTES", 1000)
    assert solo.post("/upload", files={"file": ("big.bib", b"x" * 1001)}).status_code == 413
    headers = {"Content-Type": "application/json"}
    assert (
        solo.post("/api/reads", content=iter([b" " * gate.API_BYTES, b"{}"]), headers=headers).status_code
        == 413
    )


def test_a_source_shows_its_state(solo, arxiv):
    arxiv.announce("2701.00001", "A fresh paper", categories="cs.IR")
    assert solo.post("/sources", data={"service": "arxiv", "target": "cs.nope"}).status_code in (404, 422)
    solo.post("/sources", data={"service": "arxiv", "target": "cs.IR"})
    solo.post("/sources", data={"service": "zotero", "target": "users/404"})
    assert solo.get("/sources").text.count("Not updated yet") == 2
    solo.post("/sources/update")
    assert finished(solo.app, "alice").result == "Received 1 paper. 1 of the 2 sources failed."
    text = solo.get("/sources").text
    assert "Last updated on" in text and "Failed on" in text
    assert "A fresh paper" in solo.get("/?days=7").text


def test_a_member_cannot_borrow_the_operators_zotero_key(app, workspace, monkeypatch):
    monkeypatch.setenv("FOREREAD_ZOTERO_KEY", "the operator's")
    visit(app, "carol").post("/sources", data={"service": "zotero", "target": "users/1"})
    assert workspace.sources("carol")[0].options.key_variable is None


def test_a_feed_is_atom_with_the_readers_list_and_marks_nothing_sent(app, workspace):
    address = f"/feed/{workspace.create_token('alice', 'feed')}"
    response = visit(app).get(address)
    titles = [it.text for it in ElementTree.fromstring(response.content).iterfind("{*}entry/{*}title")]
    assert titles[:10] == [paper.title for paper in workspace.recommend("alice").papers]
    assert response.headers["content-type"].startswith("application/atom+xml")
    assert workspace.past_digests("alice") == []


def test_without_accounts_one_can_read_as_another_reader(solo):
    assert solo.post("/settings/reader", data={"name": "nobody"}).status_code == 404
    solo.post("/settings/reader", data={"name": "carol"})
    assert "carol.bib" in solo.get("/sources").text
