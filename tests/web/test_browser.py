"""The real server, in real Chromium."""

import re

import pytest

from foreread import formats
from tests.stand_ins.field import fill
from tests.web import lab
from tests.web.test_pages import PAGES


@pytest.fixture
def expect(browser):
    from playwright.sync_api import expect

    return expect


def press(tab, name):
    tab.get_by_role("button", name=name).or_(tab.get_by_role("link", name=name)).first.click()


def downloaded(tab, name):
    with tab.expect_download() as download:
        press(tab, name)
    return formats.read_library(download.value.path())


def test_from_an_empty_workspace_through_upload_and_feedback_to_export(
    serve, open_tab, expect, tmp_path, arxiv, openalex
):
    arxiv.pause = openalex.pause = 0  # the server's clock is not the tests'
    library = fill(arxiv, openalex)
    (tmp_path / "mine.bib").write_text(formats.write_library(library, "bibtex"), encoding="utf-8")
    tab = open_tab(serve(tmp_path / "empty"))
    tab.goto("/")
    tab.get_by_label("Choose a file").set_input_files(tmp_path / "mine.bib")
    expect(tab.locator("#job")).to_contain_text(f"Imported {len(library)} of {len(library)} entries")
    press(tab, "Continue")
    expect(tab.locator(".plan")).to_contain_text("cs.HC")
    assert arxiv.requests == openalex.requests == []
    press(tab, "Agree and fetch")
    press(tab, "Continue")

    titles = tab.locator(".paper h2")
    expect(titles).to_have_count(10)
    saved, dismissed, kept = titles.all_inner_texts()[:3]
    press(tab, "Save")
    expect(tab.locator("#paper-1 .done")).to_contain_text("Saved")
    for keys, paper, state in [("jd", 2, "Dismissed"), ("r", 3, "Marked read"), ("u", 3, None)]:
        tab.keyboard.type(keys)
        done = tab.locator(f"#paper-{paper} .done")
        expect(done).to_contain_text(state) if state else expect(done).to_be_hidden()
    tab.goto("/?top=100")
    assert titles.count() > 10 and not {saved, dismissed} & set(titles.all_inner_texts())
    assert [entry.paper.title for entry in downloaded(tab, "Export this list")] == titles.all_inner_texts()

    press(tab, "Library")
    expect(tab.locator(".entry h2")).to_have_count(len(library) + 1)
    assert kept not in tab.locator(".entry h2").all_inner_texts()
    tab.get_by_label("Collection").select_option("Saved")
    expect(tab.locator(".entry h2")).to_have_text([saved])
    assert [entry.paper.title for entry in downloaded(tab, "BibTeX")] == [saved]
    press(tab, "Community")
    expect(tab.get_by_role("rowheader").filter(has_text="Author").first).to_be_visible()


def test_two_members_join_log_in_and_see_only_their_own(serve, open_tab, expect, workspace):
    address = serve(workspace.folder)

    def logged_in(name):
        tab = open_tab(address)
        tab.goto("/library")
        tab.get_by_label("Name").fill(name)
        tab.get_by_label("Password").fill(lab.PASSWORD)
        tab.keyboard.press("Enter")
        tab.get_by_label("Search", exact=True).fill(lab.SECRET)
        return tab

    alice, bob = logged_in("alice"), logged_in("bob")
    expect(bob.locator(".entry")).to_have_count(1)
    expect(alice.locator("#entries")).to_contain_text("No paper matches")

    alice.goto("/members")
    alice.get_by_label("Name").fill("erin")
    press(alice, "Add")
    alice.context.grant_permissions(["clipboard-read", "clipboard-write"])
    press(alice, "Copy")
    expect(alice.locator("#said")).to_have_text("Copied.")
    erin = open_tab(address)
    erin.goto(alice.evaluate("navigator.clipboard.readText()"))
    erin.get_by_label("Choose a password").fill(lab.PASSWORD)
    press(erin, "Join")
    topic = workspace.morning("carol").main_concepts[0].label
    erin.get_by_label("Find a topic").fill(topic)
    erin.get_by_label(topic, exact=True).check()
    press(erin, "Continue")
    press(erin, "Not now")
    expect(erin.locator(".paper").first).to_be_visible()

    bob.goto("/settings")
    press(bob, "Log out")
    expect(bob.get_by_role("heading", name="Log in")).to_be_visible()


def test_the_tree_zooms_by_keyboard_and_pages_fit_a_phone(serve, open_tab, expect, stocked, tmp_path):
    address = serve(lab.copy_of(stocked, tmp_path / "solo").folder, "--reader", "alice")
    tab = open_tab(address)
    tab.goto("/tree")
    area = stocked.tree_view("alice").root.children[0].concept.label
    tab.locator(".tree.wide a").first.press("Enter")
    expect(tab.locator("#panel h2")).to_have_text(area)
    tab.get_by_role("button", name="Mute").press("Enter")
    expect(tab.get_by_role("button", name="Muted")).to_be_focused()
    tab.get_by_role("slider").press("ArrowLeft")
    expect(tab.locator("#period")).to_have_text("2022")
    tab.go_back()
    expect(tab.locator("#panel h2")).to_have_text("Steer by topic")

    tab.goto("/next")
    first, second = tab.locator(".prospect h2").all_inner_texts()[:2]
    tab.get_by_role("button", name=f"Mute {first}").press("Enter")
    expect(tab.get_by_role("button", name=f"Mute {second}")).to_be_focused()
    press(tab, f"Undo {first}")
    expect(tab.locator(".prospect h2").first).to_have_text(first)

    tab.goto("/")
    tab.get_by_role("slider", name="Explore").press("End")
    expect(tab).to_have_url(re.compile("explore=1"))

    tab.set_viewport_size({"width": 375, "height": 500})
    tab.locator("#paper-1 .chip").first.click()
    expect(tab.locator("#panel h2")).to_be_in_viewport()

    phone = open_tab(address, viewport={"width": 320, "height": 640}, java_script_enabled=False)
    for page in PAGES:
        assert phone.goto(page).ok
        assert phone.evaluate("document.documentElement.scrollWidth") <= 320, page
    phone.goto("/")
    expect(phone.get_by_label("Published")).to_be_hidden()
    phone.get_by_text("Explore and filter").click()
    expect(phone.get_by_label("Published")).to_be_visible()
    phone.goto("/sources")
    expect(phone.get_by_role("button", name="Import", exact=True)).to_be_visible()
