"""The command line: parse, call the workspace, show. One module a subject, each with its `COMMANDS`."""

import logging
import sqlite3
from pathlib import Path
from typing import Any

import click

from foreread.cli import (
    answers,
    concepts,
    demo,
    evaluation,
    library,
    members,
    readers,
    serve,
    sources,
    steering,
)
from foreread.cli.terminal import Notices, ProgressBars, plain, prepare_output
from foreread.errors import ForereadError, InvalidValueError
from foreread.progress import reporting_to


class _Commands(click.Group):
    def main(self, *arguments: Any, **options: Any) -> Any:
        prepare_output()
        return super().main(*arguments, **options)

    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except BrokenPipeError:
            raise  # Click ends quietly when `head` has seen enough
        except (ForereadError, OSError, sqlite3.DatabaseError) as error:
            click.echo(f"Error: {plain(error)}", err=True)
            context.exit(2 if isinstance(error, InvalidValueError) else 1)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--workspace",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="The workspace folder. Default: FOREREAD_WORKSPACE, else your data folder.",
)
@click.version_option(package_name="foreread")
@click.pass_context
def main(context: click.Context, workspace: Path | None) -> None:
    """Predict the topics you will move into next, and the papers that lead there.

    \b
    Example:
      foreread demo
    """
    context.obj = workspace
    bars = context.with_resource(ProgressBars())
    context.with_resource(reporting_to(bars))
    logger = logging.getLogger("foreread")
    logger.setLevel(logging.INFO)
    logger.handlers = [Notices()]


for _module in (demo, library, readers, concepts, answers, steering, evaluation, sources, serve, members):
    for _command in _module.COMMANDS:
        main.add_command(_command)
