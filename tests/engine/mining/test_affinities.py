import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from scipy.stats import binomtest, hypergeom, norm

from benchmarks import affinities
from engine.mining.associations import associate
from engine.mining.bitsets import count_groups
from engine.mining.chance import Verdict
from engine.mining.itemsets import mine
from engine.mining.ranking import rank
from engine.mining.strata import rates_by_size, stratified_z
from engine.progress import no_progress
from tests.engine.mining.test_itemsets_and_rules import baskets_of, listed, members, named, random_case, sides


def verdicts(baskets, **settings):
    screened = associate(baskets, settings.pop("least", None), None, **settings).screened
    return dict(zip(named(screened.rules), screened.verdicts.tolist(), strict=True))


def trips(seed, count=1500, items=16):
    """A fifth of the trips are large, and no item has to do with another."""
    random = np.random.default_rng(seed)
    return random.random((count, items)) < np.where(random.random((count, 1)) < 0.2, 0.6, 0.08)


def test_the_stratified_test_is_close_to_the_exact_one():
    random, ratios = np.random.default_rng(0), []
    for _ in range(200):
        total = random.integers(2, random.choice([8, 30, 300]), random.integers(1, 10))
        first, second = random.binomial(total, random.uniform(0.03, 0.6, (2, 1)))
        both = np.maximum(
            random.binomial(np.minimum(first, second), random.uniform(0.4, 1)), first + second - total
        )
        chances = np.ones(1)
        for margins in zip(total, first, second, strict=True):
            chances = np.convolve(chances, hypergeom.pmf(np.arange(min(margins) + 1), *margins))
        if 1e-14 < (exact := chances[both.sum() :].sum()) < 0.01:
            z = stratified_z(*np.array([both, first, second, total], dtype=float)[:, None])
            ratios.append(norm.sf(z[0]) / exact)
    assert len(ratios) > 30
    assert 0.7 < min(ratios) <= max(ratios) < 1.1


def test_rates_by_size_give_back_the_counts_and_the_sizes():
    counts, baskets, lengths = (
        np.array([90.0, 50, 50, 10, 0]),
        np.array([60.0, 30, 10]),
        np.array([1.5, 2.5, 3.5]),
    )
    rates = rates_by_size(counts, baskets, lengths, no_progress)
    assert rates @ baskets == pytest.approx(counts, abs=1e-3)
    assert rates.sum(axis=0) == pytest.approx(lengths, abs=1e-3)


def test_large_baskets_make_no_rule_and_hide_no_affinity():
    held = trips(0)
    assert verdicts(baskets_of(held))["i00", "i01"] == Verdict.BASKET_SIZE
    held[np.random.default_rng(1).random(len(held)) < 0.08, :2] = True
    assert listed(baskets_of(held)) == {("i00", "i01"), ("i01", "i00")}


def test_a_kit_is_found_though_it_has_the_large_baskets_to_itself():
    random = np.random.default_rng(0)
    held = random.random((600, 25)).argsort(axis=1) < random.integers(1, 4, (600, 1))
    kit = np.repeat(random.random((600, 1)) < 0.2, 6, axis=1)
    found = listed(baskets_of(np.hstack([kit, held])))
    assert ("i00", "i05") in found
    assert max(name for rule in found for side in rule for name in side.split()) == "i05"


@pytest.mark.parametrize(
    ("customers", "verdict"), [(1, Verdict.HABIT), (6, Verdict.HABIT), (120, Verdict.LISTED)]
)
def test_the_same_baskets_are_a_habit_or_an_affinity_by_whose_they_are(customers, verdict):
    held = trips(0)
    held[:120, :2] = True
    groups = np.unique(np.append(np.arange(120) % customers, np.arange(120, len(held))), return_inverse=True)[
        1
    ]
    assert verdicts(replace(baskets_of(held), groups=groups))["i00", "i01"] == verdict


