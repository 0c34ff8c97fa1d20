"""The account of an import, whichever command made it."""

from typing import TYPE_CHECKING

import click

from foreread.cli.terminal import plain, print_json

if TYPE_CHECKING:
    from foreread.store.importing import ImportReport

_SKIPS_SHOWN = 20


def show_import(report: "ImportReport", as_json: bool) -> None:
    if as_json:
        print_json(report)
        return
    counts = f"{report.added:,} added, {report.merged:,} merged, {len(report.skipped):,} skipped"
    click.echo(plain(f"{report.source}: {counts}."))
    for skip in report.skipped[:_SKIPS_SHOWN]:
        click.echo(plain(f"  Skipped {skip.where}: {skip.reason}"))
    if len(report.skipped) > _SKIPS_SHOWN:
        click.echo(f"  And {len(report.skipped) - _SKIPS_SHOWN:,} more; repeat with --json to list them all.")
    if report.readers > 1:
        click.echo(f"  {report.reads:,} reads by {report.readers:,} readers.")
    elif not report.readers:
        click.echo("  No reads came with them, so they are candidates.")
    if report.undated:
        click.echo(f"  No date added for {report.undated:,} of {report.reads:,}.")
    click.echo(f"  To undo: foreread imports undo {report.id}" if report.id else "  Nothing has changed.")
