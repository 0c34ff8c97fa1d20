"""Write docs/commands.md from the commands' own help: `python scripts/command_reference.py`."""

from collections.abc import Iterator
from pathlib import Path

import click

from foreread.cli import main

PAGE = Path(__file__).parents[1] / "docs" / "commands.md"
_WIDTH = 100
_OPENING = """\
# Commands

<!-- Written by scripts/command_reference.py from the commands' help. Change the help, then run it. -->

Each section is what `--help` prints. Results go to standard output, in UTF-8 when that is a file or a pipe;
progress and notices go to standard error.

## Shell completion

Add the line for your shell to its start-up file.

| Shell | File | Line |
| --- | --- | --- |
| Bash 4.4 or later | `~/.bashrc` | `eval "$(_FOREREAD_COMPLETE=bash_source foreread)"` |
| Zsh | `~/.zshrc`, after `compinit` | `eval "$(_FOREREAD_COMPLETE=zsh_source foreread)"` |
| fish | `~/.config/fish/config.fish` | `eval (_FOREREAD_COMPLETE=fish_source foreread \\| string collect)` |
"""


def contexts(command: click.Command = main, parent: click.Context | None = None) -> Iterator[click.Context]:
    """One for the command, and for each beneath it."""
    name = command.name if parent else "foreread"
    context = click.Context(command, parent, name, terminal_width=_WIDTH, **command.context_settings)
    yield context
    if isinstance(command, click.Group):
        for child in command.list_commands(context):
            yield from contexts(command.commands[child], context)


def reference() -> str:
    sections = (
        f"## {context.command_path}\n\n```text\n{context.get_help()}\n```\n" for context in contexts()
    )
    return "\n".join([_OPENING, *sections])


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8", newline="\n")
