"""foreread against the paper's methods and tuned baselines, as the tables in docs/accuracy.md.

python -m benchmarks.accuracy [TABLE…] [--window tuning]
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache

import click
import numpy as np

from benchmarks.baselines import BASELINES, FORECAST_BASELINES, TEXT_BASELINES, OneClassifierEach
from benchmarks.datasets import TAXONOMIES, WINDOWS, corpus_of, workspace_of
from benchmarks.tables import print_table
from benchmarks.tuning import Make, tuned
from foreread.arrays import Floats
from foreread.corpus import Corpus
from foreread.corpus.split import Split, backtest_split, new_papers_split
from foreread.evaluate.compare import run_trial, summarise
from foreread.evaluate.intervals import Interval, intervals
from foreread.evaluate.names import LIST_METRICS
from foreread.recommend import PAPER_METHODS, method_named
from foreread.settings import Settings

Values = dict[str, Floats]
_TUNING_READERS = 1000
_NEW_PAPER_READERS = 600  # at most: an SVM on 30,000 abstracts takes its time
_TUNING_READERS_IF_SLOW = 200  # for baselines that fit a classifier for each reader


@dataclass(frozen=True)
class Run:
    window: str
    readers: int | None

    @cache  # noqa: B019
    def split(self, protocol: Callable[..., Split], name: str, taxonomy: str = "computing") -> Split:
        corpus, windows = corpus_of(name, taxonomy), WINDOWS[name]
        split = protocol(corpus, corpus.histories, getattr(windows, self.window), windows.months)
        return split.sample(self.readers or len(split))

    def baselines(
        self, kinds: dict, protocol: Callable, name: str, measure: Callable, taxonomy: str = "computing"
    ):
        """Each baseline with the settings under which `measure` does best on the tuning window."""
        metric = "forecast_precision" if measure is forecast_values else "ndcg"
        for label, kind in kinds.items():
            size = self.readers or (
                _TUNING_READERS_IF_SLOW if issubclass(kind, OneClassifierEach) else _TUNING_READERS
            )

            def quality(make: Make, size: int = size) -> float:
                return float(
                    measure(make, Run("tuning", size).split(protocol, name, taxonomy))[metric].mean()
                )

            yield (
                label,
                tuned(kind, f"{name} {taxonomy} {protocol.__name__} {measure.__name__} {size}", quality),
            )


def named(method: str, **settings: float) -> Make:
    return lambda corpus: method_named(method)(corpus, Settings().but(**settings))


def values(make: Make, split: Split) -> Values:
    return run_trial(make(split.corpus), split, forecasts=False).values


def forecast_values(make: Make, split: Split) -> Values:
    return run_trial(make(split.corpus), split, forecasts=True).values


def values_alone(make: Make, split: Split) -> Values:
    """Each reader in a workspace of their own: their undated library, the candidates, and nothing else."""
    catalogue, each = replace(split.corpus.catalogue, public=split.candidates), []
    for reader in range(len(split)):
        one = split[reader : reader + 1]
        undated = replace(one.past, days=0 * one.past.days)
        alone = Corpus(split.corpus.taxonomy, catalogue, undated, split.corpus.alpha)
        each.append(values(make, replace(one, corpus=alone, past=undated))["ndcg"])
    return {"ndcg": np.concatenate(each)}


def shown(figure: Interval | None, digits: int = 3) -> str:
    return (
        f"{figure.mean:.{digits}f} ({figure.low:.{digits}f}–{figure.high:.{digits}f})" if figure else "none"
    )


def mean(per_reader: Floats) -> str:
    return shown(intervals(per_reader[:, None])[0])


def ratio(ours: Floats, theirs: Floats) -> str:
    """Of the two means, resampled in pairs."""
    (figure,) = intervals(
        np.column_stack([ours, theirs]), lambda means: means[:, 0] / means[:, 1].clip(min=1e-9)
    )
    return shown(figure, 2).replace(" ", "× ", 1)


def paper(run: Run) -> Iterator[list]:
    """The paper's protocol, taxonomy and classifier."""
    yield ["Data set", "Readers", "Ceiling", "Method", "Future MAP", "Future recall", "nDCG@10"]
    for name in WINDOWS:
        evaluation = workspace_of(name, "ccs", "tfidf").evaluate("paper")
        about = [name, f"{len(evaluation.split):,}", f"{evaluation.ceiling:.2f}"]
        for result in evaluation.results:
            yield [
                *about,
                result.method,
                shown(result.future_map, 4),
                shown(result.future_recall),
                shown(result.ndcg),
            ]
            about = ["", "", ""]


def default_list(run: Run) -> Iterator[list]:
    yield ["Data set", "Taxonomy", "Readers", "Future MAP", "Future recall", "nDCG@10"]
    for name in ("vis", "acl-cites"):
        for taxonomy in TAXONOMIES:
            split = run.split(backtest_split, name, taxonomy)
            ours, theirs = values(named("foreread"), split), values(named("cct"), split)
            yield [name, taxonomy, f"{len(split):,}", *(ratio(ours[it], theirs[it]) for it in LIST_METRICS)]


