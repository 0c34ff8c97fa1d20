import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.spatial.distance import cdist

from foreread.recommend import PAPER_METHODS, Request, method_named
from foreread.settings import Settings
from foreread.trees.community import Communities
from foreread.trees.dntc import paper_trees, reader_trees
from foreread.trees.index import TreeIndex
from tests import transcription
from tests.worlds import World, lists_of, random_world, tree_of

seeds = st.integers(0, 10**6)

WORKED_EXAMPLE = World(
    parent={"A": None, "A1": "A", "A1x": "A1", "A2": "A", "B": None, "B1": "B"},
    concepts={"p": {"A1x": 0.5, "A2": 0.3, "B1": 0.2}, "q": {"A1": 0.6, "B1": 0.4, "B": 0.1}},
    posts=[("both", "p", None), ("both", "q", None), ("only p", "p", None)],
)


def test_the_worked_example_gives_its_trees_and_distance():
    corpus, plain = WORKED_EXAMPLE.corpus(), WORKED_EXAMPLE.transcription()
    p = pytest.approx({"A": 0.2, "A1": 0.2, "A1x": 0.5, "A2": 0.3, "B": 0.08, "B1": 0.2})
    q = pytest.approx({"A": 0.24, "A1": 0.6, "B": 0.26, "B1": 0.4})
    both = pytest.approx({"A": 0.22, "A1": 0.4, "A1x": 0.25, "A2": 0.15, "B": 0.17, "B1": 0.3})
    assert [tree_of(corpus, paper_trees(corpus), row) for row in (0, 1)] == [p, q]
    assert [plain.paper_trees["p"], plain.paper_trees["q"], plain.trees["both"]] == [p, q, both]
    assert tree_of(corpus, reader_trees(corpus, corpus.histories)) == both
    _, distances = Communities(corpus).neighbours(corpus.histories, 1)
    assert distances[0, 0] == plain.paper_distance("both", "p") == 0.81


@given(seeds, st.integers(1, 25), st.integers(1, 12))
def test_trees_distances_and_communities_equal_the_transcription(seed, h, k):
    world = random_world(seed)
    corpus, plain = world.corpus(), world.transcription()
    readers, communities = corpus.histories, Communities(corpus)
    trees = reader_trees(corpus, readers)
    neighbours, distances = communities.neighbours(readers, h)
    core, centric = communities.core(neighbours, k), communities.centric_trees(neighbours)

    def names(rows):
        return [readers.names[row] for row in rows if row >= 0]

    def weighted(tree):
        return pytest.approx({concept: weight for concept, weight in tree.items() if weight})

    for row, reader in enumerate(readers.names):
        expected = plain.neighbours_of(reader, h)
        their_trees = [plain.trees[other] for other in expected]
        assert tree_of(corpus, trees, row) == weighted(plain.trees[reader])
        assert names(neighbours[row]) == expected
        assert distances[row, : len(expected)] == pytest.approx(
            [transcription.edit_distance(plain.trees[reader], tree) for tree in their_trees]
        )
        assert tree_of(corpus, centric, row) == weighted(transcription.mean_tree(their_trees))
        assert names(core[row]) == plain.core_of(reader, h, k)


@pytest.mark.parametrize("method", PAPER_METHODS)
@given(seed=seeds, size=st.integers(1, 25), top=st.integers(1, 15))
def test_lists_equal_the_transcription(method, seed, size, top):
    world = random_world(seed)
    corpus, plain = world.corpus(), world.transcription()
    settings = Settings(h=size, k=size // 2 + 1, neighbours_h=size, s=size, top=top)
    ranking = method_named(method)(corpus, settings).rank(Request(corpus.histories, corpus.known, top))
    expected = [getattr(plain, method)(reader, settings) for reader in corpus.histories.names]
    assert lists_of(corpus, ranking) == expected


def test_the_index_is_exact_over_many_batches_and_for_trees_closer_than_its_rough_weights():
    random = np.random.default_rng(0)
    held = random.random((300, 200)) < np.linspace(0.002, 0.2, 200)
    trees = np.repeat(held * random.random((300, 200)), 4, axis=0)
    trees *= 1 + 1e-5 * random.random(trees.shape)
    index = TreeIndex(sparse.csr_array(trees))
    themselves = sparse.eye_array(len(trees), format="csr")
    closest, distances = index.nearest(
        sparse.csr_array(trees), 6, barred=themselves, allowed=np.ones(len(trees), bool)
    )
    exact = cdist(trees, trees, "cityblock")
    np.fill_diagonal(exact, np.inf)
    assert np.array_equal(closest, np.argsort(exact, axis=1)[:, :6])
    assert np.allclose(distances, np.sort(exact, axis=1)[:, :6], atol=1e-9)
