"""Listing, sharing and deleting readers."""

import click

from foreread.cli.options import json_option, open_libraries, open_workspace
from foreread.cli.terminal import plain, print_json


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def readers(context: click.Context, as_json: bool) -> None:
    """List the readers, or add, share or delete one.

    \b
    Example:
      foreread readers
    """
    if context.invoked_subcommand:
        return
    found = open_libraries().readers()
    width = max((len(reader.name) for reader in found), default=0)
    for reader in found:
        if as_json:
            print_json(reader)
        else:
            sharing = "shared" if reader.shared else "private"
            papers = f"{reader.papers:>7,} paper{'' if reader.papers == 1 else 's'}"
            click.echo(plain(f"{reader.name:{width}}  {sharing:7}  {papers}"))
    if not found:
        click.echo("There are no readers yet; `foreread import FILE` makes one.", err=True)


@readers.command()
@click.argument("name")
@click.option("--private", is_flag=True, help="Let their library shape nothing that others see.")
def add(name: str, private: bool) -> None:
    """Add a reader with an empty library.

    \b
    Example:
      foreread readers add alice --private
    """
    open_libraries().add_reader(name, private=private)
    click.echo(plain(f"Added {name}."))


@readers.command()
@click.argument("name")
def share(name: str) -> None:
    """Let a reader's library inform what others see.

    \b
    Example:
      foreread readers share alice
    """
    open_workspace().share(name, True)
    click.echo(plain(f"{name} is shared."))


@readers.command()
@click.argument("name")
def unshare(name: str) -> None:
    """Make a reader private. Their OpenAlex community is set aside until they share again.

    \b
    Example:
      foreread readers unshare alice
    """
    open_workspace().share(name, False)
    click.echo(plain(f"{name} is private."))


@readers.command()
@click.argument("name")
@click.confirmation_option(prompt="Erase this reader and all their data for good?")
def delete(name: str) -> None:
    """Erase a reader and all their data. Earlier backups still hold it.

    \b
    Example:
      foreread readers delete alice --yes
    """
    open_workspace().delete_reader(name)
    click.echo(plain(f"Erased {name}."))


COMMANDS: list[click.Command] = [readers]
