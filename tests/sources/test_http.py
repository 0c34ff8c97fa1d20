import gzip
import logging
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from foreread.sources import http
from foreread.sources.http import ATTEMPTS, Client, ServiceError, download, key_from
from tests.stand_ins import CUT, Answer, StandIn


@pytest.fixture
def server(clock):
    with StandIn(clock) as server:
        yield server
    assert server.offences == []


def ask(server, **options):
    with Client("The service", server.url, **options) as client:
        return client.get("/", {}, lambda reply: reply.body)


@pytest.mark.parametrize("fault", [Answer(429), Answer(503), Answer(500), CUT])
def test_a_passing_fault_is_retried_with_growing_waits(server, fault):
    server.faults = [fault] * 3
    assert ask(server) == b"fine"
    times = [request.at for request in server.requests]
    assert 0 < times[1] - times[0] < times[2] - times[1] < times[3] - times[2]


def test_retries_are_bounded(server):
    server.faults = [Answer(503)] * 100
    with pytest.raises(ServiceError, match="answered 503; try again later"):
        ask(server)
    assert len(server.requests) == ATTEMPTS


def test_a_refusal_is_not_retried(server):
    server.faults = [Answer(410)]
    with pytest.raises(ServiceError, match="410"):
        ask(server)
    assert len(server.requests) == 1


def test_retry_after_is_obeyed_as_seconds_or_as_a_date(server):
    later = format_datetime(datetime.now(UTC) + timedelta(seconds=200), usegmt=True)
    server.faults = [Answer(429, headers={"Retry-After": 40}), Answer(503, headers={"Retry-After": later})]
    ask(server)
    first, second, third = (request.at for request in server.requests)
    assert second - first == 40
    assert 150 < third - second <= 200


@pytest.mark.parametrize("wait", ["soon", "-5", "nan", "1e999", ""])
def test_an_unreadable_wait_is_ignored(server, wait):
    server.faults = [Answer(503, headers={"Retry-After": wait})]
    assert ask(server) == b"fine"


def test_backoff_on_a_success_holds_the_next_client_too(server):
    server.faults = [Answer(body="first", headers={"Backoff": 30})]
    assert (ask(server), ask(server)) == (b"first", b"fine")
    assert server.requests[1].at - server.requests[0].at == 30


def test_a_long_wait_is_left_to_the_next_run(server, clock):
    server.faults, began = [Answer(429, headers={"Retry-After": 7200})], clock.now
    with pytest.raises(ServiceError, match="pause of 120 minutes"):
        ask(server)
    assert (len(server.requests), clock.now) == (1, began)


def test_a_silent_server_times_out(server, monkeypatch):
    import threading

    done = threading.Event()
    monkeypatch.setattr(http, "SILENCE_SECONDS", 0.02)
    server.faults = [lambda _: done.wait(30) and None] * ATTEMPTS
    with pytest.raises(ServiceError, match="did not answer in time"):
        ask(server)
    server._due = float("-inf")
    done.set()


@pytest.mark.parametrize(
    "answer",
    [
        Answer(body=b"x" * 2000),
        Answer(body=gzip.compress(b"x" * 10**6), headers={"Content-Encoding": "gzip"}),
    ],
)
def test_a_reply_is_capped_after_unpacking(server, answer):
    server.faults = [answer]
    with pytest.raises(ServiceError, match="more than the limit"):
        download(server.url, name="The host", limit=1500)


def test_a_reply_packed_twice_is_refused(server):
    server.faults = [
        Answer(body=gzip.compress(gzip.compress(b"x")), headers={"Content-Encoding": "gzip, gzip"})
    ]
    with pytest.raises(ServiceError, match="packed"):
        ask(server)


def test_a_key_follows_a_redirect_only_on_its_own_host(server, clock, caplog):
    caplog.set_level(logging.DEBUG)
    key = {"Zotero-API-Key": "s3cret"}
    server.faults = [Answer(301, headers={"Location": "/moved"})]
    assert ask(server, headers=key) == b"fine"
    assert server.requests[1].headers["Zotero-API-Key"] == "s3cret"
    with StandIn(clock) as other:
        server.faults = [Answer(302, headers={"Location": other.url})] * 2
        with pytest.raises(ServiceError, match="not followed"):
            ask(server, headers=key)
        assert other.requests == []
        assert download(server.url, name="The host") == b"fine"
    assert "s3cret" not in caplog.text


def test_a_redirect_loop_ends(server):
    server.faults = [Answer(302, headers={"Location": "/"})] * 50
    with pytest.raises(ServiceError, match="redirected more than"):
        ask(server)


def test_an_address_without_a_scheme_is_named_as_the_cause():
    with pytest.raises(ServiceError, match="not an http or https URL"):
        download("no address", name="The host")


def test_a_garbled_key_is_refused_without_being_shown(monkeypatch):
    monkeypatch.setenv("KEY", " s3cret\n")
    assert key_from("KEY") == "s3cret"
    monkeypatch.setenv("KEY", "s3cret\nmore")
    with pytest.raises(ServiceError) as refusal:
        key_from("KEY")
    assert "s3cret" not in str(refusal.value)
