"""The `digest` command."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from foreread.cli.options import explore_option, json_option, open_workspace, reader_option, top_option
from foreread.cli.terminal import plain, print_json

if TYPE_CHECKING:
    from foreread.digest.digest import Digest

_FORMAT_BY_SUFFIX = {".html": "html", ".htm": "html", ".xml": "atom", ".atom": "atom"}


@click.command()
@reader_option
@top_option
@explore_option
@click.option("--format", "form", type=click.Choice(["markdown", "html", "atom"]), help="Default: markdown.")
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A file, whose suffix can give the format. A feed there keeps earlier digests too.",
)
@click.option("--to", metavar="ADDRESS", help="Send it by e-mail.")
@click.option("--from", "sender", envvar="FOREREAD_MAIL_FROM", show_envvar=True, metavar="ADDRESS")
@click.option("--smtp-host", envvar="FOREREAD_SMTP_HOST", show_envvar=True, metavar="HOST")
@click.option(
    "--smtp-port",
    envvar="FOREREAD_SMTP_PORT",
    show_envvar=True,
    type=click.IntRange(1, 65535),
    default=587,
    metavar="PORT",
    help="Default: 587.",
)
@click.option(
    "--smtp-user",
    envvar="FOREREAD_SMTP_USER",
    show_envvar=True,
    metavar="NAME",
    help="Their password is in FOREREAD_SMTP_PASSWORD.",
)
@click.option("--implicit-tls", is_flag=True, help="TLS from the first byte, as on port 465; else STARTTLS.")
@click.option("--skip-empty", is_flag=True, help="Send or write nothing if no paper is new.")
@click.option("--preview", is_flag=True, help="Mark nothing as sent.")
@json_option
def digest(
    reader: str,
    top: int | None,
    explore: float | None,
    form: str | None,
    output: Path | None,
    to: str | None,
    sender: str | None,
    smtp_host: str | None,
    smtp_port: int,
    smtp_user: str | None,
    implicit_tls: bool,
    skip_empty: bool,
    preview: bool,
    as_json: bool,
) -> None:
    """The best papers since your last digest, with your forecast. No paper comes twice.

    \b
    Example:
      foreread digest
      foreread digest --output feed.xml
      foreread digest --to me@example.org --smtp-host mail.example.org
    """
    from foreread.digest import render
    from foreread.digest.mail import Mail
    from foreread.scratch import write_whole

    if to and not smtp_host:
        raise click.UsageError("Name the mail server with --smtp-host or FOREREAD_SMTP_HOST.")
    mail = Mail(to, smtp_host, smtp_port, sender, smtp_user, implicit_tls) if to and smtp_host else None
    form = form or _FORMAT_BY_SUFFIX.get(output.suffix.lower() if output else "")
    workspace = open_workspace()

    def text(made: "Digest") -> str:
        if form == "atom":
            return workspace.feed(made, earlier=output is not None)
        return render.html(made) if form == "html" else render.markdown(made)

    def send(made: "Digest") -> None:
        if skip_empty and not made.papers:
            click.echo(plain(" ".join(made.notes)), err=True)
            return
        if output:
            write_whole(output, text(made).encode())
        if mail:  # after the file, which can be written again, whereas a message cannot be taken back
            mail.send(made)
        if as_json:
            print_json(made)
        elif not (output or mail):
            click.echo(text(made).encode(), nl=False)

    made = workspace.digest(reader, top=top, explore=explore, send=send, preview=preview)
    if (output or mail) and (made.papers or not skip_empty):
        click.echo(plain(f"{made.title}: {'sent to' if to else 'written to'} {to or output}."), err=True)
