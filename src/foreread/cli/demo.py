"""The first run."""

import sys
from typing import TYPE_CHECKING

import click

from foreread.cli.options import json_option
from foreread.cli.serve import LOOPBACK, open_in_browser
from foreread.cli.terminal import plain, print_json, show

if TYPE_CHECKING:
    from foreread.workspace import Workspace

_SHORT_LIST = 4


@click.command()
@click.option("--open", "opens", is_flag=True, help="Show it in the web app instead of here.")
@json_option
def demo(opens: bool, as_json: bool) -> None:
    """Try foreread on a sample of real papers and simulated readers. Your own workspace is not touched.

    \b
    Example:
      foreread demo
    """
    from foreread.cli import displays
    from foreread.demo import NOTICE, sample_workspace

    click.echo(NOTICE, err=True)
    workspace = sample_workspace()
    if opens:
        _open_app(workspace)
        return
    profile, community = workspace.profile(), workspace.community()
    forecast, papers = workspace.forecast(top=_SHORT_LIST), workspace.recommend(top=_SHORT_LIST)
    if as_json:
        answers = {"profile": profile, "community": community, "forecast": forecast, "recommend": papers}
        print_json({"workspace": str(workspace.folder), **answers})
        return
    show("")
    displays.profile(profile, workspace.taxonomy, top=18)
    displays.community(community, workspace.taxonomy)
    displays.forecast(forecast)
    displays.recommendations(papers)
    click.echo(
        plain(f'Try more on the sample:  foreread --workspace "{workspace.folder}" recommend --explore 1')
    )
    click.echo("Then on your own papers:  foreread import library.bib")
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        click.echo("See the sample in the web app:  foreread demo --open")
    elif click.confirm("\nOpen the sample in the web app?", default=True):
        _open_app(workspace)


def _open_app(workspace: "Workspace") -> None:
    from foreread.demo import NOTICE
    from foreread.web import server

    server.serve(workspace, LOOPBACK, 0, open_in_browser, notice=NOTICE)


COMMANDS = [demo]
