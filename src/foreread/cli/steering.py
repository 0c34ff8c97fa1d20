"""Feedback: save, read, dismiss, boost, mute, and taking any of it back."""

from typing import TYPE_CHECKING

import click

from foreread.cli.options import json_option, open_workspace, reader_option
from foreread.cli.terminal import plain, print_json

if TYPE_CHECKING:
    from foreread.results import Action, Steer

_DONE = {"save": "Saved", "read": "Marked read", "dismiss": "Dismissed", "boost": "Boosted", "mute": "Muted"}


def _print(steer: "Steer", as_json: bool, prefix: str = "") -> None:
    if as_json:
        print_json(steer)
    else:
        click.echo(plain(f"{prefix}#{steer.id}  {steer.day}  {_DONE[steer.action]}: {steer.label}"))


def _steering_command(action: "Action", metavar: str, summary: str, example: str) -> click.Command:
    @click.command(action, help=f"{summary}\n\n\b\nExample:\n  foreread {action} {example}")
    @click.argument("targets", nargs=-1, required=True, metavar=metavar)
    @reader_option
    @json_option
    def command(targets: tuple[str, ...], reader: str, as_json: bool) -> None:
        for steer in open_workspace().steer_all(action, targets, reader=reader):
            _print(steer, as_json)

    return command


@click.command()
@reader_option
@json_option
def steering(reader: str, as_json: bool) -> None:
    """List a reader's feedback, newest first.

    \b
    Example:
      foreread steering
    """
    steers = open_workspace().steering(reader)
    for steer in steers:
        _print(steer, as_json)
    if not steers:
        click.echo("No feedback yet: save, read, dismiss, boost and mute give some.", err=True)


@click.command()
@click.argument("number", type=int, required=False)
@reader_option
@json_option
def undo(number: int | None, reader: str, as_json: bool) -> None:
    """Take back the latest feedback, or that with the number given.

    \b
    Example:
      foreread undo 12
    """
    _print(open_workspace().undo(number, reader=reader), as_json, "Undid ")


COMMANDS = [
    _steering_command("save", "PAPER…", 'Add papers to the library, in the collection "Saved".', "k3v7q2ma"),
    _steering_command("read", "PAPER…", "Mark papers as read today.", "k3v7q2ma"),
    _steering_command("dismiss", "PAPER…", "Never recommend these papers again.", "k3v7q2ma"),
    _steering_command("boost", "CONCEPT…", "Ask for more papers on concepts.", '"Federated learning"'),
    _steering_command("mute", "CONCEPT…", "Leave concepts out of lists and forecasts.", '"Computer vision"'),
    steering,
    undo,
]
