"""A finished comparison, and the files that it can be saved as."""

import csv
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path

import numpy as np

from foreread.arrays import NOTHING
from foreread.corpus.days import UNDATED
from foreread.corpus.split import Split
from foreread.evaluate.compare import MethodResult, Trial, summarise
from foreread.evaluate.metrics import future_map_ceiling
from foreread.evaluate.protocols import Window
from foreread.evaluate.sweeps import SweepPoint, sweep
from foreread.settings import Settings


@dataclass(frozen=True)
class Evaluation:
    protocol: str
    window: Window | None
    split: Split
    settings: Settings
    classifier: str
    trials: dict[str, Trial]

    @cached_property
    def results(self) -> list[MethodResult]:
        """One for each method, with paired differences from `cct`, or else from the first method."""
        return summarise(self.trials, "cct" if "cct" in self.trials else next(iter(self.trials)))

    @cached_property
    def sweeps(self) -> list[SweepPoint]:
        return sweep(self.split, self.settings)

    @property
    def ceiling(self) -> float:
        """The highest future MAP that any method could reach on these readers."""
        return future_map_ceiling(self.split)

    def write_report(self, path: str | os.PathLike[str]) -> None:
        from foreread.evaluate.report import report

        Path(path).write_text(report(self), encoding="utf-8")

    def export(self, folder: str | os.PathLike[str]) -> None:
        """Write `splits.csv`, `candidates.csv`, `readers.csv` and `lists.csv`."""
        folder = Path(folder)
        folder.mkdir(parents=True, exist_ok=True)
        candidates = self.split.corpus.catalogue.ids_of(np.flatnonzero(self.split.candidates))
        metrics = list(dict.fromkeys(metric for trial in self.trials.values() for metric in trial.values))
        _write(folder / "splits.csv", ["user", "paper", "time", "part"], self._split_rows())
        _write(folder / "candidates.csv", ["paper"], zip(candidates))
        _write(folder / "readers.csv", ["method", "user", *metrics], self._reader_rows(metrics))
        _write(folder / "lists.csv", ["method", "user", "rank", "paper"], self._list_rows())

    def _split_rows(self) -> Iterable[Sequence[object]]:
        """Every read that the methods saw, and every read that they were scored on."""
        split, shared = self.split, self.split.corpus.histories
        private = split.past[split.corpus.rows_of(split.past) == NOTHING]
        for part, histories in (("past", shared), ("past", private), ("future", split.future)):
            papers = split.corpus.catalogue.ids_of(histories.papers)
            for reader, paper, day in zip(histories.readers, papers, histories.days, strict=True):
                yield histories.names[reader], paper, "" if day == UNDATED else date.fromordinal(day), part

    def _reader_rows(self, metrics: list[str]) -> Iterable[Sequence[object]]:
        for method, trial in self.trials.items():
            columns = [trial.values.get(metric, np.full(len(self.split), np.nan)) for metric in metrics]
            for name, *values in zip(self.split.past.names, *columns, strict=True):
                yield method, name, *("" if np.isnan(value) else value for value in values)

    def _list_rows(self) -> Iterable[Sequence[object]]:
        for method, trial in self.trials.items():
            for name, papers in zip(self.split.past.names, trial.lists, strict=True):
                for rank, paper in enumerate(
                    self.split.corpus.catalogue.ids_of(papers[papers != NOTHING]), 1
                ):
                    yield method, name, rank, paper


def _write(path: Path, header: list[str], rows: Iterable[Sequence[object]]) -> None:
    from foreread.formats.spreadsheet import text_cell

    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(header)
        writer.writerows([text_cell(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
