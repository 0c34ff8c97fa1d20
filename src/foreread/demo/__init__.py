"""A sample workspace: well-known papers, and simulated readers whose interests drift.

The papers' titles and years are model-recalled and their summaries model-written. As the readers are
made up, nothing measured on the sample says anything about accuracy.
"""

import csv
import random
import tomllib
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

from foreread.classify.vector_cache import user_cache_folder
from foreread.records import DEFAULT_READER, Entry, Paper
from foreread.workspace import Workspace

NOTICE = (
    "A sample of real papers and simulated readers; `me` is simulated too. It says nothing about accuracy."
)

_HERE = Path(__file__).parent
_SOURCE = "sample (simulated readers)"
_READERS = 400
_YEARS = range(2018, 2026)
_MOVES_ON = 0.6  # the chance, each year, of taking up another theme
_STRAYS = 0.04  # the share of reads that have nothing to do with the reader's themes


def sample_workspace() -> Workspace:
    workspace = Workspace(user_cache_folder() / "demo")
    if not workspace.readers():
        workspace.add(sample_entries(), source=_SOURCE)
    return workspace


def sample_papers() -> dict[str, list[Paper]]:
    """By theme."""
    shelves: dict[str, list[Paper]] = {}
    with (_HERE / "papers.tsv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            shelf = shelves.setdefault(row["theme"], [])
            paper_id = f"{row['theme']}-{len(shelf) + 1}"
            shelf.append(Paper(row["title"], row["summary"], year=int(row["year"]), id=paper_id))
    return shelves


def sample_entries() -> Iterator[Entry]:
    shelves = sample_papers()
    next_themes = tomllib.loads((_HERE / "themes.toml").read_text(encoding="utf-8"))
    rng = random.Random(0)
    starts = {DEFAULT_READER: "recommender-systems"}
    starts |= {f"simulated-{number:03}": rng.choice(list(shelves)) for number in range(1, _READERS)}
    for reader, theme in starts.items():
        themes, held = [theme], set()
        for year in _YEARS[3 if reader == DEFAULT_READER else rng.randrange(5) :]:
            for _ in range(rng.randint(4, 8)):
                theme = rng.choice(list(shelves) if rng.random() < _STRAYS else themes[-2:] + themes[-1:])
                unread = [
                    paper for paper in shelves[theme] if (paper.year or 0) <= year and paper not in held
                ]
                if unread:
                    held.add(paper := rng.choice(unread))
                    yield Entry(paper, reader=reader, added=date(year, 1, 1) + timedelta(rng.randrange(365)))
            if rng.random() < _MOVES_ON:
                themes += rng.choices(next_themes[themes[-1]], [4, 2, 1])
