"""Finding the `foreread` commands in a text, and checking them against the real command line."""

import shlex
from itertools import groupby, takewhile
from unittest.mock import patch

import click
from click.testing import CliRunner

from foreread.cli import main


def commands_in(script):
    """The arguments of each `foreread` command in some lines of shell, without redirections."""
    for line in script.replace("\\\n", "").splitlines():
        words = shlex.split(line, comments=True) if "foreread" in line else []
        for _, command in groupby(words, lambda word: word in ("&&", "||", "|")):
            program, *arguments = command
            if program.rpartition("/")[2] == "foreread":
                yield list(takewhile(lambda word: not word.startswith(("<", ">", "2>")), arguments))


def command_reached(arguments):
    """The command that the arguments would run, such as `foreread source list`. Nothing is run."""
    reached = []
    with (
        patch.object(click.Command, "invoke", lambda _, context: reached.append(context.command_path)),
        patch.object(click.Path, "convert", lambda _, path, *__: path),  # an example's files need not exist
    ):
        result = CliRunner().invoke(main, arguments, prog_name="foreread", catch_exceptions=False)
    assert result.exit_code == 0, f"foreread {shlex.join(arguments)}\n{result.output}"
    return reached[-1] if reached else "foreread"
