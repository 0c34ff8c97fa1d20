"""Learned models in the cache. They are learned again only when enough has changed."""

from pathlib import Path

import numpy as np

from foreread.arrays import Ints
from foreread.corpus import Corpus
from foreread.corpus.days import NEVER
from foreread.learn.models import Models, has_new_papers
from foreread.store.arrays import load_arrays, save_arrays

_LAYOUT = 8  # raise it when the signals change
_ENOUGH_CHANGE = 0.05  # of the shared reads


def current_models(cache: Path, corpus: Corpus, horizon: int, classifier_key: str, readers: Ints) -> Models:
    path = cache / f"{'present' if corpus.cutoff == NEVER else 'past'}-models-{horizon}.npz"
    stamp = f"{_LAYOUT} {classifier_key} {corpus.alpha} {corpus.cutoff} {has_new_papers(corpus)}"
    reads = len(corpus.histories.papers)
    stored = load_arrays(path, stamp)
    # A reader who left or stopped sharing must leave no trace, however few their reads.
    if (
        stored
        and abs(reads - stored["reads"]) <= _ENOUGH_CHANGE * stored["reads"]
        and np.isin(stored["readers"], readers).all()
    ):
        return Models.from_json(str(stored["models"]))

    from foreread.learn.training import learn

    models = learn(corpus, horizon)
    save_arrays(path, stamp, {"models": models.to_json(), "reads": reads, "readers": readers})
    return models
