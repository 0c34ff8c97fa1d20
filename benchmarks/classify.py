"""Field precision and speed of the classifiers, as docs/concepts.md reports them.

\b
python -m benchmarks.classify precision ../shared/data --ids odd
python -m benchmarks.classify speed ../shared/data --peer PYTHON_WITH_SENTENCE_TRANSFORMERS
"""

import gzip
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

import click
from sklearn.model_selection import GroupKFold

from foreread import Workspace
from foreread.classify.encoder import MAX_TOKENS
from foreread.records import Paper

FOLDS = 5
ABSTRACTS = 500
WARM_UP = 32

# The peer needs PyTorch, so it runs in an environment of its own.
PEER = f"""
import json, sys, time
from sentence_transformers import SentenceTransformer
texts = json.load(sys.stdin)
model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
model.max_seq_length = {MAX_TOKENS}
model.encode(texts[:{WARM_UP}])
wall, cpu = time.perf_counter(), time.process_time()
model.encode(texts[{WARM_UP}:])
print(json.dumps([time.perf_counter() - wall, time.process_time() - cpu]))
"""


def labelled(data):
    with gzip.open(data / "labelled" / "ccs-papers.jsonl.gz") as lines:
        return [json.loads(line) for line in lines]


def saved(papers, path):
    path.write_text("".join(json.dumps(paper) + "\n" for paper in papers), encoding="utf-8")
    return path


def cross_validated(workspace, papers):
    """Each fold is tested after training on the other folds, which have none of its sources."""
    results = []
    for training, testing in GroupKFold(FOLDS).split(papers, groups=[paper["source"] for paper in papers]):
        workspace.train_classifier(saved([papers[i] for i in training], workspace.folder / "train.jsonl"))
        results.append(
            workspace.test_classifier(saved([papers[i] for i in testing], workspace.folder / "test.jsonl"))
        )
    workspace.untrain_classifier()
    return sum(fold.field_precision * fold.papers for fold in results) / sum(fold.papers for fold in results)


def precision(workspace, data, ids):
    papers = [paper for paper in labelled(data) if int(paper["id"][1:]) % 2 == (ids == "odd")]
    whole = saved(papers, workspace.folder / "whole.jsonl")
    titles = saved([{**paper, "abstract": ""} for paper in papers], workspace.folder / "titles.jsonl")
    editions = sorted((data / "taxonomies").glob("acm-ccs-2012*.xml"))
    print("taxonomy   classifier  papers  without  untrained  titles  trained")
    for sources in (["computing"], editions):
        taxonomy = workspace.use_taxonomy(*sources)
        for classifier in ("semantic", "tfidf"):
            workspace.use_classifier(classifier)
            untrained = workspace.test_classifier(whole)
            print(
                f"{taxonomy.name:10} {classifier:10} {untrained.papers:7} {untrained.without_concepts:8}"
                f"{untrained.field_precision:11.3f}{workspace.test_classifier(titles).field_precision:8.3f}"
                f"{cross_validated(workspace, papers):9.3f}"
            )


def speed(workspace, data, peer):
    papers = [Paper(paper["title"], paper["abstract"]) for paper in labelled(data) if paper["abstract"]]
    papers = papers[: WARM_UP + ABSTRACTS]
    workspace.use_classifier("semantic")
    workspace.classify(papers[:WARM_UP])
    os.environ["FOREREAD_CACHE"] = str(workspace.folder / "empty")  # every timed text is encoded
    wall, cpu = time.perf_counter(), time.process_time()
    workspace.classify(papers[WARM_UP:])
    seconds = {"foreread classifies": (time.perf_counter() - wall, time.process_time() - cpu)}
    if peer:
        texts = json.dumps([paper.text for paper in papers]).encode()
        seconds["sentence-transformers encodes"] = json.loads(
            subprocess.check_output([peer, "-c", PEER], input=texts)
        )
    for name, (wall, cpu) in seconds.items():
        print(f"{name} {ABSTRACTS / wall:.1f} abstracts a second, {ABSTRACTS / cpu:.1f} a CPU second")


@click.command(help=__doc__)
@click.argument("measure", type=click.Choice(["precision", "speed"]))
@click.argument("data", type=Path)
@click.option(
    "--ids", type=click.Choice(["even", "odd"]), default="even", help="Even to develop, odd to report."
)
@click.option("--peer", help="A Python that has sentence-transformers.")
def main(measure, data, ids, peer):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        if measure == "precision":
            precision(Workspace(folder), data, ids)
        else:
            speed(Workspace(folder), data, peer)


if __name__ == "__main__":
    main()
