"""Fetching from services: start, update and import-ids."""

import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from foreread.cli.digest import digest
from foreread.cli.following import author_option, budget_option, private_option, source
from foreread.cli.import_report import show_import
from foreread.cli.options import PATH_OR_WORD, json_option, open_workspace, reader_option
from foreread.cli.terminal import plain, print_json
from foreread.records import DEFAULT_READER
from foreread.sources.source import StartPlan, SyncReport

if TYPE_CHECKING:
    from foreread.workspace import Workspace

_SKIPS_SHOWN = 5


@click.command()
@reader_option
@click.option("--category", "categories", multiple=True, help="Of arXiv, in place of those suggested.")
@click.option("--concept", "concepts", multiple=True, help="An interest to suggest categories from.")
@budget_option
@author_option
@click.option("--dry-run", is_flag=True, help="Only say what would be fetched and sent.")
@json_option
def start(
    reader: str,
    categories: tuple[str, ...],
    concepts: tuple[str, ...],
    budget: int | None,
    author: str | None,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Get a first list: recent arXiv papers in your fields, and a community from OpenAlex.

    OpenAlex is sent your papers' DOIs and arXiv ids; --budget 0 leaves it out.

    \b
    Example:
      foreread start --dry-run
      foreread start --category cs.HC --budget 100
    """
    workspace, named = open_workspace(), categories or None
    plan = workspace.plan_start(reader, concepts=concepts, categories=named, budget=budget)
    if dry_run and as_json:
        print_json(plan)
    elif dry_run or plan.steps:
        _show_plan(plan, aside=not dry_run)
    if not dry_run:
        reports = workspace.start(reader, concepts=concepts, categories=named, budget=budget, author=author)
        _show_reports(reports, as_json, then=_command("recommend", reader))


def offer_start(workspace: "Workspace", reader: str) -> None:
    """If an import has left nothing to recommend, ask at a terminal, and otherwise name the command."""
    if not workspace.nothing_to_recommend(reader):
        return
    click.echo("You hold every paper here, so there is nothing to recommend yet.", err=True)
    if _at_a_terminal() and not click.get_current_context().params.get("as_json"):
        plan = workspace.plan_start(reader)
        _show_plan(plan, aside=True)
        if plan.steps and click.confirm("Fetch these now?", err=True):
            reports = workspace.start(reader, categories=plan.categories)
            _show_reports(reports, as_json=False, then=_command("recommend", reader))
            return
    click.echo(f"To fetch new papers and a community: {_command('start', reader)}", err=True)


@click.command()
@click.option("--reader", metavar="NAME", help="Only this reader's sources.")
@json_option
def update(reader: str | None, as_json: bool) -> None:
    """Sync every source and refresh the models. If one fails, the others go on and the status is 1.

    \b
    Example:
      foreread update
    """
    reports = open_workspace().update(reader)
    if not reports:
        whose = f"Reader '{plain(reader)}' has" if reader else "There are"
        click.echo(f"{whose} no sources: `foreread start` suggests some.", err=True)
    _show_reports(reports, as_json)


@click.command("import-ids")
@click.argument("names", type=PATH_OR_WORD, metavar="FILE|ID...", nargs=-1, required=True)
@reader_option
@private_option
@json_option
def import_ids(names: tuple[str, ...], reader: str, private: bool, as_json: bool) -> None:
    """Import papers by DOI or arXiv id, given here or in files with one to a line.

    The identifiers are sent to OpenAlex, and to arXiv if OpenAlex lacks them.

    \b
    Example:
      foreread import-ids reading-list.txt arXiv:1706.03762
    """
    from foreread.formats.files import open_text
    from foreread.formats.identifiers import clean_arxiv, clean_doi

    lines: list[str] = []
    for name in names:
        is_id = (clean_arxiv(name) or clean_doi(name)) and not Path(name).is_file()
        lines += [name] if is_id else open_text(Path(name).expanduser())
    report = open_workspace().import_ids(lines, reader=reader, private=private)
    show_import(report, as_json)
    if not report.added + report.merged:
        click.echo("Error: No paper was found; give DOIs or arXiv ids, one to a line.", err=True)
        click.get_current_context().exit(1)


def _at_a_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def _command(name: str, reader: str) -> str:
    folder = click.get_current_context().obj
    words = ["foreread", *(["--workspace", str(folder)] if folder else []), name]
    return plain(shlex.join(words if reader == DEFAULT_READER else [*words, "--reader", reader]))


def _show_plan(plan: StartPlan, *, aside: bool) -> None:
    for line in (*plan.steps, *plan.notes):
        click.echo(plain(f"- {line}"), err=aside)


def _show_reports(reports: Sequence[SyncReport], as_json: bool, then: str | None = None) -> None:
    for report in reports:
        print_json(report) if as_json else _show_sync(report)
        if report.error:
            click.echo(plain(f"Error: {report.source}: {report.error}"), err=True)
    if then and any(report.added for report in reports):
        click.echo(f"For your list: {then}", err=as_json)
    if any(report.error for report in reports):
        click.get_current_context().exit(1)


def _show_sync(report: SyncReport) -> None:
    counts = {
        "merged": report.merged,
        "removed": report.removed,
        "skipped": len(report.skipped),
        "list calls": report.list_calls,
    }
    rest = "".join(f", {count:,} {what}" for what, count in counts.items() if count)
    click.echo(plain(f"{report.source} ({report.reader}): {report.added:,} added{rest}."))
    for line in (
        *(f"Skipped {skip.where}: {skip.reason}" for skip in report.skipped[:_SKIPS_SHOWN]),
        *report.notes,
    ):
        click.echo(plain(f"  {line}"))


COMMANDS = [start, source, update, import_ids, digest]
