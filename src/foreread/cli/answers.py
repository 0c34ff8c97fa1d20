"""Questions about a reader: profile, community, forecast and recommend."""

from collections.abc import Callable, Iterable
from datetime import date
from typing import Any, TypeVar

import click

from foreread.cli.options import (
    DATE,
    as_of_option,
    cluster_option,
    explore_option,
    horizon_option,
    json_option,
    open_workspace,
    reader_option,
    top_option,
)
from foreread.cli.terminal import print_json
from foreread.formats import FORMATS
from foreread.records import Entry

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")


def about_readers(command: F) -> F:
    everyone = click.option("--all", "everyone", is_flag=True, help="Answer for every reader.")
    return reader_option(everyone(as_of_option(json_option(command))))


def _answer(results: Iterable[T], as_json: bool, display: Callable[[T], None]) -> None:
    for result in results:
        print_json(result) if as_json else display(result)


@click.command()
@about_readers
@click.option(
    "--top", type=click.IntRange(min=1), default=30, metavar="N", help="Concepts to draw. Default: 30."
)
def profile(reader: str, everyone: bool, as_of: date | None, as_json: bool, top: int) -> None:
    """Show a reader's concept tree.

    \b
    Example:
      foreread profile --as-of 2023
    """
    from foreread.cli import displays

    workspace = open_workspace()
    profiles = workspace.profiles(None if everyone else [reader], as_of=as_of)
    _answer(profiles, as_json, lambda profile: displays.profile(profile, workspace.taxonomy, top))


@click.command()
@about_readers
def community(reader: str, everyone: bool, as_of: date | None, as_json: bool) -> None:
    """Show the readers whose trees are closest, and what they read about.

    \b
    Example:
      foreread community --reader 429
    """
    from foreread.cli import displays

    workspace = open_workspace()
    communities = workspace.communities(None if everyone else [reader], as_of=as_of)
    _answer(communities, as_json, lambda community: displays.community(community, workspace.taxonomy))


@click.command()
@about_readers
@top_option
@horizon_option
@cluster_option
def forecast(reader: str, everyone: bool, as_json: bool, **options: Any) -> None:
    """Predict the concepts that a reader will enter next.

    \b
    Example:
      foreread forecast --horizon 24 --top 5
    """
    from foreread.cli import displays

    _answer(open_workspace().forecasts(None if everyone else [reader], **options), as_json, displays.forecast)


@click.command()
@about_readers
@top_option
@explore_option
@click.option(
    "--method",
    default="foreread",
    metavar="NAME",
    help="foreread, cct, neighbours, ubcf, dntc, popular or similar.",
)
@click.option("--since", type=DATE, help="Only papers published on or after this date.")
@click.option("--until", type=DATE, help="Only papers published on or before this date.")
@click.option("--concept", "concepts", multiple=True, metavar="NAME", help="Only papers on this concept.")
@click.option("--like", multiple=True, metavar="PAPER", help="Start from this paper, not the whole library.")
@click.option("--collection", metavar="NAME", help="Start from the papers of this collection.")
@click.option("--tag", metavar="NAME", help="Start from the papers with this tag.")
@click.option(
    "--format", "file_format", type=click.Choice(list(FORMATS)), help="Print the list as a library file."
)
@cluster_option
def recommend(reader: str, everyone: bool, as_json: bool, file_format: str | None, **options: Any) -> None:
    """Recommend papers, each with why it was chosen.

    \b
    Examples:
      foreread recommend --explore 0.8 --since 2024
      foreread recommend --collection Thesis --format bibtex > next.bib
    """
    from foreread.cli import displays

    if file_format and (everyone or as_json):
        raise click.UsageError("--format writes one reader's list, so it goes with neither --all nor --json.")
    workspace = open_workspace()
    lists = workspace.recommendations(None if everyone else [reader], **options)
    if file_format:
        from foreread.formats import as_file, write_library

        (only,) = lists
        papers = workspace.papers(paper.id for paper in only.papers)
        click.echo(as_file(write_library(map(Entry, papers), file_format), file_format), nl=False)
    else:
        _answer(lists, as_json, displays.recommendations)


@click.command()
@json_option
def status(as_json: bool) -> None:
    """Show what the workspace holds, its settings and its sources.

    \b
    Example:
      foreread status
    """
    from foreread.cli import displays

    _answer([open_workspace().status()], as_json, displays.status)


COMMANDS = [profile, community, forecast, recommend, status]
