"""Accounts for the web app."""

import click

from foreread.cli.options import json_option, open_workspace
from foreread.cli.serve import LOOPBACK, PORT
from foreread.cli.terminal import plain, print_json

_address_option = click.option(
    "--address",
    default=f"http://{LOOPBACK}:{PORT}",
    show_default=True,
    metavar="URL",
    help="Where members reach the app, for the link.",
)


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def members(context: click.Context, as_json: bool) -> None:
    """List who can log in to the web app, or add or remove somebody.

    \b
    Example:
      foreread members
    """
    if context.invoked_subcommand:
        return
    found = open_workspace().members()
    width = max((len(member.name) for member in found), default=0)
    for member in found:
        if as_json:
            print_json(member)
        else:
            state = ("shared" if member.shared else "private") if member.joined else "invited"
            click.echo(plain(f"{member.name:{width}}  {'admin' if member.admin else 'member':6}  {state}"))
    if not found:
        click.echo(
            "There are no members, so the app asks for no log-in and stays on this computer.", err=True
        )


@members.command()
@click.argument("name")
@click.option("--admin", is_flag=True, help="Let them add and remove members. The first member always may.")
@_address_option
@json_option
def add(name: str, admin: bool, address: str, as_json: bool) -> None:
    """Give a reader, new or not, an account, and print the link by which they join.

    Their library is private until they choose to share it.

    \b
    Example:
      foreread members add alice --address https://foreread.example.org
    """
    _print_invitation(name, open_workspace().add_member(name, admin=admin), address, as_json)


@members.command()
@click.argument("name")
@_address_option
@json_option
def invite(name: str, address: str, as_json: bool) -> None:
    """Print a new link for a member who has lost theirs, or their password.

    \b
    Example:
      foreread members invite alice
    """
    _print_invitation(name, open_workspace().invite(name), address, as_json)


@members.command()
@click.argument("name")
def remove(name: str) -> None:
    """End a member's account and tokens. Their library stays; `foreread readers delete` erases it.

    \b
    Example:
      foreread members remove alice
    """
    open_workspace().remove_member(name)
    click.echo(plain(f"{name} can no longer log in."))


@members.command()
@click.argument("name")
@click.option("--service", is_flag=True, help="Let it also act for every reader who is not a member.")
@click.option("--label", default="", help="What it is for.")
def token(name: str, service: bool, label: str) -> None:
    """Print a new token for the HTTP API. The member can revoke it on their Settings page.

    \b
    Example:
      foreread members token alice --service --label catalogue
    """
    workspace = open_workspace()
    if workspace.member(name) is None:
        raise click.ClickException(plain(f"There is no member '{name}'; `foreread members add` makes one."))
    click.echo(workspace.create_token(name, "service" if service else "api", label))


def _print_invitation(name: str, invitation: str, address: str, as_json: bool) -> None:
    link = f"{address.rstrip('/')}/join/{invitation}"
    if as_json:
        print_json({"name": name, "link": link})
    else:
        click.echo(plain(f"Send this link to {name} alone. It works once, within 7 days:"), err=True)
        click.echo(plain(link))


COMMANDS: list[click.Command] = [members]
