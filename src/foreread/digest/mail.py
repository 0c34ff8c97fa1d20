"""A digest by e-mail, over SMTP with TLS."""

import os
import re
import smtplib
import ssl
from contextlib import closing, suppress
from dataclasses import dataclass
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, make_msgid

from foreread.digest import render
from foreread.digest.digest import Digest
from foreread.errors import ForereadError, InvalidValueError

PASSWORD = "FOREREAD_SMTP_PASSWORD"
_TLS_PORT = 465
_SECONDS = 60
_ADDRESS = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]+@[\w.-]+", re.ASCII)


@dataclass(frozen=True)
class Mail:
    """Where a digest goes. The password comes from the environment, and is never sent in the clear."""

    to: str
    host: str
    port: int = 587
    sender: str | None = None  # default: `to`
    user: str | None = None
    implicit_tls: bool = False  # TLS from the first byte, as on port 465, rather than after STARTTLS

    def __post_init__(self) -> None:
        for address in (self.to, self.sender or self.to):
            if not _ADDRESS.fullmatch(address):
                raise InvalidValueError(f"{address[:80]!r} is not one e-mail address like name@example.org.")
        if self.user and not os.environ.get(PASSWORD):
            raise InvalidValueError(f"The mail server's user needs a password; put it in {PASSWORD}.")

    def send(self, digest: Digest) -> None:
        try:
            with closing(self._connect()) as server:
                if self.user:
                    server.login(self.user, os.environ[PASSWORD])
                server.send_message(self._message(digest))
                with suppress(OSError):  # the server has taken the message, however it says goodbye
                    server.quit()
        except (OSError, UnicodeError) as error:
            raise ForereadError(f"The digest was not sent through {self.host}: {_cause(error)}.") from None

    def _connect(self) -> smtplib.SMTP:
        tls = ssl.create_default_context()
        if self.implicit_tls or self.port == _TLS_PORT:
            return smtplib.SMTP_SSL(self.host, self.port, timeout=_SECONDS, context=tls)
        server = smtplib.SMTP(self.host, self.port, timeout=_SECONDS)
        try:
            server.starttls(context=tls)
        except OSError:
            server.close()
            raise
        return server

    def _message(self, digest: Digest) -> EmailMessage:
        message, sender = EmailMessage(SMTP.clone(cte_type="7bit")), self.sender or self.to
        message["From"], message["To"] = f"foreread <{sender}>", self.to
        message["Subject"] = digest.title
        message["Date"], message["Message-ID"] = formatdate(), make_msgid(domain=sender.partition("@")[2])
        message["Auto-Submitted"] = "auto-generated"
        message.set_content(render.markdown(digest))
        message.add_alternative(render.html(digest), subtype="html")
        return message


def _cause(error: Exception) -> str:
    """In our own words, since a server's may repeat the password."""
    if isinstance(error, smtplib.SMTPAuthenticationError):
        return f"it refused the user or the password; check {PASSWORD}"
    if isinstance(error, UnicodeError):
        return "its name, the user or the password has characters that SMTP cannot carry; correct them"
    if isinstance(error, smtplib.SMTPNotSupportedError):
        return "it does not offer TLS, or a login, on this port; try port 587 or 465"
    if isinstance(error, ssl.SSLCertVerificationError):
        return (
            f"its certificate is not trusted ({error.verify_message}); check the host's name or SSL_CERT_FILE"
        )
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return "it refused the recipient; check the address, and whether it wants a login"
    if isinstance(error, smtplib.SMTPResponseException):
        return f"it answered {error.smtp_code}; check the sender and the login, or try again later"
    return "it could not be reached, or the connection broke; check the host and the port"
