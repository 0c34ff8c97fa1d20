"""Pages say where the reader is and what to do next, and lead into no dead end."""

import html
import re
from datetime import date

import pytest

from foreread import Entry, Paper, Workspace
from foreread.web.rendering import STATIC
from tests.web import lab
from tests.web.lab import finished, visit


@pytest.fixture
def newcomer(tmp_path):
    client = visit(app := lab.app_of(Workspace(tmp_path / "new")))
    yield client
    app.state.site.close()


def way_on(response):
    """Where the page's main button leads."""
    return html.unescape(re.search(r'<a class="button primary"[^>]* href="([^"]+)"', response.text)[1])


def test_empty_pages_lead_to_the_first_visit(newcomer):
    for page in ("/tree", "/next", "/community", "/library", "/library?q=graph", "/welcome/fetch"):
        assert way_on(newcomer.get(page)) == "/welcome", page
    newcomer.post("/upload", files={"file": ("scan.pdf", b"%PDF-1.7\n\0\0")})
    finished(newcomer.app, "me")
    assert way_on(newcomer.get("/progress")) == "/welcome"


def test_a_library_alone_leads_to_fetching(tmp_path):
    (workspace := Workspace(tmp_path)).add(lab.library(*lab.THEMES[:2]), source="mine.bib")
    client = visit(lab.app_of(workspace))
    for page in ("/", "/?days=7", "/next", "/community"):
        text = client.get(page).text
        assert 'href="/welcome/fetch"' in text and "foreread start" not in text, page
    assert "More papers" not in client.get("/next").text


def test_the_list_says_when_sources_are_due_or_failing(solo, arxiv):
    def offer():
        text = solo.get("/").text
        return "Update now" in text, "not been updated today" in text, "failed in the last update" in text

    assert offer() == (False, False, False)
    solo.post("/sources", data={"service": "arxiv", "target": "cs.IR"})
    assert offer() == (True, True, False)
    solo.workspace.update("alice")
    assert offer() == (False, False, False)
    solo.post("/sources", data={"service": "zotero", "target": "users/404"})
    solo.workspace.update("alice")
    assert offer() == (True, False, True)


def test_filters_are_named_and_clearing_them_keeps_the_paper_to_start_from(solo):
    topic, paper = solo.workspace.morning("alice").main_concepts[0], solo.workspace.library("alice")[0].paper
    response = solo.get("/", params={"topic": topic.id, "days": 7, "like": paper.id})
    assert f"On {topic.label} · Past week" in response.text
    assert way_on(response) == f"/?like={paper.id}"


def test_a_search_is_counted_across_pages_and_takes_curled_quotes(solo):
    titles = [f"Spice trade, volume {number}" for number in range(30)] + ["Trade in spice"]
    solo.workspace.add([Entry(Paper(title)) for title in titles], source="more", reader="alice")
    text = solo.get("/library", params={"q": "“spice trade”", "start": 25}).text
    assert "30 papers found" in text and text.count('class="entry"') == 5


def test_a_byline_has_the_month_and_no_numbers_for_namesakes(solo):
    paper = Paper("Spice", authors=("A. Author 0002", "Writer 0001, B."), published=date(2020, 3, 9))
    solo.workspace.add([Entry(paper)], source="more", reader="alice")
    assert "A. Author, B. Writer · Mar 2020" in " ".join(solo.get("/library?q=spice").text.split())


@pytest.mark.parametrize(
    ("referrer", "back"),
    [
        ("http://localhost/settings/tokens", "/settings/tokens"),
        ("http://localhost//example.org/", "/"),
        ("http://localhost.example.org/settings", "/"),
    ],
)
def test_a_refused_form_leads_back_to_its_page_and_to_no_other_site(solo, referrer, back):
    assert way_on(solo.post("/settings/reader", data={"name": "x"}, headers={"Referer": referrer})) == back
    assert solo.get(back).status_code == 200


def test_only_without_accounts_does_settings_offer_the_labs_readers(solo, app):
    offered = re.compile(r'<button[^>]* name="name" value="(\w+)"')
    assert offered.findall(solo.get("/settings").text) == ["alice", "carol", "dave"]
    assert offered.findall(visit(app, "alice").get("/settings").text) == []


def test_every_class_in_the_style_sheets_is_used():
    def text_of(pattern):
        return "".join(file.read_text(encoding="utf-8") for file in STATIC.parent.glob(pattern))

    used = set(re.findall(r"[\w-]+", "".join(map(text_of, ("templates/*", "static/*.js", "*.py")))))
    assert set(re.findall(r"\.([a-z][\w-]*)", text_of("static/*.css"))) - used == set()
