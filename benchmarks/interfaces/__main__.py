"""Times every command, public Workspace method and /api route, once, on a small and on a large workspace.

The small one has 50 papers, 25 of them in the reader's library. The large one is acl-authors, with a
library of 5,000. Services are stand-ins on loopback. A call that has no entry in calls.py is an error.
"""

import os
import re
import statistics
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from benchmarks.interfaces import scene
from benchmarks.interfaces.calls import LEFT_OUT
from benchmarks.interfaces.doors import Commands, CommandsInOneProcess, Methods, Routes, Times, measure
from benchmarks.scale import in_a_fresh_process
from benchmarks.tables import duration, print_table
from tests.stand_ins import Arxiv, OpenAlex, Zotero, field

DOORS = {door.name: door for door in (Commands, Methods, Routes)}
SLOWEST = 4


def untimed() -> list[str]:
    return [
        name
        for door in DOORS.values()
        for name, pattern in door.offered()
        if name not in LEFT_OUT and not re.search(f"^{pattern}", door.calls, re.MULTILINE)
    ]


@contextmanager
def services() -> Iterator[None]:
    with Arxiv() as arxiv, OpenAlex() as openalex, Zotero() as zotero:
        field.fill(arxiv, openalex)
        os.environ.update(arxiv.environment | openalex.environment | zotero.environment)
        os.environ.update(FOREREAD_OPENALEX_KEY="", FOREREAD_ZOTERO_KEY="")
        yield


def summary(results: dict[tuple[str, str], Times]) -> Iterator[list[object]]:
    yield ["Interface", "Workspace", "Calls", "Median", "Slowest"]
    for (door, size), times in sorted(results.items()):
        slowest = sorted(times, key=times.get, reverse=True)[:SLOWEST]
        named = ", ".join(f"`{line.partition(' {{')[0]}` {duration(times[line])}" for line in slowest)
        yield [door, size, len(times), duration(statistics.median(times.values())), named]


@click.command(help=__doc__)
@click.argument("doors", nargs=-1, type=click.Choice(list(DOORS)))
@click.option("--size", "sizes", multiple=True, type=click.Choice(list(scene.SIZES)), help="Default: both.")
@click.option("--only", default="", metavar="PATTERN", help="Only the calls that start like this.")
@click.option("--every", is_flag=True, help="Also print each call's time.")
@click.option("--cpu", is_flag=True, help="CPU time instead of wall-clock time, for a busy machine.")
@click.option("--tiny", is_flag=True, help="Only show that it works: the small size, and no start-ups.")
def main(
    doors: tuple[str, ...], sizes: tuple[str, ...], only: str, every: bool, cpu: bool, tiny: bool
) -> None:
    if missing := untimed():
        raise click.ClickException(f"Add to benchmarks/interfaces/calls.py: {', '.join(missing)}.")
    sizes, results = ("small",) if tiny else sizes or tuple(scene.SIZES), {}
    click.get_current_context().with_resource(services())
    for size in sizes:
        with tempfile.TemporaryDirectory() as folder:
            values = scene.prepare(size, Path(folder))
            for name in doors or DOORS:
                door = CommandsInOneProcess if tiny and name == Commands.name else DOORS[name]
                if lines := [line for line in door.calls.strip().splitlines() if re.match(only, line)]:
                    job = door, lines, Path(folder), values, cpu
                    results[name, size] = measure(*job) if tiny else in_a_fresh_process(measure, *job)
    for name in dict.fromkeys(name for name, _ in results) if every else ():
        lines = results[name, sizes[0]]
        rows = ([f"`{line}`", *(duration(results[name, size][line]) for size in sizes)] for line in lines)
        print_table(name, [["Call", *sizes], *rows])
    print_table("Every call", summary(results))


if __name__ == "__main__":
    main()
