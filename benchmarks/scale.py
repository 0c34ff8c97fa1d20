"""Import, train and serve on one machine: CPU time and peak memory, at full size and at a tenth."""

import csv
import json
import resource
import tempfile
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from datetime import date
from functools import cached_property, partial
from multiprocessing import get_context
from pathlib import Path
from time import process_time

import click
import numpy as np
from scipy import sparse

from benchmarks.datasets import workspace_of
from benchmarks.simulation import simulated_posts
from benchmarks.speed import seconds
from benchmarks.tables import duration, print_table
from foreread import Paper, Workspace
from foreread.arrays import unit_rows
from foreread.classify.classifier import Description


class SimulatedVectors(Workspace):
    """Paper n is a copy of a real one, and gets its concepts and its vector, disturbed, without encoding."""

    @cached_property
    def originals(self) -> tuple[sparse.csr_array, np.ndarray]:
        return sparse.load_npz(self.folder / "concepts.npz"), np.load(self.folder / "vectors.npy")

    def _classifier(self):
        return self

    def describe(self, papers: Sequence[Paper]) -> Description:
        concepts, vectors = self.originals
        rows = np.array([int(paper.id or 0) for paper in papers], int) % len(vectors)
        noise = np.random.default_rng(rows).standard_normal((len(rows), vectors.shape[1]), np.float32)
        return Description(concepts[rows], unit_rows(vectors[rows] + 0.03 * noise))


def write_data_set(folder: Path, readers: int) -> None:
    source = workspace_of("acl-authors")
    corpus = source.corpus()
    real = source.papers(corpus.catalogue.ids_of(slice(None)))
    sparse.save_npz(folder / "concepts.npz", corpus.content.concepts)
    np.save(folder / "vectors.npy", corpus.content.vectors)
    rows = np.arange(5 * readers) % len(real)
    with (folder / "papers.jsonl").open("w", encoding="utf-8") as file:
        for number, row in enumerate(rows):
            paper = real[row]
            fields = {"title": f"{paper.title} ({number})", "abstract": paper.abstract, "venue": paper.venue}
            print(json.dumps({"id": str(number), "year": paper.year, **fields}), file=file)
    posts = simulated_posts(
        corpus.concept_table[rows, 0], corpus.catalogue.published[rows], readers, 50 * readers
    )
    with (folder / "reads.csv").open("w", encoding="utf-8", newline="") as file:
        who, papers, days = (column.tolist() for column in posts)
        csv.writer(file).writerow(["user", "paper", "time"])
        csv.writer(file).writerows(zip(who, papers, map(date.fromordinal, days), strict=True))


def measure(folder: Path, readers: int) -> dict[str, str]:
    workspace, names = SimulatedVectors(folder), [str(reader) for reader in range(readers)]
    one_by_one, many = iter(names), names[-1000:]
    cpu = partial(seconds, clock=process_time)
    times = {
        "Import": cpu(lambda: workspace.import_(folder)),
        "Terms and arrays": cpu(workspace.corpus),
        "Training": cpu(workspace.refresh),
        "One reader's list": cpu(lambda: workspace.recommend(next(one_by_one)), 21),
        "One reader's forecast": cpu(lambda: workspace.forecast(next(one_by_one)), 21),
        "Lists in bulk, a reader": cpu(lambda: list(workspace.recommendations(many))) / len(many),
    }
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    return {step: duration(time) for step, time in times.items()} | {"Peak memory": f"{peak / 1e9:.2f} GB"}


def in_a_fresh_process(job, *arguments):
    with ProcessPoolExecutor(1, get_context("forkserver")) as process:
        return process.submit(job, *arguments).result()


@click.command(help=__doc__)
@click.option("--readers", default=100_000, help="With 5 papers and 50 reads for each.")
def main(readers: int) -> None:
    columns = {}
    for size in (readers // 10, readers):
        with tempfile.TemporaryDirectory() as folder:
            in_a_fresh_process(write_data_set, Path(folder), size)
            heading = f"{size:,} readers, {5 * size:,} papers, {50 * size:,} reads"
            columns[heading] = in_a_fresh_process(measure, Path(folder), size)
    steps = next(iter(columns.values()))
    print_table(
        "scale", [["", *columns], *([step, *(column[step] for column in columns.values())] for step in steps)]
    )


if __name__ == "__main__":
    main()
