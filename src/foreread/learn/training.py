"""The workspace's past, replayed: signals at earlier cut-offs, against what was really read next."""

from collections.abc import Callable
from dataclasses import replace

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


def learn(corpus: Corpus, horizon: int) -> Models:
    dated = corpus.histories.days[corpus.histories.days != UNDATED]
    if not len(dated) or np.count_nonzero(corpus.histories.counts) < _LEAST_READERS:
        return Models()
    # A window is a year, or less while the history is short.
    step = int(np.clip((corpus.last_day - np.quantile(dated, 0.02)) / YEAR * 12 // (_WINDOWS + 1), 1, 12))

    def window(protocol: Callable[..., Split], months_back: int, months: int) -> Split:
        cutoff = latest_cutoff(corpus.last_day, months_back)
        return protocol(corpus, corpus.histories, cutoff, months).sample(_READERS_IN_A_WINDOW)

    concepts_by_window: dict[tuple[int, int], ConceptExamples | None] = {}
    read, new = [], []
    for back in track(range(1, _WINDOWS + 1), "Learning from the past"):
        split = window(backtest_split, back * step, step)
        read.append(paper_examples(split, read_papers.shortlist))
        concepts_by_window[back * step, step] = concept_examples(split)
        if has_new_papers(corpus):
            # New papers take a while to be taken up, so they get two steps where there are two.
            new.append(
                paper_examples(
                    window(new_papers_split, back * step, min(back, 2) * step), new_papers.shortlist
                )
            )
    concepts = _fitted(
        [some.examples if some else None for some in concepts_by_window.values()],
        concept_signals.DEFAULT_WEIGHTS,
    )
    models = Models(
        _fitted(read, read_papers.DEFAULT_WEIGHTS), _fitted(new, new_papers.DEFAULT_WEIGHTS), concepts
    )
    if concepts is None:
        return models

    later, earlier = (
        concepts_by_window.get((back * horizon, horizon))
        or concept_examples(window(backtest_split, back * horizon, horizon))
        for back in (1, 2)
    )
    calibration, check = calibrate(concepts, earlier, later, latest_cutoff(corpus.last_day, horizon))
    return replace(models, calibration=calibration, check=check)


def _fitted(windows: list[Examples | None], defaults: Weights) -> Weights | None:
    examples = [replace(some, emphasis=_OLDER_WINDOW**age) for age, some in enumerate(windows) if some]
    hits = np.concatenate([[], *(some.outcomes.sum(axis=1) for some in examples)])
    if np.count_nonzero(hits) < _LEAST_READERS or hits.sum() < _LEAST_HITS:
        return None
    return fit_ranking(examples, defaults)
