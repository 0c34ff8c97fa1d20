import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

from foreread.arrays import NOTHING
from foreread.trees.index import TreeIndex


def random_trees(random, count, concepts):
    """Some concepts are common and most are rare. Coarse weights make many ties; tiny ones round to zero."""
    weights = random.choice([1e-7, 0.25, 0.5, 1.0], (count, concepts))
    weights += random.choice([0, 1e-5]) * random.random(weights.shape)
    return weights * (random.random(weights.shape) < 1 / np.arange(1, concepts + 1))


@pytest.mark.parametrize("size", [1, 20, 127, 128, 700, 3000])
@pytest.mark.parametrize("top", [1, 21, 150])
def test_the_closest_trees_are_those_of_comparing_all(size, top):
    random = np.random.default_rng([size, top])
    concepts = random.choice([2, 90])
    trees, queries = random_trees(random, size, concepts), random_trees(random, 140, concepts)
    queries[:5] *= 50  # heavier than any tree
    allowed, barred = random.random(size) < 0.8, random.random((140, size)) < 0.05
    closest, distances = TreeIndex(sparse.csr_array(trees)).nearest(
        sparse.csr_array(queries), top, barred=sparse.csr_array(barred), allowed=allowed
    )
    exact = np.where(allowed & ~barred, cdist(queries, trees, "cityblock").round(10), np.inf)
    for row, found, gaps in zip(exact, closest, distances, strict=True):
        best = [tree for tree in np.argsort(row, kind="stable")[:top] if row[tree] < np.inf]
        assert found.tolist() == best + [NOTHING] * (top - len(best))
        np.testing.assert_allclose(gaps[: len(best)], row[best], atol=1e-9)
