import numpy as np
import pytest

from foreread.arrays import NOTHING, best_columns


@pytest.mark.parametrize("seed", range(30))
def test_the_best_columns_are_those_of_a_stable_sort(seed):
    random = np.random.default_rng(seed)
    width, top = random.integers(1, 900), int(random.integers(1, 30))
    scores = random.integers(0, random.choice([3, 1000]), (4, width)).astype(np.float32)
    scores[random.random(scores.shape) < random.choice([0, 0.5, 0.99])] = -np.inf
    for row, found in zip(scores, best_columns(scores, top)[0].tolist(), strict=True):
        best = [column for column in np.argsort(-row, kind="stable")[:top] if row[column] > -np.inf]
        assert found == best + [NOTHING] * (top - len(best))
