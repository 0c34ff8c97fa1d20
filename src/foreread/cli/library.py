"""Importing, exporting and looking after libraries."""

from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

import click

from foreread.cli.import_report import show_import
from foreread.cli.options import (
    DATE,
    PATH_OR_WORD,
    json_option,
    open_libraries,
    open_workspace,
    reader_option,
)
from foreread.cli.sources import offer_start
from foreread.cli.terminal import plain, print_json
from foreread.errors import ForereadError, InvalidValueError
from foreread.formats import FORMATS, as_file
from foreread.scratch import write_whole

if TYPE_CHECKING:
    from foreread.records import Entry

_FILE = click.Path(dir_okay=False, path_type=Path)
_FORMAT_BY_SUFFIX = {".bib": "bibtex", ".ris": "ris", ".json": "csl", ".csv": "csv"}


@click.command("import")
@click.argument("paths", type=PATH_OR_WORD, metavar="PATH...", nargs=-1, required=True)
@reader_option
@click.option("--candidates", is_flag=True, help="Add papers that nobody has read.")
@click.option("--private", is_flag=True, help="Let the library shape nothing that others see.")
@click.option("--since", type=DATE, help="BibSonomy: only posts from this date on.")
@click.option("--before", type=DATE, help="BibSonomy: only posts before this date.")
@click.option("--computing", is_flag=True, help="BibSonomy: only users in computing.")
@json_option
def import_(
    paths: tuple[str, ...],
    reader: str,
    candidates: bool,
    private: bool,
    since: date | None,
    before: date | None,
    computing: bool,
    as_json: bool,
) -> None:
    """Import libraries or data sets.

    PATH is a BibTeX, RIS, CSL-JSON, EndNote, CSV or JSON Lines file, `zotero` for Zotero's own database, a
    data set folder (papers.jsonl and reads.csv) or a BibSonomy dump folder.

    \b
    Example:
      foreread import zotero
      foreread import alice.bib --reader alice
      foreread import dump/ --since 2015 --before 2017 --computing
    """
    workspace = open_workspace()
    failed = False
    for path in paths:
        try:
            report = workspace.import_(
                path,
                reader=reader,
                candidates=candidates,
                private=private,
                since=since,
                before=before,
                computing=computing,
            )
        except InvalidValueError:
            raise
        except ForereadError as error:  # one bad file does not cost the others
            click.echo(f"Error: {plain(error)}", err=True)
            failed = True
        else:
            show_import(report, as_json)
    if failed:
        click.get_current_context().exit(1)
    offer_start(workspace, reader)


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def imports(context: click.Context, as_json: bool) -> None:
    """List the imports, newest first, or undo one.

    \b
    Example:
      foreread imports
    """
    if context.invoked_subcommand:
        return
    for one in open_libraries().imports():
        if as_json:
            print_json(one)
        else:
            source = f"{one.source} ({one.reader})" if one.reader else one.source
            click.echo(plain(f"{one.id:>5}  {one.imported_at[:10]}  {one.entries:>9,}  {source}"))


@imports.command()
@click.argument("import_id", metavar="IMPORT", type=int)
def undo(import_id: int) -> None:
    """Take back an import, by its number in `foreread imports`.

    \b
    Example:
      foreread imports undo 3
    """
    open_libraries().undo_import(import_id)
    click.echo(f"Import {import_id} is undone.")


@click.command()
@click.argument("query", nargs=-1)
@reader_option
@click.option("--collection", metavar="NAME", help="Only this collection.")
@click.option("--tag", metavar="NAME", help="Only papers with this tag.")
@click.option("--top", type=click.IntRange(min=1), metavar="N", help="Only the newest N.")
@json_option
def library(
    query: tuple[str, ...],
    reader: str,
    collection: str | None,
    tag: str | None,
    top: int | None,
    as_json: bool,
) -> None:
    """List or search a library, newest first.

    Every word must begin a word of the title, abstract, authors, venue, tags or collections.

    \b
    Example:
      foreread library --top 20
      foreread library "graph neural" 2021
    """
    from foreread.formats.jsonl import entry_to_json

    phrases = " ".join(f'"{words}"' if " " in words and '"' not in words else words for words in query)
    entries = open_libraries().library(reader, query=phrases, collection=collection, tag=tag, limit=top)
    for entry in entries:
        if as_json:
            print_json(entry_to_json(entry))
        else:
            click.echo(plain(_line(entry)))
    if not entries:
        click.echo("No papers found.", err=True)


def _line(entry: "Entry") -> str:
    paper = entry.paper
    first_author = paper.authors[0].partition(",")[0] if paper.authors else None
    credit = " ".join(str(part) for part in (first_author, paper.year) if part)
    return f"{paper.id}  {entry.added or 'undated'!s:10}  {paper.title}{credit and f' ({credit})'}"


@click.command()
@click.argument("papers", metavar="PAPER...", nargs=-1, required=True)
@reader_option
def remove(papers: tuple[str, ...], reader: str) -> None:
    """Take papers out of a library, by their ids in `foreread library`.

    \b
    Example:
      foreread remove k3f7a2xq
    """
    workspace = open_libraries()
    for paper in workspace.papers(dict.fromkeys(papers), reader=reader):
        workspace.remove(str(paper.id), reader=reader)
        click.echo(plain(f"Removed {paper.title}"))


@click.command()
@click.option("--reader", metavar="NAME", help="Whose library. Default: every paper that is not private.")
@click.option("--format", "format_", type=click.Choice(FORMATS), help="Default: as FILE ends, else jsonl.")
@click.option("--output", "-o", type=_FILE, metavar="FILE", help="Default: standard output.")
@click.option("--json", "as_json", is_flag=True, help="The same as --format jsonl.")
def export(reader: str | None, format_: str | None, output: Path | None, as_json: bool) -> None:
    """Write a library, or the workspace's papers, in a format that other tools read.

    \b
    Example:
      foreread export --reader me --format bibtex -o library.bib
    """
    if as_json and format_ not in (None, "jsonl"):
        raise click.UsageError("Choose either --json or another --format.")
    by_suffix = _FORMAT_BY_SUFFIX.get(output.suffix.lower()) if output and not as_json else None
    format_ = format_ or by_suffix or "jsonl"
    content = as_file(open_libraries().export(reader, format_), format_)
    if output:
        write_whole(output, content)
    else:
        click.echo(content, nl=False)


@click.command()
@click.argument("file", type=_FILE)
def backup(file: Path) -> None:
    """Save the whole workspace in one file, even while it is in use.

    \b
    Example:
      foreread backup foreread.zip
    """
    open_libraries().backup(file)
    click.echo(plain(f"Saved the workspace in {file}."))


@click.command()
@click.argument("file", type=_FILE)
@click.option("--replace", is_flag=True, help="Discard what the workspace holds now.")
def restore(file: Path, replace: bool) -> None:
    """Fill the workspace from a backup.

    \b
    Example:
      foreread --workspace restored restore foreread.zip
    """
    open_libraries().restore(file, replace=replace)
    click.echo(plain(f"Restored the workspace from {file}."))


COMMANDS: list[click.Command] = [import_, imports, library, remove, export, backup, restore]
