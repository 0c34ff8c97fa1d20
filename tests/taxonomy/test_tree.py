import numpy as np

from foreread.taxonomy.tree import Taxonomy


def test_an_ancestor_reached_by_two_paths_gets_its_share_once_by_the_shorter():
    taxonomy = Taxonomy("diamond", tuple("abc"), tuple("ABC"), ((), (0,), (1, 0)), (None,) * 3)
    np.testing.assert_allclose(taxonomy.propagation(0.4).toarray(), [[1, 0, 0], [0.4, 1, 0], [0.4, 0.4, 1]])
