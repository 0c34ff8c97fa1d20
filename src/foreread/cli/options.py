"""Options that several commands share, and the way to the workspace."""

from datetime import date
from typing import TYPE_CHECKING

import click

from foreread.records import DEFAULT_READER

if TYPE_CHECKING:
    from foreread.workspace import Workspace
    from foreread.workspace.library import LibraryWorkspace


class _Date(click.ParamType[date]):
    name = "date"

    def convert(self, value: object, param: click.Parameter | None, ctx: click.Context | None) -> date:
        text = str(value)
        try:
            return date.fromisoformat(text + "-01" * (2 - text.count("-")))
        except ValueError:
            self.fail(f"{text!r} is not a date like 2024, 2024-06 or 2024-06-30.", param, ctx)


DATE = _Date()
PATH_OR_WORD = click.Path(readable=False)  # checks nothing, but lets the shell complete file names

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines.")
reader_option = click.option(
    "--reader", default=DEFAULT_READER, metavar="NAME", help="The reader. Default: me."
)
as_of_option = click.option("--as-of", type=DATE, help="Use only what was known before this date.")
top_option = click.option("--top", type=int, metavar="N", help="How many. Default: the setting top.")
explore_option = click.option(
    "--explore",
    type=float,
    metavar="0..1",
    help="0: most likely to be read. 1: most likely to open a new topic.",
)
horizon_option = click.option("--horizon", type=int, metavar="MONTHS", help="Default: the setting horizon.")
cluster_option = click.option(
    "--cluster", metavar="ADDRESS|local", help="Work on this Dask cluster, which then sees private reads too."
)


def open_workspace() -> "Workspace":
    from foreread.workspace import Workspace

    return Workspace(click.get_current_context().obj)


def open_libraries() -> "LibraryWorkspace":
    """The part of the workspace that needs no arrays, and so opens in a third of the time."""
    from foreread.workspace.library import LibraryWorkspace

    return LibraryWorkspace(click.get_current_context().obj)
