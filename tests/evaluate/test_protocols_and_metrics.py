from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreread.corpus.split import backtest_split, new_papers_split, paper_split
from foreread.evaluate import metrics
from foreread.evaluate.intervals import intervals
from foreread.records import Paper
from tests.worlds import World, random_world


def one_reader(years, published=2000):
    """Paper n, on a concept of its own, read in the n-th of those years."""
    papers = [str(number) for number in range(len(years))]
    posts = [("me", paper, year and date(year, 1, 1)) for paper, year in zip(papers, years, strict=True)]
    metadata = {paper: Paper(paper, published=date(published, 1, 1)) for paper in papers}
    return World(
        {f"c{paper}": None for paper in papers},
        {paper: {f"c{paper}": 1} for paper in papers},
        posts,
        metadata,
    )


@pytest.mark.parametrize(
    ("years", "past"),
    [
        ([2001, 2002, 2003, 2004, 2005], 3),
        ([2001, 2002, 2002, 2002, 2003], 4),
        ([2001, 2001, 2002, 2002, 2003], 2),  # two changes are as near: the earlier
        ([None, 2001, 2002, 2003, 2004, 2005], 4),  # the undated read is past, and not counted in the 60%
        ([2001] * 5, None),
        ([2001, 2002, 2003, 2004], None),
    ],
)
def test_the_papers_protocol_cuts_at_the_change_of_date_nearest_to_sixty_percent(years, past):
    corpus = one_reader(years).corpus()
    split = paper_split(corpus, corpus.histories)
    expected = [] if past is None else [(past, len(years) - past)]
    assert list(zip(split.past.counts, split.future.counts, strict=True)) == expected
    assert past is None or split.corpus.histories.counts[0] == past


def test_a_backtest_scores_only_the_window_and_offers_only_what_was_read():
    corpus = one_reader([2001] * 5 + [2002] * 3 + [2003]).corpus()
    split = backtest_split(corpus, corpus.histories, date(2002, 1, 1), 12)
    assert split.future.papers.tolist() == [5, 6, 7]
    assert (
        np.flatnonzero(split.candidates).tolist()
        == np.flatnonzero(split.corpus.known).tolist()
        == [0, 1, 2, 3, 4]
    )
    assert not len(backtest_split(corpus, corpus.histories, date(2003, 1, 1), 12))


def test_new_papers_are_all_those_published_in_the_window():
    world = one_reader([2001] * 5 + [2002] * 3)
    world.concepts["unread"] = {}
    world.papers |= {paper: Paper(paper, published=date(2002, 1, 1)) for paper in ("6", "7", "unread")}
    corpus = world.corpus()
    split = new_papers_split(corpus, corpus.histories, date(2002, 1, 1), 12)
    assert corpus.catalogue.ids_of(np.flatnonzero(split.candidates)) == ["6", "7", "unread"]
    assert split.future.papers.tolist() == [6, 7] and not split.corpus.known[split.candidates].any()


def test_an_undated_read_is_past_from_its_papers_publication_on():
    corpus = one_reader([None], published=2005).corpus()
    assert [len(corpus.as_of(day).histories.papers) for day in (date(2005, 1, 1), date(2005, 1, 2))] == [0, 1]


@given(st.integers(0, 10**6))
def test_metrics_equal_their_definitions(seed):
    world = random_world(seed)
    corpus = world.corpus()
    split = paper_split(corpus, corpus.histories)
    ids = corpus.catalogue.ids_of
    random = np.random.default_rng(seed)
    lists = np.array(
        [
            np.pad(random.permutation(len(split.candidates)), (0, 10), constant_values=-1)[:10]
            for _ in range(len(split))
        ],
        int,
    ).reshape(-1, 10)
    values = metrics.list_metrics(split, lists)
    world.posts = [
        (name, paper, None) for row, name in enumerate(split.past.names) for paper in ids(split.past.of(row))
    ]
    plain = world.transcription()
    for row, name in enumerate(split.past.names):
        listed, later = ids(lists[row][lists[row] >= 0]), ids(split.future.of(row))
        future = plain.future_concepts(name, later)
        reached = future & {concept for paper in listed for concept in world.concepts[paper]}
        gain = sum(1 / np.log2(place + 2) for place, paper in enumerate(listed) if paper in later)
        ideal = sum(1 / np.log2(place + 2) for place in range(min(len(later), 10)))
        assert values["future_map"][row] == pytest.approx(plain.average_precision(future, listed))
        assert values["future_recall"][row] == pytest.approx(len(reached) / len(future))
        assert values["ndcg"][row] == pytest.approx(gain / ideal)


def test_forecast_precision_counts_future_concepts_out_of_ten():
    world = one_reader([2001] * 5 + [2002] * 3)
    world.concepts["7"] = {"c6": 1}
    corpus = world.corpus()
    split = backtest_split(corpus, corpus.histories, date(2002, 1, 1), 12)
    values = metrics.forecast_metrics(split, np.array([[0, 5, 6, 7, *[-1] * 6]]))
    assert (values["forecast_precision"], values["forecast_precision_two_papers"]) == ([0.2], [0.1])


def test_calibration_error_weighs_each_bins_gap_by_its_size():
    stated = np.array([[0.25, 0.25, 0.25, np.nan], [0.25, 0.95, np.nan, np.nan]])
    came_true = np.array([[1, 1, 0, 1], [0, 0, 0, 0]], bool)
    error = metrics.calibration_error(metrics.calibration_gaps(stated, came_true).mean(axis=0))
    assert error == pytest.approx(4 / 5 * 0.25 + 1 / 5 * 0.95)


def test_intervals_match_the_standard_error_and_leave_out_missing_values():
    values = np.random.default_rng(0).normal(size=400)
    whole, half = intervals(np.column_stack([values, np.where(values > 0, 1, np.nan)]))
    assert whole.mean == pytest.approx(values.mean())
    assert whole.high - whole.low == pytest.approx(2 * 1.96 * values.std() / 20, rel=0.15)
    assert (half.mean, half.low, half.high) == (1, 1, 1)
