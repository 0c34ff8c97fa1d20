"""How much of a full workspace's quality a lone reader gets from a community built with a few list calls.

\b
python -m benchmarks.community ../shared/data/histories/vis --cutoff 2021 --readers 60

A stand-in OpenAlex serves the data set's papers, authors and references from before the cut-off. Each
sampled reader gets an empty workspace with their own library, and one update. They give no name or ORCID.
"""

import csv
import gzip
import json
import os
import random
import tempfile
from collections import defaultdict
from datetime import date
from pathlib import Path

import click
import numpy as np

from foreread import Workspace
from foreread.formats.jsonl import paper_from_json
from foreread.records import Entry
from tests.stand_ins import OpenAlex

TOP = 10
HORIZON = 24


def open_workspace(folder):
    workspace = Workspace(folder)
    workspace.settings_file.write_text(f"horizon = {HORIZON}", encoding="utf-8")
    return workspace


class Trial:
    """One data set, cut at the start of a year."""

    def __init__(self, folder, year, scratch):
        with gzip.open(folder / "papers.jsonl.gz", "rt", encoding="utf-8") as file:
            self.fields = {paper["id"]: paper for paper in map(json.loads, file)}
        self.papers = {key: paper_from_json(fields) for key, fields in self.fields.items()}
        self.cutoff, self.scratch = date(year, 1, 1), scratch
        self.past, self.future = defaultdict(dict), defaultdict(set)
        with gzip.open(folder / "reads.csv.gz", "rt", encoding="utf-8") as file:
            for reader, paper, time in list(csv.reader(file))[1:]:
                if (day := date.fromisoformat(time)) < self.cutoff:
                    self.past[reader][paper] = day
                elif day.year < year + HORIZON // 12:
                    self.future[reader].add(paper)
        self.served = {key for key, paper in self.papers.items() if paper.year < year}
        self.cited_by, self.own_neighbours = defaultdict(set), 0
        self.full = open_workspace(scratch / "full")
        self.full.import_(folder)
        described = self.full.classify(list(self.papers.values()))
        self.concepts = {one.id: {concept.id for concept in one.concepts} for one in described}

    def readers(self):
        """As in the backtest: 5 reads before the cut-off, and 3 in the window."""
        return sorted(
            one for one in self.past if len(self.past[one]) >= 5 and len(self.future[one] & self.served) >= 3
        )

    def stock(self, openalex):
        for key in sorted(self.served):
            paper = self.papers[key]
            cites = [other for other in self.fields[key].get("references", []) if other in self.served]
            for author in paper.authors:
                self.cited_by[author].update(cites)
            about = {"abstract": paper.abstract, "authors": paper.authors, "venue": paper.venue}
            openalex.publish(paper.doi, paper.title, f"{paper.year}-01-01", cites=cites, **about)

    def in_full(self, reader):
        return self._scores(reader, self.full, reader, self.cutoff)

    def alone(self, reader, budget):
        with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
            workspace = open_workspace(folder)
            library = [Entry(self.papers[key], added=day) for key, day in self.past[reader].items()]
            workspace.add(library, source="library")
            workspace.add_source("openalex", "community", budget=budget)
            (report,) = workspace.update()
            assert report.error is None, report.error
            names = [one.name.rpartition(" (")[0] for one in workspace.readers()]
            self.own_neighbours += any(self.cited_by[name] == self.past[reader].keys() for name in names)
            return self._scores(reader, workspace, "me", None)

    def _scores(self, reader, workspace, name, as_of):
        """nDCG@10 and forecast precision, with the default method and settings."""
        listed = workspace.recommend(name, top=TOP, as_of=as_of).papers
        dois = [paper.doi for paper in workspace.papers(paper.id for paper in listed)]
        wanted, gains = self.future[reader] & self.served, 1 / np.log2(np.arange(TOP) + 2)
        ndcg = (
            sum(gain for gain, doi in zip(gains, dois, strict=False) if doi in wanted)
            / gains[: len(wanted)].sum()
        )
        entered = self._concepts_of(self.future[reader]) - self._concepts_of(self.past[reader])
        forecast = workspace.forecast(name, top=TOP, as_of=as_of).concepts
        return ndcg, sum(concept.id in entered for concept in forecast) / TOP

    def _concepts_of(self, papers):
        return set().union(*(self.concepts[key] for key in papers))


def summarise(full, alone):
    """The ratio of the means, with a 95% interval from resampling the readers."""
    samples = np.random.default_rng(0).integers(len(full), size=(2000, len(full)))
    for column, metric in enumerate(("nDCG@10", "forecast precision")):
        ours, theirs = alone[:, column], full[:, column]
        low, high = np.percentile(ours[samples].mean(1) / theirs[samples].mean(1), [2.5, 97.5])
        ratio = ours.mean() / theirs.mean()
        print(f"{metric}: {ours.mean():.3f} of {theirs.mean():.3f}, {ratio:.1%} ({low:.0%} to {high:.0%})")


@click.command(help=__doc__)
@click.argument("data_set", type=Path)
@click.option("--cutoff", default=2021)
@click.option("--readers", "sample", default=60)
@click.option("--budget", default=15)
def main(data_set, cutoff, sample, budget):
    with tempfile.TemporaryDirectory() as scratch, OpenAlex() as openalex:
        os.environ.update(openalex.environment, FOREREAD_OPENALEX_KEY="")
        trial = Trial(data_set, cutoff, Path(scratch))
        trial.stock(openalex)
        readers = random.Random(0).sample(trial.readers(), sample)
        full, alone, calls = [trial.in_full(reader) for reader in readers], [], []
        for reader in readers:
            openalex.list_calls = 0
            alone.append(trial.alone(reader, budget))
            calls.append(openalex.list_calls)
        print(f"{len(readers)} readers, {len(trial.served):,} works served.")
        print(f"At most {max(calls)} list calls a reader; {openalex.lookups} free lookups in all.")
        print(f"{trial.own_neighbours} readers have an author with just their library in their community.")
        summarise(np.array(full), np.array(alone))


if __name__ == "__main__":
    main()
