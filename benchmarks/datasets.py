"""The public data sets, their windows, and a workspace for each that is kept between runs."""

import gzip
import json
import os
import shutil
from collections import Counter
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from foreread import Workspace
from foreread.classify.vector_cache import user_cache_folder
from foreread.corpus import Corpus

DATA = Path(os.environ.get("FOREREAD_BENCHMARK_DATA") or Path(__file__).parents[2] / "shared" / "data")
TAXONOMIES = {"computing": "computing", "ccs": DATA / "taxonomies" / "acm-ccs-2012.xml"}


@dataclass(frozen=True)
class Windows:
    tuning: date
    reporting: date
    months: int


WINDOWS = {
    "vis": Windows(date(2019, 1, 1), date(2021, 1, 1), 24),
    "acl-cites": Windows(date(2017, 1, 1), date(2018, 1, 1), 12),
    "csindex": Windows(date(2021, 1, 1), date(2023, 1, 1), 24),
    "acl-authors": Windows(date(2022, 1, 1), date(2023, 1, 1), 12),
}


def work_folder() -> Path:
    return user_cache_folder() / "benchmarks"


def workspace_of(name: str, taxonomy: str = "computing", classifier: str = "semantic") -> Workspace:
    workspace = Workspace(work_folder() / f"{name}-{taxonomy}-{classifier}")
    if not workspace.readers():
        workspace.use_taxonomy(TAXONOMIES[taxonomy])
        workspace.use_classifier(classifier)
        workspace.import_(DATA / "histories" / name)
    return workspace


def corpus_of(name: str, taxonomy: str = "computing", classifier: str = "semantic") -> Corpus:
    return workspace_of(name, taxonomy, classifier).corpus()


def write_tiny_copy(folder: Path) -> Path:
    """Each data set's keenest readers with some of their papers, and a few of the labelled papers."""
    for name in ("taxonomies", "libraries"):
        shutil.copytree(DATA / name, folder / name, copy_function=shutil.copyfile)
        (folder / name).chmod(0o700)
    labelled = "labelled/ccs-papers.jsonl.gz"
    _write_lines(folder / labelled, _lines(DATA / labelled)[::9])
    for name in WINDOWS:
        source, target = DATA / "histories" / name, folder / "histories" / name
        header, *reads = (line.split(",") for line in _lines(source / "reads.csv.gz"))
        keenest = [reader for reader, _ in Counter(read[0] for read in reads).most_common(40)]
        kept = set(
            sorted({paper for reader, paper, _ in reads if reader in keenest})[
                :: 1 if name == "csindex" else 5
            ]
        )
        _write_lines(
            target / "reads.csv.gz",
            [",".join(it) for it in [header, *reads] if it is header or (it[0] in keenest and it[1] in kept)],
        )
        papers = _lines(source / "papers.jsonl.gz")
        _write_lines(target / "papers.jsonl.gz", [line for line in papers if json.loads(line)["id"] in kept])
    return folder


def _lines(path: Path) -> list[str]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return list(file)


def _write_lines(path: Path, lines: list[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress("".join(lines).encode()))
