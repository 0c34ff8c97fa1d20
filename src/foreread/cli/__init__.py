"""The command line: parse, call the workspace, show. One module a subject, each with its `COMMANDS`."""

import logging
import sqlite3
from itertools import chain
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
from foreread.cli.progress import showing_progress
from foreread.cli.terminal import Notices, leave_ascii_locale, plain, prepare_output
from foreread.errors import ForereadError, InvalidValueError

_SUBJECTS = {
    "Libraries": (library, readers),
    "Answers and steering": (answers, steering),
    "New papers": (sources,),
    "Web app and demo": (serve, members, demo),
    "Concepts and evaluation": (concepts, evaluation),
}


class _Commands(click.Group):
    def format_commands(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        """By subject, and with each summary whole."""
        for subject, modules in _SUBJECTS.items():
            commands = [command for module in modules for command in module.COMMANDS]
            with formatter.section(subject):
                formatter.write_dl([(str(one.name), one.get_short_help_str(200)) for one in commands])

    def main(self, args: Any = None, *rest: Any, **options: Any) -> Any:
        if args is None:  # this process is the command, not a program that calls it
            leave_ascii_locale()
            prepare_output()
        return super().main(args, *rest, **options)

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
    Examples:
      foreread demo
      foreread import library.bib
      foreread start
      foreread recommend
    """
    context.obj = workspace
    context.with_resource(showing_progress())
    logger = logging.getLogger("foreread")
    logger.setLevel(logging.INFO)
    logger.handlers = [Notices()]


for _module in chain(*_SUBJECTS.values()):
    for _command in _module.COMMANDS:
        main.add_command(_command)
