"""The first run."""

import click

from foreread.cli.options import json_option
from foreread.cli.terminal import plain, print_json, show

_SHORT_LIST = 4


@click.command()
@json_option
def demo(as_json: bool) -> None:
    """Try foreread on a sample of real papers and simulated readers. Your own workspace is not touched.

    \b
    Example:
      foreread demo
    """
    from foreread.cli import displays
    from foreread.demo import NOTICE, sample_workspace

    click.echo(NOTICE, err=True)
    workspace = sample_workspace()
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


COMMANDS = [demo]
