import numpy as np
import pytest

from engine.evaluation.sorting import sorted_with_order
from engine.evaluation.tally import Tally

ODD = np.array([0.0, -0.0, 5e-324, -5e-324, np.inf, -np.inf, 1.0, -1.0, 1.7e308, -1.7e308])


def scores_of(kind, random, size):
    nudges = random.integers(-2000, 2000, size) * 2.0**-52
    return {
        "spread": random.normal(size=size) * 10.0 ** random.integers(-5, 5, size),
        "tied": random.integers(-3, 4, size) / 2,
        "a few bits apart": random.choice([-1, 1, 3], size) * (1 + nudges),
        "odd": random.choice(ODD, size),
    }[kind]


@pytest.mark.parametrize("size", [0, 1, 2, 1023, 1024, 9000])
@pytest.mark.parametrize("kind", ["spread", "tied", "a few bits apart", "odd"])
def test_the_order_is_a_permutation_that_sorts(kind, size):
    scores = scores_of(kind, np.random.default_rng(size), size)
    ascending, order = sorted_with_order(scores)
    assert ascending.tolist() == sorted(scores.tolist()) == scores[order].tolist()
    assert sorted(order.tolist()) == list(range(size))


@pytest.mark.parametrize("sizes", [(0, 50), (40, 9000), (9000, 40), (5000, 5000)])
@pytest.mark.parametrize("kind", ["spread", "tied", "odd"])
def test_a_search_for_many_thresholds_counts_as_plain_comparisons_do(kind, sizes):
    random = np.random.default_rng(sizes)
    scores, thresholds = (np.sort(scores_of(kind, random, size)) for size in sizes)
    above, at_least = Tally(scores).above_and_at_least(thresholds)
    assert above.tolist() == (scores > thresholds[:, None]).sum(axis=1).tolist()
    assert at_least.tolist() == (scores >= thresholds[:, None]).sum(axis=1).tolist()
