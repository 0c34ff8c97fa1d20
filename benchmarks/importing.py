"""How long imports take, in CPU seconds.

\b
python -m benchmarks.importing ../shared/data/libraries
"""

import gc
import logging
import random
import re
import tempfile
import time
from collections.abc import Callable
from itertools import count, cycle, islice
from pathlib import Path

import bibtexparser
import click

from foreread import Workspace

REPEATS = 3


def cpu_seconds(job: Callable[[], object]) -> float:
    gc.collect()
    start = time.process_time()
    job()
    return time.process_time() - start


def bibtex_text(libraries: Path, entries: int) -> str:
    """Real entries, round after round. Each round has its own keys, titles and identifiers."""
    blocks = [
        block
        for file in sorted(libraries.glob("*.bib"))
        for block in bibtexparser.parse_string(file.read_text(encoding="utf-8", errors="replace")).entries
    ]
    random.Random(0).shuffle(blocks)
    texts = []
    for number, block in enumerate(islice(cycle(blocks), entries)):
        text = f"@{block.entry_type}{{k{number},{block.raw.partition(',')[2]}"
        if turn := number // len(blocks):
            text = re.sub(r"(?im)^(\s*title\s*=\s*[{\"])", rf"\g<1>Round {turn}: ", text)
            text = re.sub(r"\b(10\.\d{4,9}/)", rf"\g<1>{turn}.", text)
            text = re.sub(r"\b(\d{4}\.)\d{4,5}\b", rf"\g<1>{number % 100_000:05}", text)
        texts.append(text)
    return "\n\n".join(texts)


def bibtex(libraries: Path, scratch: Path, size: int) -> None:
    folders = (scratch / str(number) for number in count())
    for entries, repeats in ((size, REPEATS), (10 * size, 1)):
        file = scratch / "library.bib"
        file.write_text(bibtex_text(libraries, entries), encoding="utf-8")
        parse, import_ = (
            min(cpu_seconds(job) for _ in range(repeats))
            for job in (
                lambda file=file: bibtexparser.parse_file(str(file)),
                lambda file=file: Workspace(next(folders)).import_(file),
            )
        )
        print(
            f"{entries:,} entries: bibtexparser {parse:.2f} s, import {import_:.2f} s, {import_ / parse:.2f}x"
        )


@click.command(help=__doc__)
@click.argument("libraries", type=Path)
@click.option("--entries", default=10_000, help="And then ten times as many.")
def main(libraries: Path, entries: int) -> None:
    logging.disable(logging.WARNING)  # bibtexparser remarks on every odd entry
    with tempfile.TemporaryDirectory() as scratch:
        bibtex(libraries, Path(scratch), entries)


if __name__ == "__main__":
    main()
