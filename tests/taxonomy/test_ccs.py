import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from foreread.sources import http
from foreread.taxonomy import download
from foreread.taxonomy.load import texts_of, vocabulary_of
from tests.taxonomy.samples import rdf_xml, xml_concept

AREAS = ("10002944", "10002951", "10010147")
CURRENT = rdf_xml(
    "".join(xml_concept(area, f"Area {area}") for area in AREAS)
    + xml_concept("10010147.7", "Gadgets", '<skos:broader rdf:resource="10010147"/>')
).encode()
FIRST = rdf_xml(
    "".join(xml_concept(f"#{area}", f"Area {area}") for area in AREAS)
    + xml_concept(
        "#7", "Gadgets", '<skos:broader rdf:resource="#10010147"/><skos:altLabel>gizmos</skos:altLabel>'
    )
).encode()


@pytest.fixture
def server(monkeypatch, tmp_path):
    """Stands in for ACM and the mirrors: serves `files`, and notes what it was `asked`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            stand_in.asked.append(self.path)
            self.send_response(200 if self.path in stand_in.files else 403)
            self.end_headers()
            self.wfile.write(stand_in.files.get(self.path, b""))

        def log_message(self, *_):
            pass

    def edition(name, content, *paths):
        addresses = tuple(f"http://127.0.0.1:{stand_in.server_port}{path}" for path in paths)
        return download.Edition(name, hashlib.sha256(content).hexdigest(), addresses)

    with HTTPServer(("127.0.0.1", 0), Handler) as stand_in:
        stand_in.files, stand_in.asked = {"/acm": CURRENT, "/mirror": CURRENT, "/first": FIRST}, []
        editions = edition("current.xml", CURRENT, "/acm", "/mirror"), edition("first.xml", FIRST, "/first")
        monkeypatch.setattr(download, "EDITIONS", editions)
        monkeypatch.setattr(http, "ATTEMPTS", 1)
        monkeypatch.setenv("FOREREAD_CACHE", str(tmp_path / "cache"))
        threading.Thread(target=stand_in.serve_forever, args=(0.01,)).start()
        yield stand_in
        stand_in.shutdown()


def test_both_editions_download_once_and_their_synonyms_join(server, run, run_json, tmp_path):
    assert "education and research" in run("taxonomy", "use", "acm-ccs").stderr
    run("taxonomy", "use", "acm-ccs")
    assert server.asked == ["/acm", "/first"]
    (tmp_path / "papers.jsonl").write_text('{"title": "On gizmos"}', encoding="utf-8")
    [paper] = run_json("classify", tmp_path / "papers.jsonl")
    assert [(c["label"], c["ccs"]) for c in paper["concepts"]] == [("Gadgets", "10010147.7")]


@pytest.mark.parametrize("files", [{}, {"/acm": b"<html>Are you human?</html>"}])
def test_the_mirror_serves_when_acm_refuses_or_sends_something_else(server, workspace, files):
    server.files = {"/mirror": CURRENT, "/first": FIRST, **files}
    assert workspace.use_taxonomy("acm-ccs").name == "acm-ccs"
    assert server.asked == ["/acm", "/mirror", "/first"]


def test_a_failed_download_says_how_to_pass_a_file_and_changes_nothing(server, run, workspace):
    server.files = {"/mirror": CURRENT + b" "}
    message = run("taxonomy", "use", "acm-ccs", status=1).stderr.splitlines()[-1]
    assert "SHA-256" in message
    assert "taxonomy use FILE" in message
    assert workspace.taxonomy.name == "computing"


def test_either_official_file_gives_a_tree_with_dotted_ids(shared_data, tmp_path):
    files = [shared_data / "taxonomies" / f"acm-ccs-2012{ending}.xml" for ending in ("", "-with-synonyms")]
    assert [hashlib.sha256(f.read_bytes()).hexdigest() for f in files] == [
        e.sha256 for e in download.EDITIONS
    ]
    current, first, both = (
        vocabulary_of(texts_of(some, tmp_path), "en") for some in (files[:1], files[1:], files)
    )
    assert len(current.taxonomy) == 2113
    assert both.taxonomy == current.taxonomy
    assert len(set(first.taxonomy.ids) & set(current.taxonomy.ids)) > 2000
    for found in (current, first):
        assert sum(not parents for parents in found.taxonomy.parents) == 13
        assert max(map(len, found.taxonomy.parents)) == 1
        assert len(found.borrowed) > 600
    assert "overview articles" in both.wordings[both.taxonomy.labels.index("Surveys and overviews")].phrases
