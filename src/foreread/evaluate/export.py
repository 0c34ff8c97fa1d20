"""An evaluation as spreadsheets, for comparing with other tools."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from pathlib import Path

import numpy as np

from foreread.arrays import NOTHING
from foreread.corpus.days import UNDATED
from foreread.corpus.split import Split
from foreread.evaluate.compare import Trial
from foreread.formats.spreadsheet import save_sheet

Rows = Iterable[Sequence[object]]


def export(split: Split, trials: Mapping[str, Trial], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    candidates = split.corpus.catalogue.ids_of(np.flatnonzero(split.candidates))
    metrics = list(dict.fromkeys(metric for trial in trials.values() for metric in trial.values))
    save_sheet(folder / "splits.csv", ["user", "paper", "time", "part"], _reads(split))
    save_sheet(folder / "candidates.csv", ["paper"], zip(candidates))
    save_sheet(folder / "readers.csv", ["method", "user", *metrics], _scores(split, trials, metrics))
    save_sheet(folder / "lists.csv", ["method", "user", "rank", "paper"], _lists(split, trials))


def _reads(split: Split) -> Rows:
    """Every read that the methods saw, and every read that they were scored on."""
    private = split.past[split.corpus.rows_of(split.past) == NOTHING]
    for part, histories in (("past", split.corpus.histories), ("past", private), ("future", split.future)):
        papers = split.corpus.catalogue.ids_of(histories.papers)
        for reader, paper, day in zip(histories.readers, papers, histories.days, strict=True):
            yield histories.names[reader], paper, None if day == UNDATED else date.fromordinal(day), part


def _scores(split: Split, trials: Mapping[str, Trial], metrics: list[str]) -> Rows:
    for method, trial in trials.items():
        columns = [trial.values.get(metric, np.full(len(split), np.nan)) for metric in metrics]
        for name, *values in zip(split.past.names, *columns, strict=True):
            yield method, name, *(None if np.isnan(value) else value for value in values)


def _lists(split: Split, trials: Mapping[str, Trial]) -> Rows:
    for method, trial in trials.items():
        for name, rows in zip(split.past.names, trial.lists, strict=True):
            for rank, paper in enumerate(split.corpus.catalogue.ids_of(rows[rows != NOTHING]), 1):
                yield method, name, rank, paper
