import asyncio
import ssl
import threading
from contextlib import contextmanager
from email import message_from_bytes, policy

import pytest
import trustme
from aiosmtpd.smtp import SMTP, AuthResult

from foreread.records import Entry, Paper

TITLE = "Naïve graph visualization"


class Mailbox:
    def __init__(self):
        self.messages = []
        self.verdict = "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        if self.verdict.startswith("250"):
            self.messages.append(message_from_bytes(envelope.content, policy=policy.default))
        return self.verdict


@contextmanager
def smtp_server(mailbox, *, implicit=None, **options):
    """A real one on loopback. Yields the arguments that send a digest through it."""
    loop = asyncio.new_event_loop()
    serve = loop.create_server(
        lambda: SMTP(mailbox, hostname="test", loop=loop, **options), "127.0.0.1", 0, ssl=implicit
    )
    server = loop.run_until_complete(serve)
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    try:
        port = server.sockets[0].getsockname()[1]
        yield "digest", "--to", "me@example.org", "--smtp-host", "127.0.0.1", "--smtp-port", port
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        server.close()
        sessions = asyncio.all_tasks(loop)
        for session in sessions:
            session.cancel()
        loop.run_until_complete(asyncio.wait(sessions) if sessions else asyncio.sleep(0))
        loop.close()


@pytest.fixture
def mailbox(workspace):
    workspace.add([Entry(Paper("Drawing large graphs"))], source="a file")
    workspace.add([Entry(Paper(TITLE, doi="10.5555/a"))], source="news", candidates=True)
    return Mailbox()


@pytest.fixture
def tls(tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    return context


def test_a_digest_goes_once_over_starttls_with_a_login(run, mailbox, tls, monkeypatch):
    def check(server, session, envelope, mechanism, login):
        return AuthResult(success=(login.login, login.password) == (b"me", b"right-s3cret"), handled=False)

    monkeypatch.setenv("FOREREAD_SMTP_USER", "me")
    with smtp_server(
        mailbox, tls_context=tls, require_starttls=True, auth_required=True, authenticator=check
    ) as send:
        monkeypatch.setenv("FOREREAD_SMTP_PASSWORD", "wrong-s3cret")
        refusal = run(*send, status=1).output
        monkeypatch.setenv("FOREREAD_SMTP_PASSWORD", "right-s3cret")
        run(*send)
        run(*send)
        run(*send, "--skip-empty")
    assert "refused the user or the password" in refusal
    assert "s3cret" not in refusal
    full, empty = mailbox.messages
    assert (full["To"], full["Subject"][:18]) == ("me@example.org", "1 new paper for me")
    assert all(TITLE in full.get_body([kind]).get_content() for kind in ("plain", "html"))
    assert "No new paper has arrived" in empty.get_body(["plain"]).get_content()


def test_a_digest_goes_over_implicit_tls(run, mailbox, tls):
    with smtp_server(mailbox, implicit=tls) as send:
        run(*send, "--implicit-tls")
    assert len(mailbox.messages) == 1


def test_nothing_goes_or_is_marked_without_tls_trust_or_acceptance(run, workspace, mailbox, tls, monkeypatch):
    with smtp_server(mailbox) as send:
        assert "does not offer TLS" in run(*send, status=1).stderr
    with smtp_server(mailbox, tls_context=tls) as send:
        mailbox.verdict = "451 Later"
        assert "answered 451" in run(*send, status=1).stderr
        monkeypatch.delenv("SSL_CERT_FILE")
        assert "not trusted" in run(*send, status=1).stderr
    assert mailbox.messages == []
    assert [paper.title for paper in workspace.digest().papers] == [TITLE]


def test_an_address_cannot_carry_a_header(run, mailbox):
    with smtp_server(mailbox) as send:
        run(*send, "--from", "me@example.org\nBcc: other@example.org", status=2)
