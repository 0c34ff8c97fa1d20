import numpy as np
import pytest
from scipy import sparse

from foreread.arrays import unit_rows
from foreread.signals.vectors import Vectors


def rounded(exact):
    return Vectors.of(exact.__getitem__, len(exact))


@pytest.fixture(params=[1, 7, 192, 384])
def exact(request):
    vectors = np.random.default_rng(request.param).standard_normal((300, request.param), np.float32)
    vectors[0] = 0
    return unit_rows(vectors)


@pytest.mark.parametrize("step", [1, 5, 1000])
def test_products_are_close_to_the_exact_ones(exact, step):
    queries, papers = 3 * exact[:20], np.arange(299, 0, -step)
    np.testing.assert_allclose(rounded(exact).products(queries, papers), queries @ exact[papers].T, atol=0.03)


def test_a_product_is_the_same_alone_as_among_others(exact):
    vectors = rounded(exact)
    together = vectors.products(exact[:40], np.arange(300))
    assert np.array_equal(vectors.products(exact[7:8], np.array([3, 9])), together[7:8, [3, 9]])


@pytest.mark.parametrize("at_once", [4, 1000])
def test_sums_are_close_to_the_exact_ones(exact, at_once, monkeypatch):
    monkeypatch.setattr("foreread.signals.vectors.ROWS_AT_ONCE", at_once)
    weights = sparse.random_array((9, 300), density=0.01, format="csr", dtype=np.float32, rng=0)
    np.testing.assert_allclose(rounded(exact).sums(weights), weights @ exact, atol=0.01)


def test_a_paper_without_text_matches_nothing(exact):
    vectors = rounded(exact)
    assert not vectors[np.array([0])].any()
    assert not vectors.products(exact, np.array([0])).any()
