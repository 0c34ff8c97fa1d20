"""The workspace's past, replayed: signals at earlier cut-offs, against what was really read next."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import numpy as np

from foreread.corpus import Corpus
from foreread.corpus.days import UNDATED, YEAR
from foreread.corpus.split import Split, backtest_split, latest_cutoff, new_papers_split
from foreread.forecast import signals as concept_signals
from foreread.learn.calibration import calibrate
from foreread.learn.examples import ConceptExamples, Examples, concept_examples, paper_examples
from foreread.learn.fitting import fit_ranking
from foreread.learn.models import Models, Weights, has_new_papers
from foreread.progress import track
from foreread.recommend import new_papers, read_papers

_WINDOWS = 3
_READERS_IN_A_WINDOW = 500
_OLDER_WINDOW = 0.7  # its emphasis, against the one after it
_LEAST_READERS = 20  # over all windows
_LEAST_HITS = 100


@dataclass(frozen=True)
class Replay:
    """Examples from each window, the latest first; None for a window without readers."""

    months: int
    read_papers: list[Examples | None] = field(default_factory=list)
    new_papers: list[Examples | None] = field(default_factory=list)
    concepts: list[ConceptExamples | None] = field(default_factory=list)


def learn(corpus: Corpus, horizon: int) -> Models:
    past = replay(corpus)
    models = Models(
        fitted(past.read_papers, read_papers.DEFAULT_WEIGHTS),
        fitted(past.new_papers, new_papers.DEFAULT_WEIGHTS),
        fitted(past.concepts, concept_signals.DEFAULT_WEIGHTS),
    )
    if models.concepts is None:
        return models

    def horizons_back(back: int) -> ConceptExamples | None:
        if horizon == past.months:
            return past.concepts[back - 1]
        with _window(backtest_split, corpus, back * horizon, horizon) as split:
            return concept_examples(split)

    later, earlier = horizons_back(1), horizons_back(2)
    calibration, check = calibrate(models.concepts, earlier, later, latest_cutoff(corpus.last_day, horizon))
    return replace(models, calibration=calibration, check=check)


def replay(corpus: Corpus) -> Replay:
    dated = corpus.histories.days[corpus.histories.days != UNDATED]
    if not len(dated) or not corpus.has_crowd:
        return Replay(0)
    # A window is a year, or less while the history is short.
    span = (corpus.last_day - np.quantile(dated, 0.02)) / YEAR * 12
    past = Replay(int(np.clip(span // (_WINDOWS + 1), 1, 12)))
    for back in track(range(1, _WINDOWS + 1), "Learning from the past"):
        with _window(backtest_split, corpus, back * past.months, past.months) as split:
            past.read_papers.append(paper_examples(split, read_papers.shortlist))
            past.concepts.append(concept_examples(split))
        if has_new_papers(corpus):
            # New papers take a while to be taken up, so they get two windows where there are two.
            with _window(new_papers_split, corpus, back * past.months, min(back, 2) * past.months) as split:
                past.new_papers.append(paper_examples(split, new_papers.shortlist))
    return past


def fitted(windows: Sequence[Examples | None], defaults: Weights) -> Weights | None:
    """None if there is too little to learn from."""
    examples = [replace(some, emphasis=_OLDER_WINDOW**age) for age, some in enumerate(windows) if some]
    hits = np.concatenate([[], *(some.outcomes.sum(axis=1) for some in examples)])
    if np.count_nonzero(hits) < _LEAST_READERS or hits.sum() < _LEAST_HITS:
        return None
    return fit_ranking(examples, defaults)


@contextmanager
def _window(protocol: Callable[..., Split], corpus: Corpus, months_back: int, months: int) -> Iterator[Split]:
    split = protocol(corpus, corpus.histories, latest_cutoff(corpus.last_day, months_back), months)
    yield split.sample(_READERS_IN_A_WINDOW)
    split.corpus.forget()
