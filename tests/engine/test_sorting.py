import numpy as np
import pytest

from engine.evaluation.tally import Tally
from engine.sorting import sorted_with_order, stable_order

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
    assert order.tolist() == np.argsort(scores, kind="stable").tolist()


@pytest.mark.parametrize("seed", range(30))
def test_rows_are_ordered_by_several_keys_of_any_kind_as_lexsort_would(seed, monkeypatch):
    monkeypatch.setattr("engine.sorting._SORTED_AT_ONCE", 50)
    random = np.random.default_rng(seed)
    size = [0, 1, 300][min(seed, 2)]
    kinds = [
        random.random(size) < 0.5,
        random.integers(-128, 128, size).astype(np.int8),
        random.choice([-(2**63), 2**63 - 1, -1, 0, 1], size),
        random.choice(np.array([2**64 - 1, 2**64 - 2, 0, 1], np.uint64), size),
        random.integers(0, 40, size, np.uint64) << np.uint64(seed),
        random.integers(-3, 3, size).astype(np.float32) / 3,
        random.choice(ODD, size),
    ]
    keys = [kinds[each] for each in random.permutation(len(kinds))[: 1 + seed % 4]]
    assert stable_order(*keys).tolist() == np.lexsort(keys[::-1]).tolist()


@pytest.mark.parametrize("sizes", [(0, 50), (40, 9000), (9000, 40), (5000, 5000)])
@pytest.mark.parametrize("kind", ["spread", "tied", "odd"])
def test_a_search_for_many_thresholds_counts_as_plain_comparisons_do(kind, sizes):
    random = np.random.default_rng(sizes)
    scores, thresholds = (np.sort(scores_of(kind, random, size)) for size in sizes)
    above, at_least = Tally(scores).above_and_at_least(thresholds)
    assert above.tolist() == (scores > thresholds[:, None]).sum(axis=1).tolist()
    assert at_least.tolist() == (scores >= thresholds[:, None]).sum(axis=1).tolist()
