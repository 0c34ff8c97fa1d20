"""Every benchmark, one after another, each printing its tables as the docs show them. It takes over an hour.

Each also runs alone: `python -m benchmarks.speed --help`.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import click

from benchmarks.datasets import DATA, write_tiny_copy


def commands(data: Path) -> list[tuple[list[object], list[object]]]:
    """Each benchmark with its arguments, and those that make it tiny."""
    histories = data / "histories"
    return [
        (["speed"], ["--scale", 0.002]),
        (["scale"], ["--readers", 500]),
        (["interfaces"], ["--tiny"]),
        (["accuracy"], ["--readers", 8]),
        (["signals"], []),
        (["classify", "precision", data, "--ids", "odd"], []),
        (["classify", "speed", data], []),
        (["importing", data / "libraries"], ["--entries", 100]),
        (["community", histories / "vis"], ["--readers", 2]),
        (["web", histories / "acl-authors", "--importing", histories / "csindex"], ["--seconds", 2]),
    ]


@click.command(help=__doc__)
@click.option("--tiny", is_flag=True, help="Only show that they work, on a small part of the data.")
def main(tiny: bool) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        data, environment = DATA, dict(os.environ)
        if tiny:
            data = write_tiny_copy(Path(scratch) / "data")
            environment |= {"FOREREAD_BENCHMARK_DATA": str(data), "FOREREAD_CACHE": scratch}
        for (name, *arguments), small in commands(data):
            words = [f"benchmarks.{name}", *arguments, *(small if tiny else [])]
            subprocess.run([sys.executable, "-m", *map(str, words)], check=True, env=environment)


if __name__ == "__main__":
    main()
