"""foreread beside its peers, as ratios of wall-clock times from one run. Every side may use every core."""

import compileall
import inspect
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import click
import numpy as np
from scipy import sparse

from benchmarks.baselines import SupportVectors
from benchmarks.datasets import WINDOWS, corpus_of, workspace_of
from benchmarks.simulation import simulated
from benchmarks.tables import duration, print_table
from foreread import Entry, Workspace
from foreread.corpus import Corpus
from foreread.corpus.split import Split, new_papers_split, paper_split
from foreread.evaluate.compare import lists_from, run_trial
from foreread.evaluate.sweeps import GRID, sweep
from foreread.recommend import PAPER_METHODS, Request, method_named
from foreread.recommend.default import Foreread
from foreread.recommend.method import rank_in_batches
from foreread.settings import Settings
from foreread.trees.dntc import reader_trees
from foreread.trees.index import TreeIndex
from tests.transcription import Transcription

Row = tuple[str, float, str, float]  # the job, our seconds, the peer, its seconds
_PEER_SAMPLE = 512  # readers; a slow peer's time for all is scaled up from these


def seconds(
    job: Callable[[], object], repeats: int = 1, clock: Callable[[], float] = time.perf_counter
) -> float:
    """The median."""
    times = []
    for _ in range(repeats):
        start = clock()
        job()
        times.append(clock() - start)
    return statistics.median(times)


def svm(corpus: Corpus) -> SupportVectors:
    """With arxiv-sanity's own settings, and its TF-IDF matrix already made."""
    method = SupportVectors(corpus, c=0.01, vocabulary=20_000)
    method.fit(corpus.histories.of(corpus.histories.counts.argmax()))
    return method


def neighbours(scale: float) -> Iterator[Row]:
    for readers in (1642, 20_000, 100_000):
        count = max(int(readers * scale), 30)
        corpus = simulated(count, 30 * count, taxonomy="ccs")
        yield from _neighbours(reader_trees(corpus, corpus.histories))


