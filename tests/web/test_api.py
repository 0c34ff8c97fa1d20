from dataclasses import asdict

import pytest
from fastapi.encoders import jsonable_encoder

from tests.web.lab import visit

PATRON = {"reader": "patron/17"}


@pytest.fixture
def service(app):
    return visit(app, "alice", token="service")


def test_answers_have_the_fields_of_the_python_api(app, workspace):
    client = visit(app, "bob")
    answers = {"profile": workspace.profile, "community": workspace.community, "forecast": workspace.forecast}
    for path, answer in (answers | {"recommendations": workspace.recommend}).items():
        assert client.get(f"/api/{path}").json() == jsonable_encoder(asdict(answer("bob")))


def test_a_service_posts_reads_and_gets_recommendations(service, workspace):
    known = workspace.library("alice")[0].paper
    reads = [
        {"id": known.id},
        {"id": "shelf-9", "title": "Sparse graphs", "added": "2024-02-03"},
        {"id": "gone"},
    ]
    stored = service.post("/api/reads", params=PATRON, json={"reads": reads}).json()
    assert (stored["stored"], [skip["where"] for skip in stored["skipped"]]) == (2, ["reads[2]"])
    service.post("/api/reads", params=PATRON, json={"reads": reads})
    held = service.get("/api/reads", params=PATRON).json()
    assert [(it["title"], it["added"] == "2024-02-03") for it in held] == [
        (known.title, False),
        ("Sparse graphs", True),
    ]
    assert service.get("/api/reader", params=PATRON).json() == PATRON | {"shared": False}
    papers = service.get("/api/recommendations", params=PATRON | {"top": 3}).json()["papers"]
    assert len(papers) == 3 and known.id not in [paper["id"] for paper in papers]

    assert service.delete("/api/reads", params=PATRON | {"paper": "shelf-9"}).status_code == 204
    assert len(workspace.library(PATRON["reader"])) == 1
    assert service.put("/api/reader", params=PATRON, json={"shared": True}).json()["shared"]
    assert service.delete("/api/reader", params=PATRON).status_code == 204
    assert service.get("/api/reader", params=PATRON).status_code == 404


def test_feedback_is_given_listed_and_undone(app):
    client = visit(app, "carol")
    first = client.get("/api/recommendations").json()["papers"][0]["id"]
    steer = client.post("/api/feedback", json={"action": "dismiss", "target": first}).json()
    assert client.get("/api/feedback").json() == [steer]
    assert first not in client.get("/api/recommendations").text
    assert client.delete(f"/api/feedback/{steer['id']}").json() == steer
    assert client.get("/api/recommendations").json()["papers"][0]["id"] == first


def test_only_a_service_adds_candidates_or_acts_for_others(app, service, workspace):
    body, member = {"papers": [{"id": "shelf-1", "title": "A new arrival"}]}, visit(app, "alice")
    assert member.post("/api/papers", json=body).status_code == 403
    assert member.get("/api/reads", params={"reader": "dave"}).status_code == 403
    assert service.post("/api/papers", json=body).json()["stored"] == 1
    assert workspace.papers(["shelf-1"], reader="bob")[0].title == "A new arrival"


def test_a_members_ids_are_not_kept(app, workspace):
    theirs = workspace.library("alice")[0].paper
    visit(app, "carol").post("/api/reads", json={"reads": [{"id": theirs.id, "title": "Defaced"}]})
    assert workspace.library("carol", query="Defaced")[0].paper.id != theirs.id
    assert workspace.papers([theirs.id]) == [theirs]


def test_the_document_describes_every_operation(app):
    document = visit(app).get("/api/openapi.json").json()
    operations = [operation for path in document["paths"].values() for operation in path.values()]
    assert all(path.startswith("/api/") for path in document["paths"])
    assert all(it["description"] and it["security"] and "401" in it["responses"] for it in operations)


@pytest.mark.parametrize(
    ("method", "path", "body", "status"),
    [
        ("GET", "recommendations?explore=nan", None, 422),
        ("GET", "recommendations?concept=no+such", None, 404),
        ("GET", "profile?reader=%00", None, 422),
        ("GET", "recommendations?until=0", None, 422),
        ("POST", "papers", b'{"papers": [{"title": "T", "published": 0}]}', 422),
        ("GET", f"reads?offset={10**30}", None, 200),
        ("DELETE", f"feedback/{10**30}", None, 404),
        ("POST", "reads", b"{", 422),
        ("POST", "reads", b"\xff\xfe\xff", 400),
        ("POST", "reads", b"[" * 100_000, 400),
        ("POST", "reads", rb'{"reads": [{"title": "\ud800"}]}', 422),
        ("POST", "reads", rb'{"\ud800": 1}', 422),
        ("POST", "feedback", rb'{"action": "save", "target": "\udfff"}', 422),
    ],
    ids=lambda value: str(value)[:30],
)
def test_odd_input_gets_a_plain_answer(solo, method, path, body, status):
    response = solo.request(
        method, f"/api/{path}", content=body, headers={"Content-Type": "application/json"}
    )
    assert response.status_code == status
    assert status == 200 or isinstance(response.json()["detail"], str)
