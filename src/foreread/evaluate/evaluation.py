"""A finished comparison."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from foreread.corpus.split import Split
from foreread.evaluate.compare import MethodResult, Trial, summarise
from foreread.evaluate.metrics import future_map_ceiling
from foreread.evaluate.protocols import Window
from foreread.evaluate.sweeps import SweepPoint, sweep
from foreread.scratch import write_whole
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

        file = Path(path).expanduser()
        file.parent.mkdir(parents=True, exist_ok=True)
        write_whole(file, report(self).encode())

    def export(self, folder: str | os.PathLike[str]) -> None:
        """Write `splits.csv`, `candidates.csv`, `readers.csv` and `lists.csv`."""
        from foreread.evaluate.export import export

        export(self.split, self.trials, Path(folder).expanduser())
