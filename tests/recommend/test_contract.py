"""What every method must do."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foreread.corpus import Histories
from foreread.recommend import METHODS, Request, method_named
from foreread.settings import Settings
from tests.worlds import drifting_world, lists_of, random_world

pytestmark = pytest.mark.parametrize("name", METHODS)


@pytest.fixture(scope="module")
def corpus():
    return drifting_world(readers=60).corpus()


def rank(name, corpus, readers, allowed=None, **options):
    request = Request(readers, corpus.known if allowed is None else allowed, 10, **options)
    return method_named(name)(corpus, Settings()).rank(request)


@settings(max_examples=25)
@given(seed=st.integers(0, 10**6))
def test_a_list_has_only_allowed_unread_papers_once_each_best_first_with_reasons(name, seed):
    corpus = random_world(seed).corpus()
    allowed = np.random.default_rng(seed).random(len(corpus.catalogue)) < 0.7
    ranking = rank(name, corpus, corpus.histories, allowed, explain=True)
    for reader, row in enumerate(ranking.papers):
        listed = row[row >= 0]
        scores = ranking.scores[reader, : len(listed)]
        assert (row[: len(listed)] >= 0).all() and len(set(listed)) == len(listed)
        assert allowed[listed].all() and not set(listed) & set(corpus.histories.of(reader))
        assert np.isfinite(scores).all() and (np.diff(scores) <= 1e-9).all()
        assert len(ranking.reasons[reader]) == len(listed) and all(ranking.reasons[reader])


def test_a_reader_gets_the_same_list_twice_and_alone_as_in_a_batch(name, corpus):
    together = lists_of(corpus, rank(name, corpus, corpus.histories))
    assert all(together) and together == lists_of(corpus, rank(name, corpus, corpus.histories))
    assert lists_of(corpus, rank(name, corpus, corpus.histories[7:8])) == [together[7]]


def test_a_reader_outside_the_corpus_gets_a_full_list(name, corpus):
    own = corpus.histories[3:4]
    stranger = Histories(["stranger"], own.ends, own.papers, own.days, own.repeated, own.catalogue_size)
    assert len(lists_of(corpus, rank(name, corpus, stranger))[0]) == 10


def test_without_reads_there_is_no_personal_list(name, corpus):
    nobody = corpus.histories[:1].where(np.zeros(corpus.histories.counts[0], bool))
    assert len(lists_of(corpus, rank(name, corpus, nobody))[0]) == (10 if name == "popular" else 0)


def test_nothing_allowed_gives_an_empty_list(name, corpus):
    assert lists_of(corpus, rank(name, corpus, corpus.histories[:2], corpus.known & False)) == [[], []]