def test_a_wholesaler_does_not_drown_the_other_customers():
    held = trips(0)
    held[:420, :2] = True
    groups = np.maximum(np.arange(len(held)) - 299, 0)
    assert verdicts(replace(baskets_of(held), groups=groups))["i00", "i01"] == Verdict.LISTED


def test_copies_of_each_customers_basket_add_no_rule():
    held = np.random.default_rng(0).random((150, 12)) < 0.3
    copied = baskets_of(np.repeat(held, 20, axis=0))
    assert listed(copied)
    assert not listed(replace(copied, groups=np.arange(3000) // 20))


@pytest.mark.parametrize("design", affinities.DESIGNS.values())
def test_the_simulated_shops_seldom_give_a_rule(design, monkeypatch):
    monkeypatch.setattr(affinities, "_shape", lambda random: (500, 8))
    random = np.random.default_rng(0)
    assert sum(bool(affinities.listed(design(random))) for _ in range(8)) <= 1


def test_lowering_a_cut_off_never_removes_a_rule():
    counts = []
    for seed in range(8):
        random = np.random.default_rng(seed)
        held = trips(seed, 500, 9) & (random.random((500, 9)) < random.uniform(0.2, 1, 9))
        for size in (2, 2, 3):
            held[
                np.ix_(random.random(500) < random.uniform(0.03, 0.15), random.choice(9, size, replace=False))
            ] = True
        baskets = baskets_of(held)
        if seed % 2:
            baskets = replace(baskets, groups=np.unique(random.integers(0, 300, 500), return_inverse=True)[1])
        if seed % 4 > 1:
            baskets = replace(baskets, columns=np.arange(9))
        everything = associate(baskets, 2, Fraction(0)).screened
        both, body, _ = everything.rules.counts
        for least, confidence in zip(random.integers(3, 90, 3), random.integers(0, 9, 3), strict=True):
            kept = everything.is_listed & (both >= least) & (10 * both >= confidence * body)
            assert listed(baskets, int(least), Fraction(int(confidence), 10)) == set(
                named(everything.rules, kept)
            )
            counts.append(kept.sum())
    assert len(set(counts)) > 4


def test_customers_are_counted_as_by_brute_force():
    for seed in range(30):
        held, least = random_case(seed)
        groups = np.unique(np.random.default_rng(seed).integers(0, 40, len(held)), return_inverse=True)[1]
        itemsets = mine(replace(baskets_of(held), groups=groups), least)
        assert count_groups(itemsets, np.arange(len(itemsets))).tolist() == [
            len(set(groups[held[:, list(own)].all(axis=1)])) for own in members(itemsets)
        ]


def test_mining_for_an_item_gives_its_rules_with_their_counts_in_all_baskets():
    def counted(rules):
        return dict(zip(sides(rules), zip(*rules.counts, strict=True), strict=True))

    for seed in range(40):
        held, least = random_case(seed)
        settings = baskets_of(held), least, Fraction(seed % 5, 5), 4
        every = counted(associate(*settings).screened.rules)
        wanted = {rule: counts for rule, counts in every.items() if 0 in rule[0] | rule[1]}
        assert counted(associate(*settings, 0).screened.rules) == wanted


def test_the_bound_on_lift_is_wilsons_over_the_base_rate_both_ways():
    held = trips(0, 200, 4)
    found = associate(baskets_of(held), 1, Fraction(0), 2)
    rules = found.screened.rules
    lows, highs = rank(found, no_progress, with_hidden=True).lift_interval(np.arange(len(rules)))
    for low, high, both, *margins in zip(lows, highs, *rules.counts, strict=True):
        interval = binomtest(both, max(margins)).proportion_ci(method="wilson")
        assert (low, high) == pytest.approx(np.array(interval) * 200 / min(margins))


def test_long_sets_give_way_before_the_support_does():
    found = associate(baskets_of(np.random.default_rng(0).random((200, 22)) < 0.7), None, None)
    assert (found.longest, found.itemsets.least, found.complete_up_to) == (3, 5, None)
    assert len(found.itemsets) == sum(math.comb(22, size) for size in (1, 2, 3))
