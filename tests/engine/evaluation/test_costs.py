import math
from fractions import Fraction

import numpy as np
import pytest

from engine.evaluation.costs import MAX_TIES_NAMED, Costs, cheapest, operating_ranges
from engine.evaluation.hull import joint_hull
from tests.helpers import curve_of, every_table, random_case


def costs(miss, false_alarm, prevalence):
    return Costs(Fraction(miss), Fraction(false_alarm), Fraction(prevalence))


def plain_cost(table, given):
    p = given.prevalence
    return p * given.miss * table.fn / table.pos + (1 - p) * given.false_alarm * table.fp / table.neg


def test_the_spam_tree_with_ten_times_the_ham():
    curve = curve_of([1, 0] * 3, [-1, -1, 1, 1, 2, 2], [20, 400, 10, 50, 20, 50])
    given = costs(4, 1, Fraction(50, 550))
    table = cheapest(curve, given).point.table
    assert table.rates == (0.1, 0.4)
    assert given.cost(table) * 550 == 170


def test_all_four_optima_are_found_though_floats_lose_one():
    best = cheapest(curve_of([1, 1, 0, 1, 0, 1, 0, 1, 0, 0], range(10, 0, -1)), costs(1, 1, "1/2"))
    assert [point.threshold for point in (best.point, *best.ties)] == [9, 7, 5, 3]


@pytest.mark.parametrize("seed", range(200))
def test_the_cheapest_point_and_its_ties_match_brute_force(seed):
    labels, scores, counts = random_case(seed)
    tables = every_table(labels, scores, counts)
    random, totals = np.random.default_rng(seed), tables[None]
    prevalence = (
        Fraction(totals.pos, totals.total) if seed % 4 else Fraction(1, 10 ** int(random.integers(1, 7)))
    )
    given = costs(int(random.integers(0, 4)), int(random.integers(0, 3)), prevalence)
    least = min(plain_cost(table, given) for table in tables.values())
    optimal = [threshold for threshold, table in tables.items() if plain_cost(table, given) == least]

    best = cheapest(curve_of(labels, scores, counts), given)
    assert best.point.threshold == min(optimal, key=lambda t: (tables[t].fp, -tables[t].tp))
    assert given.cost(best.point.table) == least
    assert {point.threshold for point in best.ties} <= set(optimal) - {best.point.threshold}
    assert len(best.ties) == min(len(optimal) - 1, MAX_TIES_NAMED)
    assert best.has_more_ties == (len(optimal) - 1 > MAX_TIES_NAMED)


@pytest.mark.parametrize("seed", range(40))
def test_within_each_operating_range_its_owner_is_cheapest(seed):
    labels, scores, counts = random_case(seed)
    models = [scores, np.random.default_rng(seed).permutation(scores).tolist()]
    prevalence = Fraction(1, 7)
    found = operating_ranges(
        joint_hull(tuple(curve_of(labels, each, counts).hull for each in models)), prevalence
    )
    assert (found[0].low, found[-1].high) == (0, math.inf)
    for operating_range in found:
        given = costs(
            operating_range.low + 1
            if operating_range.high == math.inf
            else (operating_range.low + operating_range.high) / 2,
            1,
            prevalence,
        )
        least = [
            min(plain_cost(t, given) for t in every_table(labels, each, counts).values()) for each in models
        ]
        trivial = given.of_everybody if operating_range.flags_everybody else given.of_nobody
        assert all(
            cost == min(least) for cost in [least[owner] for owner in operating_range.owners] or [trivial]
        )