def _neighbours(trees: sparse.csr_array) -> Iterator[Row]:
    import faiss
    from sklearn.neighbors import NearestNeighbors

    count, found = trees.shape[0], {}
    trees.indices, trees.indptr = sparse.safely_cast_index_arrays(trees)  # scikit-learn needs 32 bits
    trees.sort_indices()
    options = {"barred": sparse.eye_array(count, format="csr"), "allowed": np.ones(count, bool)}
    TreeIndex(trees).nearest(trees, 21, **options)  # compiles
    repeats = 9 if count < 5000 else 3
    ours = seconds(lambda: found.update(ours=TreeIndex(trees).nearest(trees, 21, **options)[1]), repeats)
    dense, asked = trees.astype(np.float32).toarray(), min(_PEER_SAMPLE, count, 10_000_000 // count)
    flat = faiss.IndexFlat(dense.shape[1], faiss.METRIC_L1)
    flat.add(dense)
    brute = [
        NearestNeighbors(metric="manhattan", algorithm="brute", n_jobs=-1).fit(it) for it in (trees, dense)
    ]
    peers = {
        "scikit-learn": [
            lambda: brute[0].kneighbors(trees[:asked], 22),
            lambda: brute[1].kneighbors(dense[:asked], 22),
        ],
        "Faiss": [lambda: flat.search(dense[:asked], 22)],
    }
    for peer, ways in peers.items():
        theirs = min(seconds(lambda way=way: found.update(theirs=way()[0]), repeats) for way in ways)
        np.testing.assert_allclose(found["theirs"][:, 1:], found["ours"][:asked], atol=1e-4)
        yield f"Exact 21 neighbours of each of {count:,} readers", ours, peer, theirs * count / asked


def experiment(scale: float) -> Iterator[Row]:
    readers, papers = max(int(1642 * scale), 60), max(int(43_140 * scale), 1000)
    corpus, settings, lists = simulated(readers, 45 * readers, papers, "ccs"), Settings(), {}
    run_trial(
        method_named("cct")(corpus, settings), paper_split(corpus, corpus.histories)[:1], forecasts=False
    )

    def whole() -> None:
        split = paper_split(corpus, corpus.histories)
        for name in PAPER_METHODS:
            lists[name] = run_trial(method_named(name)(split.corpus, settings), split, forecasts=False).lists
        sweep(split, settings)

    ours, split, sample = seconds(whole), paper_split(corpus, corpus.histories), 2
    plain = _transcribed(split)

    def by_hand() -> None:
        for row, reader in enumerate(split.past.names[:sample]):
            future = plain.future_concepts(reader, split.future.of(row).tolist())
            for name, changes in [*((name, {}) for name in PAPER_METHODS), *GRID]:
                listed = getattr(plain, name)(reader, settings.but(**changes))
                plain.average_precision(future, listed)
                assert changes or listed == [paper for paper in lists[name][row] if paper >= 0]

    job = f"The paper's experiment: {readers:,} readers, {papers:,} papers, all sweeps"
    yield job, ours, "the transcription", seconds(by_hand) * len(split) / sample


def _transcribed(split: Split) -> Transcription:
    corpus, everyone = split.corpus, split.corpus.histories
    parents = {concept: above[0] if above else None for concept, above in enumerate(corpus.taxonomy.parents)}
    rows = corpus.content.concepts.tolil()
    concepts = {
        paper: dict(zip(*row, strict=True))
        for paper, row in enumerate(zip(rows.rows, rows.data, strict=True))
    }
    posts = everyone.matrix(1 + (everyone.repeated < corpus.cutoff)).tolil()
    libraries = {
        name: dict(zip(*row, strict=True))
        for name, *row in zip(everyone.names, posts.rows, posts.data, strict=True)
    }
    return Transcription(parents, concepts, libraries)


def all_lists(scale: float) -> Iterator[Row]:
    corpus = corpus_of("acl-cites")
    everyone, peer = Request(corpus.histories, corpus.known, 10), svm(corpus)
    some = replace(everyone, readers=corpus.histories[:: len(corpus.histories) // _PEER_SAMPLE + 1])
    Foreread(corpus.as_of(WINDOWS["acl-cites"].tuning), Settings())  # loads the compiled kernels
    ours = seconds(lambda: list(rank_in_batches(Foreread(replace(corpus), Settings()), everyone)))
    theirs = seconds(lambda: list(rank_in_batches(peer, some))) * len(everyone.readers) / len(some.readers)
    yield "Default lists for all readers of `acl-cites`, training included", ours, "SVM", theirs


def new_papers(scale: float) -> Iterator[Row]:
    for name in ("vis", "csindex", "acl-authors"):
        corpus, windows = corpus_of(name), WINDOWS[name]
        split = new_papers_split(corpus, corpus.histories, windows.reporting, windows.months)
        method, peer, some = (
            Foreread(split.corpus, Settings(explore=0)),
            svm(split.corpus),
            split.sample(_PEER_SAMPLE // 2),
        )
        lists_from(method, split[:1])
        ours, theirs = seconds(lambda: lists_from(method, split), 5), seconds(lambda: lists_from(peer, some))  # noqa: B023
        yield f"New papers on `{name}`, a reader", ours / len(split), "SVM", theirs / len(some)


def one_list(scale: float) -> Iterator[Row]:
    papers = int(500_000 * scale)
    corpus = simulated(papers // 25, 2 * papers, papers)
    times = []
    for method, repeats in ((Foreread(corpus, Settings()), 21), (svm(corpus), 5)):
        asking = (
            Request(corpus.histories[row : row + 1], corpus.known, 10, explain=True) for row in range(22)
        )
        method.rank(next(asking))
        times.append(seconds(lambda: method.rank(next(asking)), repeats))  # noqa: B023
    yield f"One reader's default list, warm, over {papers:,} papers", times[0], "SVM", times[1]


def saving(scale: float) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(shutil.copytree(workspace_of("acl-authors").folder, Path(folder) / "copy"))
        reader = max(workspace.readers(), key=lambda reader: reader.papers).name
        listed = [workspace.recommend(reader)]

        def save() -> None:
            workspace.steer("save", listed[-1].papers[0].id, reader=reader)
            listed.append(workspace.recommend(reader))

        ours, followed = seconds(save, 9), (workspace.profile(reader), workspace.community(reader))
        shutil.rmtree(workspace.cache_folder)
        rebuilt = Workspace(workspace.folder)
        theirs = seconds(lambda: rebuilt.recommend(reader))
        assert followed == (rebuilt.profile(reader), rebuilt.community(reader))
    yield "Saving a paper, then a fresh list, on `acl-authors`", ours, "a rebuild from cached vectors", theirs


def start_up(scale: float) -> Iterator[Row]:
    compileall.compile_dir(Path(inspect.getfile(Workspace)).parents[1], quiet=1)  # as pip does

    def command(*words: object) -> float:
        subprocess.run(list(map(str, words)), check=True, capture_output=True)
        return seconds(lambda: subprocess.run(list(map(str, words)), check=True, capture_output=True), 7)

    source, foreread = workspace_of("vis"), Path(sys.executable).with_name("foreread")
    papers = source.papers(source.corpus().catalogue.ids_of(slice(2000)))
    with tempfile.TemporaryDirectory() as folder:
        Workspace(folder).add(map(Entry, papers[::2]), source="library")
        Workspace(folder).add(map(Entry, papers[1::2]), source="feed", candidates=True)
        peer = "importing `sklearn.svm`", command(sys.executable, "-c", "import sklearn.svm")
        yield "`foreread --help`", command(foreread, "--help"), *peer
        job = f"`foreread recommend`: a library of {len(papers) // 2:,}, as many candidates"
        yield job, command(foreread, "--workspace", folder, "recommend"), *peer


JOBS = {
    job.__name__.replace("_", "-"): job
    for job in (neighbours, experiment, all_lists, new_papers, one_list, saving, start_up)
}


@click.command(help=__doc__)
@click.argument("jobs", nargs=-1, type=click.Choice(list(JOBS)))
@click.option("--scale", default=1.0, help="Of the simulated sizes.")
def main(jobs: tuple[str, ...], scale: float) -> None:
    def rows() -> Iterator[list[str]]:
        yield ["Job", "foreread", "Peer", "Its time", "Times as fast"]
        for name in jobs or JOBS:
            for job, ours, peer, theirs in JOBS[name](scale):
                yield [
                    job,
                    duration(ours),
                    peer,
                    duration(theirs),
                    f"{theirs / ours:,.{int(theirs < 20 * ours)}f}",
                ]

    print_table("speed", rows())


if __name__ == "__main__":
    main()
