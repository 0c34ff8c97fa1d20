"""Starting the web app."""

import click

from foreread.cli.options import open_workspace
from foreread.records import DEFAULT_READER

LOOPBACK = "127.0.0.1"
PORT = 8765


@click.command()
@click.option(
    "--host", default=LOOPBACK, show_default=True, help="Any but a loopback address needs accounts."
)
@click.option(
    "--port", default=PORT, show_default=True, type=click.IntRange(0, 65535), help="0 takes a free one."
)
@click.option(
    "--reader",
    default=DEFAULT_READER,
    metavar="NAME",
    help="Whose pages show, without accounts. Default: me.",
)
@click.option("--open", "opens", is_flag=True, help="Open the app in your browser.")
def serve(host: str, port: int, reader: str, opens: bool) -> None:
    """Run the web app, the HTTP API and the feeds.

    \b
    Example:
      foreread serve --open
    """
    from foreread.web import server

    server.serve(open_workspace(), host, port, open_in_browser if opens else announce, reader=reader)


def announce(address: str) -> None:
    click.get_current_context().find_root().close()  # ends the progress display: from here on, it only waits
    click.echo(f"foreread is at {address}  (Ctrl-C stops it)", err=True)


def open_in_browser(address: str) -> None:
    import threading
    import webbrowser

    announce(address)
    # Some browsers return only once they are closed.
    threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()


COMMANDS = [serve]
