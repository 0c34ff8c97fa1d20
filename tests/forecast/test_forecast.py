from datetime import date

import numpy as np
import pytest

from foreread.corpus import Histories
from foreread.corpus.split import backtest_split
from foreread.evaluate import metrics
from foreread.forecast.forecaster import Forecaster
from foreread.forecast.reasons import first_papers, reasons
from foreread.forecast.trends import trends
from foreread.learn.training import learn
from foreread.signals.tastes import Tastes
from tests.worlds import World, drifting_world


@pytest.fixture(scope="module")
def split():
    corpus = drifting_world().corpus()
    return backtest_split(corpus, corpus.histories, date(2021, 1, 1), 12)


def forecast(split, readers, top=10):
    return Forecaster(split.corpus, split.corpus.derived(learn, 12)).forecast(
        Tastes(split.corpus, readers), top
    )


def test_it_foresees_the_next_topic_with_probabilities_that_hold(split):
    concepts, stated = forecast(split, split.past)
    came_true = metrics.papers_entered_with(split, concepts) > 0
    assert came_true[:, :2].any(axis=1).mean() > 0.8
    gaps = metrics.calibration_gaps(np.where(concepts < 0, np.nan, stated), came_true)
    assert metrics.calibration_error(gaps.mean(axis=0)) < 0.1


def test_muting_a_concept_or_asking_for_more_changes_no_other_probability(split, monkeypatch):
    forecaster = Forecaster(split.corpus, split.corpus.derived(learn, 12))
    tastes = Tastes(split.corpus, split.past[:1])
    monkeypatch.setattr("foreread.forecast.signals.LENGTH", 4)

    def stated(top, muted=None):
        concepts, chances = forecaster.forecast(tastes, top, muted)
        return dict(zip(concepts[0].tolist(), chances[0].tolist(), strict=True))

    few, many = stated(4), stated(17)
    after = stated(4, muted=np.arange(len(split.corpus.taxonomy)) == next(iter(few)))
    assert few.items() < many.items() and after.items() < many.items()
    assert len(after) == 4 and next(iter(few)) not in after


def test_it_never_names_a_concept_that_the_reader_has_entered(split):
    concepts, _ = forecast(split, split.past, top=17)
    entered = split.corpus.concepts_of(split.past).toarray()
    assert not any(entered[reader, row[row >= 0]].any() for reader, row in enumerate(concepts))


@pytest.mark.parametrize("day", [0, date(2020, 6, 1).toordinal()])
def test_a_library_without_dates_or_added_on_one_day_gets_a_forecast_but_no_probabilities(split, day):
    papers = np.flatnonzero(split.candidates)[:60]
    reader = Histories.from_posts(["stranger"], 0 * papers, papers, 0 * papers + day, len(split.candidates))
    concepts, stated = forecast(split, reader, top=3)
    assert (concepts >= 0).all() and np.isnan(stated).all()


def test_first_papers_carry_their_concept_and_are_unread(split):
    concepts, _ = forecast(split, split.past[:5], top=3)
    first = first_papers(Tastes(split.corpus, split.past[:5]), concepts, split.candidates)
    for (reader, place, _), paper in np.ndenumerate(first):
        assert split.corpus.carries[paper, concepts[reader, place]] and paper not in split.past.of(reader)


def test_a_reason_counts_the_closest_readers_who_came_from_the_readers_own_topic():
    posts = [("me", "layout", date(2020, 1, 1)), ("back", "bundling", date(2018, 1, 1))]
    for reader in ("back", "one", "two"):
        posts += [(reader, "layout", date(2019, 1, 1)), (reader, "bundling", date(2020, 1, 1))]
    concepts = {"layout": {"graph layout": 0.5}, "bundling": {"edge bundling": 0.5}}
    corpus = World({"graph layout": None, "edge bundling": None}, concepts, posts).corpus()
    ((told,),) = reasons(Tastes(corpus, corpus.histories[1:2]), np.array([[1]]))
    assert told[0] == "2 of your 3 closest readers moved here after graph layout"


def test_trends_compare_the_last_months_with_the_rest():
    kinds = {2019: ["old"] * 5 + ["steady"] * 5, 2021: ["new"] * 5 + ["steady"] * 5}
    world = World(dict.fromkeys(["old", "new", "steady"]), {}, [])
    for year, concepts in kinds.items():
        for number, concept in enumerate(concepts):
            world.concepts[f"{year}-{number}"] = {concept: 1}
            world.posts.append(("me", f"{year}-{number}", date(year, 1, 1)))
    corpus = world.corpus()
    found = [
        (it.id, it.direction, it.earlier_share, it.recent_share)
        for it in trends(corpus, corpus.histories, 12)[0]
    ]
    assert found == [("new", "rising", 0, 0.5), ("old", "fading", 0.5, 0)]
    assert trends(corpus, corpus.histories, 36) == [[]]
