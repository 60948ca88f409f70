import math
import tracemalloc
from collections import Counter
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from scipy.stats import fisher_exact, hypergeom

from engine.mining.associations import associate
from engine.mining.baskets import Baskets
from engine.mining.chance import Verdict, log_p_values
from engine.mining.eclat import Budget
from engine.mining.fisher import is_below, log_fisher
from engine.mining.itemsets import closed_and_maximal, mine
from engine.mining.numbering import numbered, order_of_keys
from engine.mining.rules import RuleMeasure, rules_of
from engine.progress import Cancelled

FIVE = ["Bread Milk Water", "Bread Milk", "Water Bread Ham", "Water Eggs", "Bread Milk"]


def baskets_of(held, names=None):
    return Baskets.of(len(held), names or [f"i{n:02}" for n in range(held.shape[1])], *np.nonzero(held))


def spelled(lines):
    names = sorted({word for line in lines for word in line.split()})
    return baskets_of(np.array([[name in line.split() for name in names] for line in lines]), names)


def random_case(seed):
    """Sizes on either side of a 64-bit word, with empty baskets and items in all or none."""
    random = np.random.default_rng(seed)
    size, width = random.choice([1, 2, 7, 63, 64, 65, 129, 300]), random.integers(1, 8)
    held = random.random((size, width)) < random.choice([0, 0.1, 0.4, 0.7, 0.9, 1], width)
    return held, int(random.integers(1, max(2, size // 4)))


def subsets(items):
    return [frozenset(each) for n in range(1, len(items) + 1) for each in combinations(items, n)]


def frequent(held, least):
    counts = {each: int(held[:, list(each)].all(axis=1).sum()) for each in subsets(range(held.shape[1]))}
    return {each: count for each, count in counts.items() if count >= least}


def members(itemsets):
    return [frozenset(itemsets.items_of(number)) for number in range(len(itemsets))]


def counted(itemsets):
    found = dict(zip(members(itemsets), itemsets.counts.tolist(), strict=True))
    assert len(found) == len(itemsets)
    return found


def sides(rules):
    sets = members(rules.itemsets)
    return [(sets[body], sets[head]) for body, head in zip(rules.bodies, rules.heads, strict=True)]


def named(rules, chosen=slice(None)):
    return [
        tuple(" ".join(rules.itemsets.names_of(each)) for each in pair)
        for pair in zip(rules.bodies[chosen], rules.heads[chosen], strict=True)
    ]


SMALL_BATCHES = {
    "eclat._WORDS_PER_STEP": 3,
    "eclat._WORDS_PER_BATCH": 12,
    "pairs._WORK_PER_BATCH": 40,
    "rules._SETS_PER_BATCH": 3,
}
FEW_COMMON = {"eclat.COMMON_ITEMS": 3, "pairs.COMMON_ITEMS": 3}


@pytest.fixture(
    params=[{}, SMALL_BATCHES | FEW_COMMON, FEW_COMMON | {"pairs._CELLS_PER_SORTED_PAIR": 0}],
    ids=["whole", "in small batches", "with sorted pairs"],
)
def batches(request, monkeypatch):
    for name, size in request.param.items():
        monkeypatch.setattr(f"engine.mining.{name}", size)


@pytest.mark.usefixtures("batches")
def test_itemsets_are_those_of_brute_force():
    for seed in range(100):
        held, least = random_case(seed)
        expected, found = frequent(held, least), mine(baskets_of(held), least)
        assert (counted(found), found.complete_up_to) == (expected, None)
        longest = 1 + seed % 3
        assert counted(mine(baskets_of(held), least, longest=longest)) == {
            each: count for each, count in expected.items() if len(each) <= longest
        }


def test_closed_and_maximal_follow_their_definitions():
    for seed in range(60):
        held, least = random_case(seed)
        expected, found = frequent(held, least), mine(baskets_of(held), least)
        above = [(expected[own], [expected[o] for o in expected if own < o]) for own in members(found)]
        closed, maximal = closed_and_maximal(found)
        assert closed.tolist() == [count not in others for count, others in above]
        assert maximal.tolist() == [not others for _, others in above]


@pytest.mark.usefixtures("batches")
def test_rules_are_those_of_brute_force():
    for seed in range(60):
        held, least = random_case(seed)
        counts, confidence = frequent(held, least), Fraction(seed % 11, 10)
        assert Counter(sides(rules_of(mine(baskets_of(held), least), confidence))) == Counter(
            (body, whole - body)
            for whole in counts
            for body in subsets(whole)
            if body != whole and Fraction(counts[whole], counts[body]) >= confidence
        )


def test_measures_follow_their_definitions():
    held = np.random.default_rng(0).random((50, 4)) < 0.6
    counts, rules = frequent(held, 1), rules_of(mine(baskets_of(held), 1), Fraction(0))
    for place, (body, head) in enumerate(sides(rules)):
        both, first, second = (counts[each] / 50 for each in (body | head, body, head))
        assert [rules.values(measure)[place] for measure in RuleMeasure] == pytest.approx(
            [
                both,
                both / first,
                both / first / second,
                both - first * second,
                (1 - second) / (1 - both / first),
            ]
        )


def test_conviction_is_infinite_without_a_failure_and_undefined_for_a_head_in_every_basket():
    rules = rules_of(mine(spelled(["a b bag", "b bag", "bag"]), 1), Fraction(1))
    convictions = dict(zip(named(rules), rules.values(RuleMeasure.CONVICTION), strict=True))
    assert convictions["a", "b"] == math.inf
    assert math.isnan(convictions["a", "bag"])


@pytest.mark.parametrize(
    ("confidence", "holds"),
    [("0.07", True), ("0.0700000000000000001", False), ("0.0699999999999999999", True)],
)
def test_confidence_is_compared_exactly(confidence, holds):
    rules = rules_of(mine(spelled(["a b"] * 7 + ["a"] * 93), 1), Fraction(confidence))
    assert (("a", "b") in named(rules)) == holds


def test_the_five_baskets():
    itemsets = mine(spelled(FIVE), 3)
    assert {" ".join(itemsets.names_of(n)): count / 5 for n, count in enumerate(itemsets.counts)} == {
        "Bread": 0.8,
        "Milk": 0.6,
        "Water": 0.6,
        "Bread Milk": 0.6,
    }
    rules = rules_of(itemsets, Fraction(0))
    assert dict(zip(named(rules), rules.values(RuleMeasure.CONFIDENCE), strict=True)) == {
        ("Bread", "Milk"): 0.75,
        ("Milk", "Bread"): 1,
    }


def test_three_items_give_six_rules():
    rules = rules_of(mine(spelled(["a b c"]), 1), Fraction(1))
    assert sum(len(body | head) == 3 for body, head in sides(rules)) == 6


@pytest.mark.parametrize("total", [1, 2, 9, 60, 1000, 100_000])
def test_fishers_test_is_scipys(total):
    random = np.random.default_rng(total)
    first, second = random.integers(0, total + 1, (2, 60))
    usual = first * second / total + random.normal(size=60) * total**0.5 / 2
    both = np.clip(
        usual.round().astype(int), np.maximum(first + second - total, 0), np.minimum(first, second)
    )
    tables, expected = (both, first, second, np.full(60, total)), hypergeom.sf(both - 1, total, first, second)
    assert np.exp(log_fisher(*tables)) == pytest.approx(expected, rel=1e-6)
    for level in (0.013, 1e-3, 1e-6):
        assert is_below(math.log(level), *tables).tolist() == (expected <= level).tolist()


def test_a_p_too_small_for_a_float_keeps_its_log():
    (log_p,) = log_fisher(*np.array([[5000], [5000], [5000], [10_000]]))
    assert log_p == pytest.approx(-math.log(math.comb(10_000, 5000)))


def test_a_rules_p_is_of_its_body_against_its_head():
    rules = rules_of(mine(spelled(["a b"] * 8 + ["a"] * 2 + ["b"] * 3 + ["c"] * 9), 1), Fraction(0))
    expected = fisher_exact([[8, 2], [3, 9]], "greater").pvalue
    assert np.exp(log_p_values(rules, np.arange(2))) == pytest.approx([expected] * 2)


def planted(seed, *groups, size=3000):
    """Twelve independent items, and groups that are also bought whole."""
    random = np.random.default_rng(seed)
    held = random.random((size, 12)) < random.uniform(0.05, 0.4, 12)
    for group in groups:
        held[np.ix_(random.random(size) < 0.25, group)] = True
    return baskets_of(held, list("abcdefghijkl"))


def listed(baskets, least=None, confidence=None):
    screened = associate(baskets, least, confidence).screened
    return set(named(screened.rules, screened.is_listed))


@pytest.mark.parametrize("settings", [(None, None), (10, Fraction(1, 10))])
@pytest.mark.parametrize("seed", range(4))
def test_two_planted_pairs_are_listed_and_nothing_else(seed, settings):
    assert listed(planted(seed, [0, 1], [2, 3]), *settings) == {
        ("a", "b"),
        ("b", "a"),
        ("c", "d"),
        ("d", "c"),
    }


def test_two_unrelated_pairs_add_nothing_as_a_rule_of_four():
    screened = associate(planted(0, [0, 1], [2, 3]), 10, Fraction(1, 10)).screened
    assert screened.verdicts[named(screened.rules).index(("a c", "b d"))] == Verdict.ADDS_NOTHING


def test_a_link_that_only_three_items_show_is_listed():
    a, b = np.random.default_rng(0).random((2, 1000)) < 0.5
    assert ("a b", "c") in listed(
        baskets_of(np.column_stack((a, b, a == b)), list("abc")), 10, Fraction(1, 2)
    )


def test_independent_items_seldom_give_a_rule():
    assert sum(bool(listed(planted(seed, size=500), 5, Fraction(1, 10))) for seed in range(40)) <= 3


def test_one_basket_of_forty_items_stops_short_and_is_complete_up_to_a_size():
    found = mine(baskets_of(np.ones((1, 40), dtype=bool)), 1)
    assert found.complete_up_to == 5
    assert [len(level.counts) for level in found.levels] == [math.comb(40, n) for n in range(1, 6)]


@pytest.mark.parametrize("budget", [Budget(100, 1e9), Budget(10**6, 1000), Budget(1, 1)])
def test_what_stopped_short_is_exact_as_far_as_it_goes(budget):
    held = np.random.default_rng(0).random((20, 9)) < 0.8
    found = mine(baskets_of(held), 1, budget=budget)
    assert counted(found) == {
        each: count for each, count in frequent(held, 1).items() if len(each) <= found.complete_up_to
    }


def test_too_many_rules_stop_at_a_whole_length():
    rules = rules_of(mine(baskets_of(np.ones((1, 8), dtype=bool)), 1), Fraction(1), most=1000)
    assert (rules.complete_up_to, len(rules)) == (3, 28 * 2 + 56 * 6)


def test_the_advised_count_finishes(monkeypatch):
    monkeypatch.setattr(
        "engine.mining.associations.mine", lambda *given, **_: mine(*given, budget=Budget(500, 1e9))
    )
    baskets = spelled([" ".join(f"x{n}" for n in range(40)), *FIVE])
    found = associate(baskets, 1, Fraction(1))
    assert (found.complete_up_to, found.advised_count) == (1, 2)
    assert associate(baskets, 2, Fraction(1)).complete_up_to is None


def test_a_great_many_rare_items_are_mined_whole_in_few_steps():
    items, shares = np.arange(30_000), []
    found = mine(Baskets.of(10_000, map(str, items), items // 3, items), 1, shares.append)
    assert [len(level.counts) for level in found.levels] == [30_000, 30_000, 10_000]
    assert not np.ptp(found.levels[2].items // 3, axis=1).any()
    assert len(shares) < 300


def test_many_rare_pairs_of_common_items_take_little_memory():
    pairs, alone = np.array(list(combinations(range(300), 2))), np.repeat(np.arange(300), 4000)
    owners = np.append(np.repeat(np.arange(len(pairs)), 2), len(pairs) + np.arange(len(alone)))
    baskets = Baskets.of(len(pairs) + len(alone), map(str, range(300)), owners, np.append(pairs, alone))
    tracemalloc.start()
    found = mine(baskets, 1, budget=Budget(10**6, 3e7))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (len(found), found.complete_up_to) == (300 + len(pairs), 2)
    assert peak < 150e6


@pytest.mark.parametrize("settings", [(None, None), (10, Fraction(1, 2))])
def test_mining_can_be_cancelled_at_any_stage(settings):
    baskets, shares = planted(0, [0, 1], size=300), []
    associate(baskets, *settings, progress=shares.append)
    assert 0 <= min(shares) <= max(shares) <= 1
    for calls in (0, len(shares) // 2, len(shares) - 1):

        def cancel(share, left=iter(range(calls))):  # noqa: B008
            if next(left, None) is None:
                raise Cancelled

        with pytest.raises(Cancelled):
            associate(baskets, *settings, progress=cancel)


@pytest.mark.parametrize("size", [0, 1, 9, 1000])
def test_keys_that_are_sorted_in_pieces_are_numbered_as_numpy_does(size, monkeypatch):
    monkeypatch.setattr("engine.sorting._SORTED_AT_ONCE", 8)
    keys = np.random.default_rng(size).integers(0, 300, size)
    distinct, places = np.unique(keys, return_inverse=True)
    assert (numbered(keys)[0], numbered(keys)[1].tolist()) == (len(distinct), places.tolist())
    order, seats = order_of_keys(keys)
    assert np.array_equal([order, seats], [np.argsort(keys, kind="stable"), np.argsort(order)])