def explore(run: Run) -> Iterator[list]:
    yield ["Method", *(f"{name}: {it}" for name in ("vis", "acl-cites") for it in ("MAP", "recall", "nDCG"))]
    methods = {f"explore {step}": named("foreread", explore=step) for step in (0, 0.25, 0.5, 0.75, 1)}
    for label, make in (methods | {"cct": named("cct")}).items():
        both = [values(make, run.split(backtest_split, name)) for name in ("vis", "acl-cites")]
        yield [label, *(f"{np.nanmean(each[metric]):.3f}" for each in both for metric in LIST_METRICS)]


def likely_reads(run: Run) -> Iterator[list]:
    columns = []
    for name in ("vis", "acl-cites"):
        split, on_ccs = (run.split(backtest_split, name, taxonomy) for taxonomy in TAXONOMIES)
        ours = {"foreread": named("foreread", explore=0)} | {
            method: named(method) for method in PAPER_METHODS
        }
        scores = {label: values(make, split)["ndcg"] for label, make in ours.items()}
        scores |= {
            f"{label} on CCS": values(make, on_ccs)["ndcg"] for label, make in ours.items() if label != "ubcf"
        }
        peers = run.baselines(BASELINES, backtest_split, name, values)
        scores |= {label: values(make, split)["ndcg"] for label, make in peers}
        columns.append(
            {
                label: [
                    mean(each),
                    ratio(scores["foreread on CCS" if "CCS" in label else "foreread"], each)
                    * ("foreread" not in label),
                ]
                for label, each in scores.items()
            }
        )
    yield ["Method", "vis: nDCG@10", "foreread's ratio", "acl-cites: nDCG@10", "foreread's ratio"]
    for label in columns[0]:
        yield [label, *columns[0][label], *columns[1][label]]


def new_papers(run: Run) -> Iterator[list]:
    yield ["Data set", "Readers", *TEXT_BASELINES, "foreread", "Ratio to the best", "On CCS"]
    for name, measure in (
        ("vis", values),
        ("csindex", values),
        ("acl-authors", values),
        ("vis", values_alone),
    ):
        split, on_ccs = (
            run.split(new_papers_split, name, taxonomy).sample(_NEW_PAPER_READERS) for taxonomy in TAXONOMIES
        )
        peers = [
            measure(make, split)["ndcg"]
            for _, make in run.baselines(TEXT_BASELINES, new_papers_split, name, measure)
        ]
        ours, ours_on_ccs = (measure(named("foreread", explore=0), each)["ndcg"] for each in (split, on_ccs))
        label, best = name + ", alone and undated" * (measure is values_alone), max(peers, key=np.mean)
        yield [
            label,
            f"{len(split):,}",
            *(f"{each.mean():.3f}" for each in peers),
            mean(ours),
            ratio(ours, best),
            ratio(ours_on_ccs, best),
        ]


def forecast(run: Run) -> Iterator[list]:
    yield [
        "Data set",
        "Taxonomy",
        "Readers",
        "Popular",
        "Closest readers",
        "foreread",
        "Ratio to the better",
        "With 2+ papers",
        "Calibration error",
    ]
    for name, windows in WINDOWS.items():
        for taxonomy in TAXONOMIES:
            split = run.split(backtest_split, name, taxonomy)
            makes = run.baselines(FORECAST_BASELINES, backtest_split, name, forecast_values, taxonomy)
            peers = [forecast_values(make, split)["forecast_precision"] for _, make in makes]
            trial = run_trial(named("foreread", horizon=windows.months)(split.corpus), split, forecasts=True)
            (result,), ours = summarise({"foreread": trial}, "foreread"), trial.values["forecast_precision"]
            yield [
                *(
                    name,
                    taxonomy,
                    f"{len(split):,}",
                    *(f"{each.mean():.3f}" for each in peers),
                    f"{ours.mean():.3f}",
                ),
                ratio(ours, max(peers, key=np.mean)),
                f"{trial.values['forecast_precision_two_papers'].mean():.3f}",
                shown(result.calibration_error),
            ]


TABLES = {
    table.__name__.replace("_", "-"): table
    for table in (paper, default_list, explore, likely_reads, new_papers, forecast)
}


@click.command(help=__doc__)
@click.argument("tables", nargs=-1, type=click.Choice(list(TABLES)))
@click.option("--window", type=click.Choice(["reporting", "tuning"]), default="reporting")
@click.option("--readers", type=int, help="Score a sample of this size, for a quick look.")
def main(tables: tuple[str, ...], window: str, readers: int | None) -> None:
    for name in tables or TABLES:
        print_table(name, TABLES[name](Run(window, readers)))


if __name__ == "__main__":
    main()
