import random
from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from foreread.corpus.split import backtest_split
from foreread.evaluate.compare import Forecasting
from foreread.learn.training import learn
from foreread.recommend import METHODS, Request, method_named
from foreread.records import Paper
from foreread.settings import Settings
from tests.worlds import drifting_world, lists_of

CUTOFF = date(2020, 1, 1)


def with_another_future(world):
    """Other later reads, repeats and readers; other later papers; other words in every paper not yet read."""
    rng = random.Random(1)
    past = [post for post in world.posts if post[2] < CUTOFF]
    read = {paper for _, paper, _ in past}
    concepts = {paper: world.concepts[paper] for paper in read}
    papers = {paper: world.papers[paper] for paper in read}
    words = [word for paper in world.papers.values() for word in paper.title.split()]
    for number in range(300):
        paper = f"{rng.randint(2010, 2025)}-other-{number}"
        concepts[paper] = {rng.choice(list(world.parent)): rng.random()}
        papers[paper] = Paper(" ".join(rng.sample(words, 8)), published=date(int(paper[:4]), 1, 1))
    readers = [*sorted({reader for reader, _, _ in past}), "a newcomer", "r5 later"]
    later = [
        (rng.choice(readers), rng.choice(sorted(papers)), date(2020, 1, rng.randint(1, 2)))
        for _ in range(4000)
    ]
    return replace(world, concepts=concepts, papers=papers, posts=past + later)


@pytest.fixture(scope="module")
def splits():
    world = drifting_world(readers=80)
    corpora = world.corpus(), with_another_future(world).corpus()
    return [backtest_split(corpus, corpus.histories, CUTOFF, 12) for corpus in corpora]


@pytest.mark.parametrize("name", METHODS)
def test_changing_anything_after_the_cutoff_changes_no_list_and_no_forecast(splits, name):
    answers = []
    for split in splits:
        method = method_named(name)(split.corpus, Settings())
        lists = lists_of(split.corpus, method.rank(Request(split.past, split.candidates, 10)))
        forecast = method.forecast(split.past, 5) if isinstance(method, Forecasting) else ()
        answers.append((list(split.past.names), lists, forecast))
    assert len(answers[0][0]) == 80 and all(answers[0][1])
    np.testing.assert_equal(*answers)


def test_the_models_that_this_proves_it_for_were_really_learned(splits):
    models = splits[0].corpus.derived(learn, 12)
    assert models.read_papers and models.concepts and models.calibration
