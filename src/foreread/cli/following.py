"""The `source` command: adding, listing and removing what readers follow."""

from collections.abc import Iterable, Iterator

import click

from foreread.cli.options import json_option, open_workspace, reader_option
from foreread.cli.terminal import plain, print_json
from foreread.sources.source import (
    ABSTRACTS,
    COMMUNITY,
    DEFAULT_BUDGET,
    DEFAULT_DAYS,
    SET_ASIDE,
    ZOTERO_KEY,
    Source,
)

budget_option = click.option(
    "--budget", type=int, metavar="CALLS", help=f"OpenAlex list calls a day. Default: {DEFAULT_BUDGET}."
)
author_option = click.option(
    "--author", metavar="NAME", help="Your name in print, or your ORCID, to keep you out of your community."
)
private_option = click.option(
    "--private", is_flag=True, help="Let the library shape nothing that others see."
)


@click.group()
def source() -> None:
    """Follow arXiv, OpenAlex or Zotero. Nothing is sent until `foreread update`.

    \b
    Example:
      foreread source add arxiv cs.HC
      foreread source list
    """


@source.group()
def add() -> None:
    """Add a source, or change its options.

    \b
    Example:
      foreread source add zotero users/12345
    """


@add.command()
@click.argument("categories", metavar="[CATEGORY]...", nargs=-1)
@reader_option
@click.option("--days", type=int, metavar="N", help=f"How far back to start. Default: {DEFAULT_DAYS}.")
@json_option
def arxiv(categories: tuple[str, ...], reader: str, days: int | None, as_json: bool) -> None:
    """Follow arXiv categories. Without any, suggest some.

    \b
    Example:
      foreread source add arxiv cs.HC cs.IR --days 30
    """
    workspace = open_workspace()
    if not categories:
        suggested = " ".join(workspace.suggest_categories(reader))
        cure = f"your reading suggests {suggested}" if suggested else "cs.HC and hep-th are examples"
        raise click.UsageError(f"Name the categories; {cure}.")
    names = " ".join(categories).replace(",", " ").split()
    with workspace.database.transaction():
        added = [workspace.add_source("arxiv", name, reader=reader, days=days) for name in names]
    _show_added(added, as_json)


@add.command()
@reader_option
@click.option("--orcid", metavar="ID", help="Make your works, and what they cite, your library.")
@click.option("--no-community", is_flag=True, help="Only fill in abstracts, as for a private reader.")
@budget_option
@author_option
@private_option
@json_option
def openalex(
    reader: str,
    orcid: str | None,
    no_community: bool,
    budget: int | None,
    author: str | None,
    private: bool,
    as_json: bool,
) -> None:
    """Build a community of the authors who cite your papers, and fill in missing abstracts.

    A key in FOREREAD_OPENALEX_KEY raises the free daily allowance tenfold.

    \b
    Example:
      foreread source add openalex --budget 100
      foreread source add openalex --orcid 0000-0002-1825-0097
    """
    workspace = open_workspace()
    private = private or workspace.is_shared(reader) is False
    targets = [*filter(None, [orcid]), ABSTRACTS if no_community or private else COMMUNITY]
    with workspace.database.transaction():
        added = [
            workspace.add_source(
                "openalex", target, reader=reader, private=private, budget=budget, author=author
            )
            for target in targets
        ]
    if private and not no_community:
        click.echo("A private reader gets no community, which would show others what they read.", err=True)
    _show_added(added, as_json)


@add.command()
@click.argument("library")
@reader_option
@click.option(
    "--key-variable", default=ZOTERO_KEY, metavar="NAME", help=f"Where the key is. Default: {ZOTERO_KEY}."
)
@private_option
@json_option
def zotero(library: str, reader: str, key_variable: str, private: bool, as_json: bool) -> None:
    """Keep a Zotero library in step. LIBRARY is users/NUMBER, groups/NUMBER or a group's address.

    Each member of a group who adds items becomes a reader. A library that is not public needs a key
    from zotero.org/settings/keys, which also shows your number.

    \b
    Example:
      foreread source add zotero users/12345
    """
    added = open_workspace().add_source(
        "zotero", library, reader=reader, private=private, key_variable=key_variable
    )
    _show_added([added], as_json)


@source.command("list")
@click.option("--reader", metavar="NAME", help="Only this reader's.")
@json_option
def list_(reader: str | None, as_json: bool) -> None:
    """List the sources, with their last success and last error.

    \b
    Example:
      foreread source list
    """
    sources = open_workspace().sources(reader)
    if as_json:
        for one in sources:
            print_json(one)
    else:
        click.echo("\n".join(source_lines(sources)) or "No sources yet: `foreread start` suggests some.")


@source.command()
@click.argument("source_id", metavar="SOURCE", type=int)
@click.option("--withdraw", is_flag=True, help="Also take back what it brought. A community always goes.")
def remove(source_id: int, withdraw: bool) -> None:
    """Stop following a source, by its number in `foreread source list`.

    \b
    Example:
      foreread source remove 2
    """
    click.echo(
        plain(f"No longer following {open_workspace().remove_source(source_id, withdraw=withdraw).name}.")
    )


def source_lines(sources: Iterable[Source]) -> Iterator[str]:
    for one in sources:
        success = f"last success {_minute(one.last_success)}" if one.last_success else "no success yet"
        yield plain(f"{one.id:>3}  {one.name} ({one.reader}): {success}")
        if one.set_aside:
            yield f"     {SET_ASIDE}"
        if one.last_error_at:
            state = "FAILING" if one.failing else "last error"
            yield plain(f"     {state} {_minute(one.last_error_at)}: {one.last_error}")


def _minute(moment: str) -> str:
    return f"{moment[:16].replace('T', ' ')} UTC"


def _show_added(sources: Iterable[Source], as_json: bool) -> None:
    from foreread.sources.wording import in_words

    for one in sources:
        if as_json:
            print_json(one)
        click.echo(plain(in_words(one)), err=as_json)
    click.echo("To fetch it: foreread update", err=as_json)
