"""How long imports take, in CPU seconds.

python benchmarks/importing.py bibtex ../shared/data/libraries
python benchmarks/importing.py dataset --papers 500000 --reads 5000000
"""

import argparse
import csv
import gc
import json
import logging
import random
import re
import resource
import tempfile
import time
from collections.abc import Callable
from datetime import date, timedelta
from itertools import count, cycle, islice
from pathlib import Path

import bibtexparser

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


def bibtex(libraries: Path, scratch: Path) -> None:
    folders = (scratch / str(number) for number in count())
    for entries, repeats in ((10_000, REPEATS), (100_000, 1)):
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


def write_data_set(folder: Path, papers: int, reads: int) -> None:
    """Random papers with abstracts of about 1,000 characters, and reads in no order, 50 a reader."""
    chance = random.Random(0)
    words = ["".join(chance.choices("abcdefghijklmnop", k=chance.randint(3, 10))) for _ in range(20_000)]
    days = [(date(2010, 1, 1) + timedelta(days)).isoformat() for days in range(5000)]
    with (folder / "papers.jsonl").open("w", encoding="utf-8") as file:
        for number in range(papers):
            title, abstract = (" ".join(chance.choices(words, k=length)) for length in (9, 130))
            paper = {"id": f"p{number}", "title": title, "abstract": abstract, "year": 2000 + number % 25}
            print(
                json.dumps(paper | {"authors": chance.choices(words, k=3), "doi": f"10.1000/{number}"}),
                file=file,
            )
    with (folder / "reads.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["user", "paper", "time"])
        for _ in range(reads):
            reader, paper_number = chance.randrange(reads // 50), chance.randrange(papers)
            writer.writerow([reader, f"p{paper_number}", chance.choice(days)])


def data_set(papers: int, reads: int, scratch: Path) -> None:
    write_data_set(scratch, papers, reads)
    workspace = Workspace(scratch / "workspace")
    seconds = cpu_seconds(lambda: workspace.import_(scratch))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024  # kilobytes on Linux
    size = workspace.database.path.stat().st_size / 2**20
    print(f"{papers:,} papers, {reads:,} reads: {seconds:.0f} s, peak {peak:.0f} MB, database {size:.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    jobs = parser.add_subparsers(dest="job", required=True)
    jobs.add_parser("bibtex").add_argument("libraries", type=Path)
    sizes = jobs.add_parser("dataset")
    sizes.add_argument("--papers", type=int, default=500_000)
    sizes.add_argument("--reads", type=int, default=5_000_000)
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)  # bibtexparser remarks on every odd entry
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.job == "bibtex":
            bibtex(arguments.libraries, Path(scratch))
        else:
            data_set(arguments.papers, arguments.reads, Path(scratch))
