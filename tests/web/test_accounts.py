import re
import time

import pytest

from foreread import Workspace
from foreread.errors import ForereadError
from foreread.web import attempts, server
from foreread.web.app import create_app
from tests.web.lab import PASSWORD, SECRET, visit


def log_in(client, name="bob", password=PASSWORD, **more):
    return client.post("/login", data={"name": name, "password": password, **more})


def shown_secret(response):
    return re.search(r'id="secret"[^>]* value="([^"]+)"', response.text)[1]


def test_a_member_logs_in_and_out(app):
    client = visit(app)
    assert client.get("/library?q=graph").headers["location"] == "/login?then=%2Flibrary%3Fq%3Dgraph"
    response = log_in(client, then="/library?q=graph")
    assert response.headers["location"] == "/library?q=graph"
    assert {"HttpOnly", "SameSite=lax"} <= set(response.headers["set-cookie"].split("; "))
    assert SECRET in client.get("/library?q=graph").text
    session = client.cookies["foreread_session"]
    client.post("/logout")
    assert client.get("/library", headers={"Cookie": f"foreread_session={session}"}).status_code == 303


def test_behind_tls_the_cookie_is_secure(app):
    assert "; Secure" in log_in(visit(app, address="https://lab.example.org")).headers["set-cookie"]


@pytest.mark.parametrize(
    "then", ["//example.org", "/\\example.org", "https://example.org", "/\t/example.org"]
)
def test_a_form_never_leads_to_another_site(solo, then):
    response = solo.post("/feedback", data={"action": "boost", "target": "Hardware", "then": then})
    assert response.headers["location"] == "/"


def test_a_wrong_name_and_a_wrong_password_look_alike(app):
    wrong_name, wrong_password = log_in(visit(app), "eve"), log_in(visit(app), password="not the one")
    assert wrong_name.status_code == wrong_password.status_code == 403
    assert wrong_name.text.replace("eve", "bob") == wrong_password.text.replace("eve", "bob")


def test_guessing_is_stopped_for_a_while(app, monkeypatch):
    client = visit(app)
    guesses = [
        log_in(client, " " * turn + "bob", "not the one") for turn in range(attempts.PER_NAME_AND_ADDRESS)
    ]
    assert {guess.status_code for guess in guesses} == {403}
    assert log_in(client).status_code == 429
    assert log_in(client, "carol").status_code == 303
    monkeypatch.setattr(attempts, "WINDOW_SECONDS", 0)
    assert log_in(client).status_code == 303


@pytest.mark.parametrize(
    ("limit", "guess"),
    [
        (attempts.PER_ADDRESS, lambda turn: (f"name {turn}", "here")),
        (attempts.PER_NAME, lambda turn: ("bob", str(turn))),
    ],
)
def test_spreading_guesses_over_names_or_addresses_is_stopped_too(limit, guess):
    limits, refusals = attempts.Attempts(), []
    for turn in range(limit + 1):
        with pytest.raises(Exception) as refusal, limits.trying(*guess(turn)):
            raise ForereadError("wrong")
        refusals.append(getattr(refusal.value, "status_code", None))
    assert refusals == [None] * limit + [429]


def test_sessions_and_invitations_expire_and_tokens_do_not(app, workspace, monkeypatch):
    client, invitation, later = visit(app, "bob"), workspace.invite("bob"), time.time() + 15 * 86400
    monkeypatch.setattr(time, "time", lambda: later)
    assert client.get("/library").status_code == 303
    assert client.get(f"/join/{invitation}").status_code == 404
    assert client.get("/api/reads").status_code == 200


def test_no_secret_is_stored(app, workspace):
    secrets = [PASSWORD, workspace.create_token("bob", "api"), workspace.invite("bob")]
    stored = "".join(workspace.database.connection.iterdump())
    assert "$argon2id$" in stored
    assert not any(secret in stored or secret.encode().hex().upper() in stored for secret in secrets)


