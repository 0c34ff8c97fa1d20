"""What each signal adds, on the tuning windows: the weights are learned again without it."""

from collections.abc import Callable, Iterator

import numpy as np

from benchmarks.datasets import WINDOWS, corpus_of
from benchmarks.tables import print_table
from foreread.arrays import NOTHING, best_columns
from foreread.corpus.split import Split, backtest_split, new_papers_split
from foreread.evaluate import metrics
from foreread.forecast import signals as concept_signals
from foreread.learn.examples import Examples, concept_examples, paper_examples
from foreread.learn.models import Weights
from foreread.learn.training import fitted, replay
from foreread.recommend import new_papers, read_papers
from foreread.signals.shortlist import at

_READERS = 1000
# Signals that stand in for each other are left out together.
_FAMILIES = {
    "text": ("text", "recent text", "nearest paper"),
    "popularity": ("popularity", "acclaim", "supply"),
    "age": ("age", "old age", "time since first read"),
    "rivals": ("rivals by text", "rivals by terms"),
}


def changes(
    split: Split, windows: list, test: Examples, defaults: Weights, measure: Callable
) -> dict[str, str]:
    def quality(without: tuple[str, ...]) -> float:
        kept = {name: weight for name, weight in defaults.items() if name not in without}
        weights = dict.fromkeys(defaults, 0.0) | (fitted(windows, kept) or kept)
        places, _ = best_columns(test.shortlist.scores(weights), metrics.TOP)
        return measure(split, np.where(places == NOTHING, NOTHING, at(test.shortlist.items, places))).mean()

    family_of = {name: family for family, names in _FAMILIES.items() for name in names}
    whole, families = quality(()), dict.fromkeys(family_of.get(name, name) for name in defaults)
    return {it: f"{quality(_FAMILIES.get(it, (it,))) / max(whole, 1e-9) - 1:+.1%}" for it in families}


def ndcg(split: Split, lists: np.ndarray) -> np.ndarray:
    return metrics.list_metrics(split, lists)["ndcg"]


def precision(split: Split, concepts: np.ndarray) -> np.ndarray:
    return metrics.forecast_metrics(split, concepts)["forecast_precision"]


def rows(columns: dict[str, dict[str, str]]) -> Iterator[list[str]]:
    yield ["Without", *columns]
    for family in next(iter(columns.values())):
        yield [family, *(column[family] for column in columns.values())]


def main() -> None:
    read, new, concepts = {}, {}, {}
    for name, windows in WINDOWS.items():
        corpus = corpus_of(name)
        split = backtest_split(corpus, corpus.histories, windows.tuning, windows.months).sample(_READERS)
        past = replay(split.corpus)
        concepts[name] = changes(
            split, past.concepts, concept_examples(split), concept_signals.DEFAULT_WEIGHTS, precision
        )
        if name in ("vis", "acl-cites"):
            test = paper_examples(split, read_papers.shortlist)
            read[name] = changes(split, past.read_papers, test, read_papers.DEFAULT_WEIGHTS, ndcg)
        if name != "acl-cites":
            split = new_papers_split(corpus, corpus.histories, windows.tuning, windows.months).sample(
                _READERS
            )
            test = paper_examples(split, new_papers.shortlist)
            new[name] = changes(
                split, replay(split.corpus).new_papers, test, new_papers.DEFAULT_WEIGHTS, ndcg
            )
    for title, columns in (("read papers", read), ("new papers", new), ("forecast", concepts)):
        print_table(title, rows(columns))


if __name__ == "__main__":
    main()
