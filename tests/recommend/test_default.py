from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from foreread.corpus.split import backtest_split, new_papers_split
from foreread.evaluate.compare import run_trial
from foreread.learn.training import learn
from foreread.recommend import Request, method_named
from foreread.recommend.default import Foreread
from foreread.settings import Settings
from tests.worlds import drifting_world, lists_of

CUTOFF = date(2021, 1, 1)


@pytest.fixture(scope="module")
def split():
    corpus = drifting_world().corpus()
    return backtest_split(corpus, corpus.histories, CUTOFF, 12)


def means(split, method="foreread", **settings):
    trial = run_trial(method_named(method)(split.corpus, Settings(**settings)), split, forecasts=False)
    return {metric: np.nanmean(values) for metric, values in trial.values.items()}


def lone_list(papers, change=lambda world: None, **request):
    world = drifting_world(readers=0)
    world.posts = [("me", paper, None) for paper in papers]
    change(world)
    corpus = world.corpus()
    ranking = Foreread(corpus, Settings(explore=0)).rank(
        Request(corpus.histories, corpus.known, 10, **request)
    )
    return lists_of(corpus, ranking)[0]


def topics(papers):
    return [int(paper.split("-")[1]) for paper in papers]


def test_it_learns_where_readers_move_and_beats_the_published_method(split):
    ours, published = means(split), means(split, "cct")
    assert ours["future_recall"] > published["future_recall"] and ours["ndcg"] > published["ndcg"]


def test_exploring_puts_more_of_the_list_on_concepts_that_are_new_to_the_reader(split):
    entered = split.corpus.concepts_of(split.past).toarray() > 0

    def share_new(explore):
        lists = run_trial(Foreread(split.corpus, Settings(explore=explore)), split, forecasts=False).lists
        return np.mean(
            [~entered[reader, split.corpus.carries[row].indices] for reader, row in enumerate(lists)]
        )

    assert share_new(1) > share_new(0)


def test_papers_that_nobody_has_read_are_ranked_from_their_text():
    world = drifting_world(readers=0)
    for reader in range(16):
        for year in (2019, 2020, 2021):
            world.posts += [
                (str(reader), f"{year}-{reader}-{number}", date(year, 6, 1)) for number in range(3)
            ]
    corpus = world.corpus()
    split = new_papers_split(corpus, corpus.histories, CUTOFF, 12)
    trial = run_trial(Foreread(split.corpus, Settings(explore=0)), split, forecasts=False)
    assert trial.values["ndcg"].mean() > 0.6


def test_five_undated_papers_are_enough():
    assert set(topics(lone_list([f"2020-3-{number}" for number in range(5)]))[:5]) == {3}


def test_in_a_small_lab_one_keen_colleague_does_not_fill_everybodys_list():
    world = drifting_world(readers=0)
    for reader, shelf, year in (
        ("keen", "2021-9", 2021),
        ("me", "2020-3", 2020),
        ("old hand", "2014-3", 2014),
    ):
        world.posts += [(reader, f"{shelf}-{number}", date(year, 6, 1)) for number in range(5)]
    world.concepts = {paper: world.concepts[paper] for _, paper, _ in world.posts}
    corpus = world.corpus()
    ranking = Foreread(corpus, Settings(explore=0)).rank(Request(corpus.histories[1:2], corpus.known, 3))
    assert topics(lists_of(corpus, ranking)[0]) == [3, 3, 3]


def test_a_list_covers_a_readers_separate_interests():
    main = [f"{year}-3-{number}" for year in (2019, 2020) for number in range(4)]
    assert {3, 9} <= set(topics(lone_list([*main, "2020-9-0", "2020-9-1", "2020-9-2"])))


def test_copies_of_a_paper_are_listed_once_and_never_to_its_holder():
    def add_copies(world):
        for copy, original in (("held", "2020-3-0"), ("a", "2021-3-0"), ("b", "2021-3-0")):
            world.concepts[copy], world.papers[copy] = world.concepts[original], world.papers[original]
        for paper in list(world.concepts):
            if paper[:4].isdigit() and paper[:6] not in ("2020-3", "2021-3") and topics([paper]) == [3]:
                del world.concepts[paper]

    listed = lone_list([f"2020-3-{number}" for number in range(5)], add_copies)
    assert "held" not in listed and len({"a", "b", "2021-3-0"} & set(listed)) == 1


def test_a_boosted_concept_takes_every_third_place_however_far_it_lies():
    boosted = np.arange(17) == 1 + 11
    listed = topics(lone_list([f"2020-3-{number}" for number in range(5)], boosted=boosted))
    assert [place for place, topic in enumerate(listed) if topic == 11] == [0, 3, 6, 9]


@pytest.mark.parametrize("day", [None, date(2020, 5, 5)])
def test_libraries_without_a_history_teach_nothing(day):
    world = drifting_world(readers=40)
    world = replace(world, posts=[(reader, paper, day) for reader, paper, _ in world.posts])
    models = learn(world.corpus(), 12)
    assert (models.read_papers, models.concepts, models.calibration) == (None, None, None)