def test_an_admin_invites_and_the_newcomer_is_private_unless_they_share(app, workspace):
    link = shown_secret(visit(app, "alice").post("/members", data={"name": "erin"}))
    client = visit(app)
    assert 'value="false" checked' in client.get(link).text
    assert client.post(link, data={"password": "short"}).status_code == 422
    assert client.post(link, data={"password": PASSWORD}).status_code == 303
    assert client.get("/").headers["location"] == "/welcome"
    member = workspace.member("erin")
    assert (member.joined, member.shared, member.admin) == (True, False, False)
    assert visit(app).post(link, data={"password": "somebody else's"}).status_code == 404


def test_only_an_admin_adds_members_and_never_over_an_existing_library(app, workspace):
    assert visit(app, "carol").post("/members", data={"name": "erin"}).status_code == 403
    assert visit(app, "alice").post("/members", data={"name": "dave"}).status_code == 409
    assert [member.name for member in workspace.members()] == ["alice", "bob", "carol"]


def test_changing_a_password_ends_other_sessions(app):
    here, elsewhere = visit(app), visit(app, "bob")
    log_in(here)
    assert (
        here.post(
            "/settings/password", data={"current": "not the one", "password": "a new password"}
        ).status_code
        == 403
    )
    here.post("/settings/password", data={"current": PASSWORD, "password": "a new password"})
    assert (here.get("/library").status_code, elsewhere.get("/library").status_code) == (200, 303)
    assert log_in(visit(app), password="a new password").status_code == 303


@pytest.mark.parametrize("kind", ["api", "feed"])
def test_a_token_works_until_it_is_revoked(app, workspace, kind):
    bob = visit(app, "bob")
    secret = shown_secret(bob.post("/settings/tokens", data={"kind": kind}))
    request = (secret, {}) if kind == "feed" else ("/api/reads", {"Authorization": f"Bearer {secret}"})
    assert visit(app).get(request[0], headers=request[1]).status_code == 200
    assert secret not in bob.get("/settings").text
    bob.post(f"/settings/tokens/{workspace.tokens('bob')[-1].id}/revoke")
    assert visit(app).get(request[0], headers=request[1]).status_code in (401, 404)


def test_no_page_makes_a_service_token(app):
    assert visit(app, "alice").post("/settings/tokens", data={"kind": "service"}).status_code == 422


def test_leaving_erases_everything_but_the_only_admin_stays(app, workspace):
    assert visit(app, "alice").post("/settings/erase", data={"password": PASSWORD}).status_code == 409
    bob = visit(app, "bob")
    bob.post("/settings/erase", data={"password": PASSWORD})
    assert bob.get("/api/reads").status_code == 401
    assert SECRET not in "".join(workspace.database.connection.iterdump())


def test_the_first_account_closes_a_running_app_and_the_last_does_not_open_it(solo):
    assert solo.get("/library").status_code == 200
    solo.workspace.add_member("alice")
    assert solo.get("/library").status_code == 303
    solo.workspace.remove_member("alice")
    assert solo.get("/library").status_code == 303


def test_an_exposed_app_never_opens_without_accounts(tmp_path, monkeypatch):
    workspace = Workspace(tmp_path)
    monkeypatch.setattr(server, "_listening", lambda *_: pytest.fail("it tried to listen"))
    for host in ("0.0.0.0", "::", "", "lab.example.org"):
        with pytest.raises(ForereadError, match="needs accounts"):
            server.serve(workspace, host, 0, print)
    assert visit(create_app(workspace, exposed=True)).get("/welcome").status_code == 303


def test_the_command_line_looks_after_members(run, run_json, workspace):
    (invited,) = run_json("members", "add", "dave", "--address", "https://lab.example.org/")
    assert invited["link"].startswith("https://lab.example.org/join/")
    assert {"name": "dave", "admin": False, "joined": False, "shared": False} in run_json("members")
    (again,) = run_json("members", "invite", "dave")
    assert workspace.token(invited["link"].rpartition("/")[2], "invitation") is None
    assert workspace.invited(again["link"].rpartition("/")[2]) == "dave"
    secret = run("members", "token", "dave", "--service").stdout.strip()
    assert workspace.token(secret, "service").reader == "dave"
    run("members", "remove", "dave")
    assert workspace.token(secret, "service") is None and workspace.library("dave")
    assert not workspace.member("dave").joined, "a private library stays out of service tokens' reach"
    workspace.share("dave")
    run("members", "remove", "dave")
    assert "no member" in run("members", "invite", "dave", status=1).stderr
