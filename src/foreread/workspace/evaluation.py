"""How well the methods would have predicted this workspace's own reading."""

from collections.abc import Mapping, Sequence
from datetime import date

from foreread.cluster import connected
from foreread.evaluate.compare import run_trial
from foreread.evaluate.evaluation import Evaluation
from foreread.evaluate.protocols import methods_for, split_by
from foreread.evaluate.sweeps import SweepPoint, sweep
from foreread.progress import track
from foreread.recommend import MethodFactory
from foreread.workspace.snapshots import SnapshotWorkspace


class EvaluationWorkspace(SnapshotWorkspace):
    def evaluate(
        self,
        protocol: str = "backtest",
        *,
        methods: Sequence[str] | Mapping[str, MethodFactory | str] = (),
        readers: Sequence[str] | None = None,
        cutoff: date | None = None,
        horizon: int | None = None,
        explore: float | None = None,
        as_of: date | None = None,
        cluster: str | None = None,
    ) -> Evaluation:
        """Compare methods on the shared readers, or on the readers named.

        `methods` are names, or a mapping from a label to a name or to your own `(corpus, settings) → method`.
        `cluster` is the address of a Dask scheduler to do the work, or `local`.
        """
        settings = self.settings.but(horizon=horizon, explore=explore)
        factories = methods_for(protocol, methods)
        with connected(cluster) as workers:
            view = self._view(readers or [], as_of, workers)
            scored = view.readers if readers else view.corpus.histories
            split, window = split_by(protocol, view.corpus, scored, cutoff, settings.horizon)
            trials = {
                label: run_trial(
                    factory(split.corpus, settings), split, forecasts=protocol == "backtest", cluster=workers
                )
                for label, factory in track(factories.items(), "Evaluating")
            }
        return Evaluation(protocol, window, split, settings, self.classifier_name, trials)

    def tune(self, *, as_of: date | None = None) -> list[SweepPoint]:
        """The paper's sweeps of h, k and s, under its protocol."""
        corpus, settings = self.corpus(as_of), self.settings
        split, _ = split_by("paper", corpus, corpus.histories, None, settings.horizon)
        return sweep(split, settings)
