"""Every route that the app has, tried by a stranger, by another site and by the wrong member."""

import re

import pytest
from fastapi.routing import iter_route_contexts

from foreread import Entry, Paper
from foreread.web.rendering import STATIC_ADDRESS
from tests.web import lab
from tests.web.lab import SECRET, visit

OPEN = {"/login", "/api/openapi.json", "/join/{invitation}", "/feed/{secret}", STATIC_ADDRESS}
NOBODYS = ("openapi.json", "concepts", "papers")  # the API's routes that are about no reader


def routes(app):
    found = [
        (method, route.path)
        for route in iter_route_contexts(app.routes)
        for method in route.methods or ["GET"]
    ]
    assert len(found) > 50
    return found


def filled(path, **values):
    return re.sub(r"{(\w+)}", lambda name: str(values.get(name[1], 1)), path)


def everything(workspace):
    return list(workspace.database.connection.iterdump())


def bobs(workspace):
    views = workspace.library, workspace.steering, workspace.sources, workspace.imports, workspace.tokens
    return [view("bob") for view in (*views, workspace.member)], workspace.password_matches(
        "bob", lab.PASSWORD
    )


@pytest.mark.parametrize("guess", ["", "not-a-real-secret"])
def test_a_stranger_gets_nothing_and_changes_nothing(app, workspace, guess):
    client, before = visit(app), everything(workspace)
    client.cookies.update({"foreread_session": guess, "foreread_reader": "bob"})
    client.headers["Authorization"] = f"Bearer {guess}".strip()
    for method, path in routes(app):
        response = client.request(method, filled(path), data={"name": "bob", "password": "wrong password"})
        assert SECRET not in response.text
        if path in OPEN:
            assert response.status_code != 200 or path in ("/login", "/api/openapi.json")
        elif path.startswith("/api/"):
            assert response.status_code == 401, path
        else:
            assert response.headers["location"].startswith("/login"), path
    assert everything(workspace) == before


def test_a_secret_of_one_kind_opens_no_other_door(app, workspace):
    for kind in ("session", "api", "service", "feed", "invitation"):
        secret, client = workspace.create_token("alice", kind), visit(app)
        doors = {
            "session": client.get("/library", headers={"Cookie": f"foreread_session={secret}"}),
            "api": client.get("/api/reads", headers={"Authorization": f"Bearer {secret}"}),
            "feed": client.get(f"/feed/{secret}"),
            "invitation": client.get(f"/join/{secret}"),
        }
        opened = [door for door, response in doors.items() if response.status_code == 200]
        assert opened == ["api" if kind == "service" else kind]


@pytest.mark.parametrize(
    "headers", [{"Sec-Fetch-Site": "same-site"}, {"Origin": "http://localhost:81"}, {"Origin": "null"}]
)
def test_another_site_can_write_nothing(app, workspace, solo, headers):
    for client in (visit(app, "alice"), solo):
        for method, path in routes(app):
            if method not in ("GET", "HEAD"):
                response = client.request(method, filled(path), headers=headers)
                assert (response.status_code, "Another site" in response.text) == (403, True), path


@pytest.mark.parametrize("headers", [{"Host": "localhost.example.org"}, {"X-Forwarded-For": "192.0.2.1"}])
def test_without_accounts_only_this_computer_is_answered(solo, headers):
    for method, path in routes(solo.app):
        assert solo.request(method, filled(path), headers=headers).status_code == 403, path


def test_no_page_changes_anything(app, workspace):
    client = visit(app, "bob")
    before = everything(workspace)
    for method, path in routes(app):
        if method == "GET":
            assert client.get(filled(path)).status_code < 500
    assert everything(workspace) == before


def test_every_answer_carries_the_policy(app):
    for client in (visit(app), visit(app, "carol")):
        for path in {path for _, path in routes(app)} | {"/nowhere"}:
            headers = client.get(filled(path)).headers
            assert headers["content-security-policy"].startswith("default-src 'none'; script-src 'self';")
            assert (headers["x-content-type-options"], headers["cache-control"]) == ("nosniff", "no-store")


@pytest.mark.parametrize(("member", "token"), [("carol", "api"), ("alice", "service")])
def test_the_wrong_member_can_neither_read_nor_change_anothers_data(
    app, workspace, member, token, monkeypatch
):
    """alice is an admin. She may erase a member outright, and nothing else."""
    monkeypatch.setattr(app.state.site.processes, "run", lambda *_, **__: "")
    before, paper = bobs(workspace), workspace.library("bob", query=SECRET)[0].paper.id
    steer = workspace.steering("bob")[0].id
    ids = {
        "id": steer,
        "steer_id": steer,
        "source_id": workspace.sources("bob")[0].id,
        "import_id": workspace.imports("bob")[0].id,
        "token_id": workspace.tokens("bob")[0].id,
    }
    form = {
        "reader": "bob",
        "name": "bob",
        "paper": paper,
        "target": paper,
        "action": "save",
        "shared": "true",
    }
    form |= {"password": "wrong password", "current": "wrong password", "kind": "feed"}
    bodies = [{"reads": [{"id": paper}]}, {"action": "save", "target": paper}, {"shared": True}]
    queries = [
        {},
        {"reader": "bob"},
        {"reader": " bob "},
        {"like": paper},
        {"paper": paper},
        {"q": SECRET[:5]},
    ]
    for method, path in routes(app):
        if (member, path) == ("alice", "/members/erase"):
            continue
        client, address = visit(app, member, token=token), filled(path, **ids)
        client.cookies.set("foreread_reader", "bob")
        sent = [{}] if method == "GET" else [{"data": form}, *({"json": body} for body in bodies)]
        for query in queries if method == "GET" else queries[:2]:
            for content in sent:
                response = client.request(method, address, params=query, **content)
                assert response.status_code < 500
                assert SECRET not in response.text and "31337" not in response.text, (method, path)
                if "reader" in query and path.startswith("/api/") and path.split("/")[2] not in NOBODYS:
                    assert response.status_code in (403, 422), (method, path)
        if not workspace.ready:
            workspace.refresh()
    assert bobs(workspace) == before


def test_a_private_library_shapes_nothing_that_others_see(app, workspace):
    client = visit(app, "alice")
    feed = f"/feed/{workspace.create_token('alice', 'feed')}"
    paths = [filled(path) for method, path in routes(app) if method == "GET"]
    paths += [feed, "/?explore=1", "/library?q=graph", "/tree?detail=4", "/api/recommendations?top=200"]

    def seen():
        workspace.refresh()
        return {path: client.get(path).text for path in paths}

    with_library = seen()
    workspace.undo_import(workspace.imports("bob")[0].id)
    assert seen() == with_library
    lab.give_bob_secrets(workspace)
    workspace.share("bob", True)
    assert SECRET in seen()["/api/recommendations?top=200"]


def test_holding_the_same_paper_reveals_nothing_of_anothers_record(app, workspace):
    title, doi = "Collaborative filtering for recommender systems", "10.5555/same"
    workspace.add(
        [Entry(Paper(f"{title}: the {SECRET} draft", SECRET, doi=doi, venue=SECRET), tags=(SECRET,))],
        source="x",
        reader="bob",
    )
    client = visit(app, "carol")
    for shared in (False, True):
        client.put("/api/reader", json={"shared": shared})
        client.post("/api/reads", json={"reads": [{"title": title, "doi": doi}]})
        workspace.refresh()
        pages = [
            "/library",
            "/library/export",
            "/api/reads",
            "/tree?concept=Information+systems",
            "/?top=100",
        ]
        text = "".join(client.get(page).text for page in pages)
        assert title in text
        assert SECRET not in text + visit(app, "alice").get("/api/recommendations?top=200").text
