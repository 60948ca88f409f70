from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from scipy.special import logsumexp
from scipy.stats import chi2_contingency, norm, ttest_ind, zscore

from engine.analyses.subgroups.computation import compute_subgroups, subgroup_inputs
from engine.analyses.subgroups.settings import SearchSettings
from engine.data.conditions import quantile_cuts
from engine.mining import shuffles, subgroup_search, tallies
from engine.mining.dependence import Dependence
from engine.mining.group_shuffles import sums_by_whole_groups
from engine.mining.mean_gaps import MeanGaps
from engine.mining.population import Attribute, Population, Quality
from engine.mining.rarity import Rarity
from engine.mining.subgroup_search import Direction, SearchGoal, best_subgroups
from engine.progress import Cancelled, no_progress
from engine.project.data import Data
from engine.refusal import accepted
from tests.helpers import features_project

SPAM = {
    "viagra": ["no"] * 75 + ["yes"] * 25,
    "y": [1] * 30 + [0] * 45 + [1] * 20 + [0] * 5,
}


def outcome(columns, progress=no_progress, positive="1", count=None, **search):
    project = features_project(positive, count, **columns).with_settings(SearchSettings(**search))
    return accepted(compute_subgroups(subgroup_inputs(project), progress).outcome)


def found(columns, **search):
    return {" ".join(map(str, each.conditions)): each for each in outcome(columns, **search).found}


def random_population(seed, is_binary):
    """Two categories and two numbers, each with a last bin for missing values. Some rows have counts."""
    random = np.random.default_rng(seed)
    size, at_most = int(random.integers(8, 70)), np.array([[1, 0, 0, 0], [1, 1, 0, 0]], dtype=bool)
    category = np.eye(3, 4, dtype=bool), np.zeros(3, dtype=int)
    number = np.vstack((at_most, ~at_most & (np.arange(4) < 3))), np.array([0, 0, 1, 1])
    attributes = [
        Attribute(random.choice(4, size, p=[0.4, 0.3, 0.2, 0.1]).astype(np.int16), *shape)
        for shape in (category, number, category, number)
    ]
    counts = random.integers(1, 5, size) if seed % 2 else None
    values = random.normal(size=size) + (attributes[0].bins == 0) * (attributes[1].bins > 0)
    values = (values > np.median(values)).astype(float) if is_binary else values
    return attributes, values, counts


def every_cover(attributes, counts, depth):
    meets = np.vstack([each.meets[:, each.bins] for each in attributes])
    meets = meets if counts is None else np.repeat(meets, counts, axis=1)
    kinds = [(place, kind) for place, each in enumerate(attributes) for kind in each.kinds]
    covers = {
        own: meets[list(own)].all(axis=0)
        for size in range(1, depth + 1)
        for own in combinations(range(len(kinds)), size)
        if len({kinds[each] for each in own}) == size
    }
    return {own: cover for own, cover in covers.items() if cover.any() and not cover.all()}


def qualities(measure, covers, values):
    coverage, gap = covers.mean(axis=1), covers @ values / covers.sum(axis=1) - values.mean()
    if measure is Quality.AVERAGE_RECALL:
        return (covers @ values / values.sum() + ~covers @ (1 - values) / (1 - values).sum()) / 2 - 0.5
    if measure is Quality.CHI_SQUARED:
        correlations = np.corrcoef(covers, values)[-1, :-1]
        return np.sign(gap) * len(values) * correlations**2
    return coverage * gap if measure is Quality.WRACC else gap


@pytest.mark.parametrize("is_binary", [True, False])
@pytest.mark.parametrize("seed", range(15))
def test_the_top_subgroups_are_those_of_brute_force(seed, is_binary, monkeypatch):
    if seed >= 8:
        monkeypatch.setattr(subgroup_search, "tally_for", tallies._ByBins)
    attributes, values, counts = random_population(seed, is_binary)
    population, depth = Population.of(attributes, values, counts, is_binary=is_binary), 1 + seed // 2 % 4
    covers, cases = every_cover(attributes, counts, depth), np.repeat(values, 1 if counts is None else counts)
    for measure, direction, most in product(Quality, Direction, (1, 12)):
        if measure is Quality.AVERAGE_RECALL and not is_binary:
            continue
        signed = qualities(measure, np.array(list(covers.values())), cases)
        merits = {"both": abs(signed), "higher": signed, "lower": -signed}[direction.value]
        best = best_subgroups(population, SearchGoal(measure, direction, depth), most)
        assert [abs(each.quality) for each in best] == pytest.approx(
            sorted(merits[merits > 1e-10])[::-1][:most]
        )
        expected = dict(zip(covers, signed, strict=True))
        assert [each.quality for each in best] == pytest.approx([expected[each.conditions] for each in best])
        assert [each.cases for each in best] == [covers[each.conditions].sum() for each in best]
        assert len({each.conditions for each in best}) == len(best)


def g_test(part, whole, values):
    table = [[np.sum(side & (values == y)) for y in (1, 0)] for side in (part, whole & ~part)]
    if not np.all([np.sum(table, axis=0), np.sum(table, axis=1)]):
        return 0
    expected = np.outer(np.sum(table, axis=1), np.sum(table, axis=0)) / np.sum(table)
    g = 2 * np.sum(table * np.log(np.maximum(table, 1e-9) / expected))
    return g * np.sign(values[part].mean() - values[whole].mean())


@pytest.mark.parametrize("seed", range(6))
def test_the_search_for_surprising_subgroups_whose_every_condition_tells_is_exact(seed):
    attributes, values, counts = random_population(seed, True)
    covers, cases = every_cover(attributes, counts, 3), np.repeat(values, 1 if counts is None else counts)
    everything, expected = np.ones(len(cases), dtype=bool), set()
    for own, cover in covers.items():
        if abs(g := g_test(cover, everything, cases)) >= 3:
            wider = [covers.get(each, everything) for each in combinations(own, len(own) - 1)]
            if all(np.sign(g) * g_test(cover, each, cases) >= 0.5 for each in wider):
                expected.add(own)
    population = Population.of(attributes, values, counts, is_binary=True)
    best = best_subgroups(population, SearchGoal(least_surprise=3, least_gain=0.5), 1000)
    assert {each.conditions for each in best} == expected


@pytest.mark.parametrize("direction", Direction)
def test_each_shuffle_records_the_greatest_surprise_of_the_whole_search(direction, monkeypatch):
    attributes, values, _ = random_population(2, True)
    population = Population.of(attributes, values, None, is_binary=True)
    targets = [np.random.default_rng(seed).permutation(values) for seed in range(3)]
    monkeypatch.setattr(shuffles, "SHUFFLES", (3,))
    monkeypatch.setattr(
        shuffles, "_shuffled_sums", lambda *_: [np.bincount(population.cells, each) for each in targets]
    )
    covers, everything = every_cover(attributes, None, 3).values(), np.ones(len(values), dtype=bool)
    expected = [
        direction.merit(np.array([g_test(cover, everything, each) for cover in covers])).max()
        for each in targets
    ]
    assert shuffles.chance_of([(population, 3)], direction, 0, no_progress).greatest == pytest.approx(
        sorted(expected)
    )


@pytest.mark.parametrize(
    ("measure", "own", "complement"),
    [
        (Quality.WRACC, 3 / 40, -3 / 40),
        (Quality.AVERAGE_RECALL, 3 / 20, -3 / 20),
        (Quality.CHI_SQUARED, 12, -12),
        (Quality.PRECISION, 3 / 10, -1 / 10),
    ],
)
def test_the_measures_of_the_viagra_subgroup(measure, own, complement):
    def rated(direction):
        subgroups = found(SPAM, measure=measure, direction=direction, prunes=False)
        return {name: each.quality for name, each in subgroups.items()}

    assert chi2_contingency([[20, 5], [30, 45]], correction=False).statistic == pytest.approx(12)
    assert rated(Direction.HIGHER) == pytest.approx({"viagra=yes": own})
    assert rated(Direction.LOWER) == pytest.approx({"viagra=no": complement})
    assert list(rated(Direction.BOTH)) == ["viagra=yes", "viagra=no"][: 1 + (measure is Quality.PRECISION)]


def features(seed, size):
    random = np.random.default_rng(seed)
    return random, {
        "age": random.integers(20, 80, size),
        "site": random.choice(list("ABCDE"), size),
        "device": random.choice(["old", "new"], size, p=[0.2, 0.8]),
    }


@pytest.mark.parametrize("target", ["even", "rare", "skewed number"])
def test_noise_gives_a_subgroup_about_one_time_in_twenty(target):
    """At 5%, more than 8 of 60 has a chance of 0.3%."""
    alarms = 0
    for seed in range(60):
        random, columns = features(seed, 200)
        y = {
            "even": random.random(200) < 0.5,
            "rare": random.random(200) < 0.08,
            "skewed number": random.lognormal(size=200),
        }[target]
        alarms += bool(outcome({**columns, "y": y}, positive=None, depth=2).found)
    assert alarms <= 8


def small_subgroup():
    random, columns = features(0, 2000)
    inside = (columns["site"] == "C") & (columns["device"] == "old")
    return inside, {**columns, "y": random.random(2000) < np.where(inside, 0.85, 0.3)}


@pytest.mark.parametrize("measure", [Quality.WRACC, Quality.CHI_SQUARED])
@pytest.mark.parametrize("can_shuffle", [True, False])
def test_a_small_subgroup_with_a_large_effect_is_found_alone(measure, can_shuffle, monkeypatch):
    if not can_shuffle:
        monkeypatch.setattr(shuffles, "_MAX_WORK", 0)
    inside, columns = small_subgroup()
    result = outcome(columns, measure=measure)
    (only,) = result.found
    assert (only.name, only.cases) == ("device = old and site = C", inside.sum())
    assert only.mean == pytest.approx(columns["y"][inside].mean())
    assert only.p <= 1 / 200
    assert ("199 shuffles" if can_shuffle else "Bonferroni") in result.notes[0]


def test_a_copy_of_a_column_is_folded():
    _, columns = small_subgroup()
    assert len(found({**columns, "place": np.char.lower(columns["site"])})) == 1


def test_a_numeric_target_is_rated_in_its_own_units():
    random, columns = features(0, 500)
    inside = columns["site"] == "B"
    y = 1e9 + 10 * random.normal(size=500) + 30 * inside
    (name, only), *others = found({**columns, "y": y}, positive=None).items()
    assert (name, others) == ("site=B", [])
    assert only.quality == pytest.approx(inside.mean() * (y[inside].mean() - y.mean()))
    assert only.mean - 1e9 == pytest.approx(y[inside].mean() - 1e9)


@pytest.mark.parametrize("seed", range(4))
def test_a_skewed_target_hides_no_subgroup(seed):
    random, columns = features(seed, 2000)
    spend = random.lognormal(0, 1.3, 2000)
    doubled = found({**columns, "y": spend * (1 + (columns["site"] == "B"))}, positive=None)
    assert list(doubled) == ["site=B"]


@pytest.mark.parametrize("draw", ["normal", "lognormal", "poisson"])
def test_the_rate_of_a_mean_is_the_legendre_transform_of_the_cumulants(draw):
    values = zscore(getattr(np.random.default_rng(0), draw)(size=500))
    means = np.array([0.9 * values.min(), -0.1, 0.01, 0.5, 0.9 * values.max()])
    expected = [
        -minimize_scalar(lambda tilt, mean=mean: logsumexp(tilt * (values - mean), b=1 / 500)).fun
        for mean in means
    ]
    assert Rarity.of(values, None).rate(means) == pytest.approx(expected, rel=0.01)


def test_one_huge_value_elsewhere_hides_no_subgroup():
    random, columns = features(0, 2000)
    spend = random.lognormal(4, 0.6, 2000) * (1 + (inside := columns["site"] == "B"))
    spend[np.argmin(inside)] = 30_000
    ((name, only),) = found({**columns, "y": spend}, positive=None).items()
    assert (name, only.mean) == ("site=B", pytest.approx(spend[inside].mean()))


def test_ranks_become_normal_scores_and_ties_share_theirs():
    values = np.array([5.0, -3, 900, 5, 0])
    ranked = Population.of([], values, np.array([1, 2, 1, 3, 3]), is_binary=False).by_rank()
    fine = norm.ppf((np.arange(100_000) + 0.5) / 100_000)
    blocks = [
        fine[start * 10_000 : end * 10_000].mean() for start, end in ((5, 9), (0, 2), (9, 10), (5, 9), (2, 5))
    ]
    assert ranked.values / ranked.values[2] == pytest.approx(np.array(blocks) / blocks[2], rel=1e-3)
    assert (ranked.mean, ranked.variance) == pytest.approx((0, 1))


def test_what_gaps_do_is_not_put_down_to_a_threshold():
    random = np.random.default_rng(0)
    gaps = random.random(3000) < 0.15
    y = (random.random(3000) < np.where(gaps, 0.45, 0.12)).astype(int)
    columns = {"y": y, "income": np.where(gaps, np.nan, random.lognormal(10, 0.5, 3000))}
    for direction, name, rows in (
        (Direction.BOTH, "income is missing", gaps),
        (Direction.LOWER, "income is not missing", ~gaps),
    ):
        (only,) = outcome(columns, direction=direction).found
        assert (only.name, only.mean) == (name, pytest.approx(y[rows].mean()))
        assert np.array_equal(only.conditions[0].rows_in(features_project(**columns).dataset, None), rows)


def visits(seed, effect=0):
    """200 patients, each six times with one outcome."""
    random = np.random.default_rng(seed)
    age, site = random.integers(20, 90, 200), random.choice(list("ABCD"), 200)
    y = (random.random(200) < 0.25 + effect * (site == "B")).astype(int)
    columns = {"y": y, "patient_id": np.arange(200), "age": age, "site": site}
    return {name: np.repeat(values, 6).tolist() for name, values in columns.items()}


def test_repeated_patients_make_up_no_subgroup_and_hide_no_real_one():
    assert sum(bool(found(visits(seed))) for seed in range(20)) <= 3
    real = outcome(visits(0, effect=0.55))
    assert any(each.column == "site" for each in real.found[0].conditions)
    assert "share their patient_id" in " ".join(real.notes)


def test_six_copies_of_each_case_inflate_the_variance_six_times():
    y, site = (np.array(visits(0)[name]) for name in ("y", "site"))
    attribute = Attribute((site == "B").astype(np.int16), np.eye(2, dtype=bool), np.zeros(2, dtype=int))
    population = Population.of([attribute], y.astype(float), None, is_binary=True)
    assert Dependence.of(population, np.arange(1200) // 6).inflation(population.cover([1])) == pytest.approx(
        6
    )


def test_the_order_of_rows_changes_nothing():
    _, columns = small_subgroup()
    backwards = {name: values[::-1] for name, values in columns.items()}
    assert found(backwards, prunes=False) == found(columns, prunes=False)


def test_a_row_with_a_count_is_so_many_rows():
    counted = {"viagra": ["no", "no", "yes", "yes"], "y": [1, 0, 1, 0], "n": [30, 45, 20, 5]}
    assert found(counted, count="n") == found(SPAM)


def test_a_missing_value_meets_no_condition():
    x = [1] * 20 + [2] * 20 + [np.nan] * 20
    subgroups = found({"x": x, "y": [1] * 18 + [0] * 40 + [1] * 2}, prunes=False)
    assert {name: each.cases for name, each in subgroups.items()} == {"x<=1": 20, "x>1": 20}


def test_numbers_are_cut_at_their_deciles():
    values = np.random.default_rng(0).normal(size=137)
    deciles = np.quantile(values, np.arange(1, 10) / 10, method="inverted_cdf")
    cuts = quantile_cuts(values, 10)
    assert np.array_equal(values[:, None] <= cuts, values[:, None] <= deciles)
    assert max(len(str(cut)) for cut in cuts.tolist()) <= 8
    assert quantile_cuts(np.array([3, 1, 1, np.nan, 2]), 10).tolist() == [1, 2]


@pytest.mark.parametrize("share", [0, 0.3, 0.6, 0.9])
def test_the_search_can_be_cancelled_at_any_stage(share):
    def cancel(done):
        if done >= share:
            raise Cancelled

    with pytest.raises(Cancelled):
        outcome(small_subgroup()[1], cancel)


def rare_in_a_corner(size=20_000):
    """One row in 200 is positive, but for a corner in which one in 10 is."""
    random = np.random.default_rng(0)
    columns = {name: random.integers(0, 10, size) for name in "abcd"}
    corner = (columns["a"] > 7) & (columns["b"] <= 1)
    return {"y": (random.random(size) < np.where(corner, 0.1, 0.005)).astype(int), **columns}, corner


@pytest.mark.parametrize("measure", [Quality.WRACC, Quality.CHI_SQUARED])
def test_a_sample_finds_the_subgroup_and_all_rows_measure_it(monkeypatch, measure):
    monkeypatch.setattr("engine.analyses.subgroups.search.MAX_SEARCHED", 8_000)
    monkeypatch.setattr("engine.analyses.subgroups.search._FEW_CELLS", 100)
    columns, corner = rare_in_a_corner()
    result = outcome(columns, measure=measure, direction=Direction.HIGHER)
    best, y = result.found[0], columns["y"]
    assert (best.name, best.cases) == ("a > 7 and b ≤ 1", corner.sum())
    assert best.mean == pytest.approx(y[corner].mean())
    table = [[np.sum((corner == row) & (y == column)) for column in (0, 1)] for row in (0, 1)]
    wracc = corner.mean() * (y[corner].mean() - y.mean())
    chi_squared = chi2_contingency(table, correction=False).statistic
    assert best.quality == pytest.approx(wracc if measure is Quality.WRACC else chi_squared)
    assert "a random 8,000 of the 20,000 rows" in result.notes[0]

    backwards = {name: values[::-1] for name, values in columns.items()}
    assert outcome(backwards, measure=measure, direction=Direction.HIGHER).found == result.found


def test_many_rows_in_few_cells_are_all_searched(monkeypatch):
    columns = {name: values for name, values in rare_in_a_corner()[0].items() if name in "yab"}
    exact = outcome(columns)
    monkeypatch.setattr("engine.analyses.subgroups.search.MAX_SEARCHED", 1000)
    again = outcome(columns)
    assert (again.found, again.notes) == (exact.found, exact.notes)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_tail_is_found_where_it_is(sign):
    random, columns = features(0, 3000)
    x = sign * random.permutation(3000)
    inside = abs(x) >= 2925 if sign > 0 else x <= -2925
    y = (random.random(3000) < np.where(inside, 0.6, 0.1)).astype(int)
    (only,) = outcome({**columns, "x": x + 0.5, "y": y}).found
    assert (only.cases, only.mean) == (75, pytest.approx(y[inside].mean()))


def test_the_shuffles_search_the_tails_in_pairs_and_the_rest_in_threes(monkeypatch):
    attributes, values, _ = random_population(2, True)
    attributes[1] = Attribute(attributes[1].bins, attributes[1].meets, attributes[1].kinds, tails=1)
    population = Population.of(attributes, values, None, is_binary=True)
    targets = [np.random.default_rng(seed).permutation(values) for seed in range(9)]
    monkeypatch.setattr(shuffles, "SHUFFLES", (9,))
    monkeypatch.setattr(
        shuffles, "_shuffled_sums", lambda *_: [np.bincount(population.cells, each) for each in targets]
    )
    covers = [
        cover for own, cover in every_cover(attributes, None, 3).items() if len(own) < 3 or 6 not in own
    ]
    everything = np.ones(len(values), dtype=bool)
    expected = [max(abs(g_test(cover, everything, each)) for cover in covers) for each in targets]
    families = [(population, 2), (population.without_tails, 3)]
    assert shuffles.chance_of(families, Direction.BOTH, 0, no_progress).greatest == pytest.approx(
        sorted(expected)
    )


@pytest.mark.parametrize("sizes", [[4] * 6, [4, 5, 6, 4, 5, 6]])
def test_a_shuffle_of_whole_groups_keeps_the_total_and_what_each_group_shares(sizes):
    groups = np.repeat(np.arange(6), sizes)
    attribute = Attribute(groups.astype(np.int16), np.eye(6, dtype=bool), np.zeros(6, dtype=int))
    population = Population.of([attribute], (groups < 3).astype(float), None, is_binary=True)
    drawn = sums_by_whole_groups(population, groups, np.random.default_rng(0))
    shares = np.array([next(drawn) for _ in range(60)]) / sizes
    assert shares @ sizes == pytest.approx(sum(sizes[:3]))
    assert ((shares > 0) & (shares < 1)).sum(axis=1).max() <= (len(set(sizes)) > 1)
    assert shares.mean(axis=0) == pytest.approx(0.5, abs=0.2)


def few_people(seed, effect=0):
    """25 people with 24 rows each, and no role for their id."""
    random, own = features(seed, 25)
    dose = random.choice(["low", "high"], 600)
    level = np.repeat(random.normal(0, 1.5, 25), 24) + random.logistic(size=600) + effect * (dose == "high")
    columns = {
        name: np.repeat(values, 24) for name, values in (own | {"id": [f"P{n}" for n in range(25)]}).items()
    }
    return columns | {"dose": dose, "y": (level > 0).astype(int)}


def test_a_few_ids_are_shuffled_whole_and_an_effect_within_them_still_shows():
    assert sum(bool(found(few_people(seed), depth=2)) for seed in range(15)) <= 2
    real = outcome(few_people(0, effect=1.5), depth=2)
    assert [each.name for each in real.found] == ["dose = high"]
    assert "shuffles of whole groups" in real.notes[0]


def test_one_of_a_few_stores_can_be_a_finding():
    random = np.random.default_rng(0)
    store = random.choice([f"S{n}" for n in range(12)], 1200)
    y = (random.random(1200) < np.where(store == "S7", 0.7, 0.2)).astype(int)
    assert list(found({"store_id": store, "y": y})) == ["store_id=S7"]


def test_ranks_that_differ_under_equal_means_are_not_worded_as_a_mean():
    random, columns = features(0, 1500)
    spread = np.where(columns["site"] == "B", 1.2, 0.2)
    result = outcome({**columns, "y": random.lognormal(-(spread**2) / 2, spread)}, positive=None)
    assert result.found == ()
    assert result.unconfirmed == "Where site = B, y tends to rank lower, but its mean is not shown to differ."


def test_without_skew_the_gap_in_means_is_welchs():
    half = np.random.default_rng(0).normal(size=(2, 500))
    own, rest = np.r_[half[0], -half[0]] * 3 + 0.4, np.r_[half[1], -half[1]]
    attribute = Attribute(np.repeat(np.int16([0, 1]), 1000), np.eye(2, dtype=bool), np.zeros(2, dtype=int))
    population = Population.of([attribute], np.r_[own, rest], None, is_binary=False)
    assert MeanGaps.of(population, None, []).deviate(population.cover([0])) == pytest.approx(
        norm.isf(ttest_ind(own, rest, equal_var=False).pvalue / 2), rel=1e-3
    )


def test_a_count_weights_an_average_and_makes_it_no_surer():
    random, columns = features(0, 120)
    inside = columns["site"] == "B"
    y, n = random.normal(size=120), random.integers(50, 500, 120)
    assert not found({**columns, "y": y, "n": n}, count="n", positive=None)
    (only,) = outcome({**columns, "y": y + 3 * inside, "n": n}, count="n", positive=None).found
    assert (only.cases, only.mean) == (
        n[inside].sum(),
        pytest.approx(np.average(y[inside], weights=n[inside]) + 3),
    )


def test_the_counts_of_a_frequency_table_are_cases():
    table = {
        "site": list("AAAAABBBBB"),
        "y": [1, 2, 3, 4, 5] * 2,
        "n": [40, 30, 20, 10, 5, 5, 10, 20, 30, 40],
    }
    rows = {name: np.repeat(table[name], table["n"]) for name in ("site", "y")}
    assert found(table, count="n", positive=None).keys() == found(rows, positive=None).keys() != set()


def test_more_of_a_class_leads_unless_it_only_mirrors_a_subgroup_with_less():
    random, columns = features(0, 6000)
    y = random.random(6000) < np.where(columns["site"] == "C", 0.02, 0.4)
    assert list(found({**columns, "y": y})) == ["site=C"]
    y |= (columns["age"] > 73) & (random.random(6000) < 0.35)
    assert [each.quality > 0 for each in outcome({**columns, "y": y}).found][:2] == [True, False]


def weighted(columns):
    project = features_project("1", None, **columns)
    project = replace(project, data=Data(project.dataset, replace(project.roles, weight="w")))
    return compute_subgroups(subgroup_inputs(project), no_progress)


def test_under_weights_every_figure_is_that_of_the_weighted_rows():
    random, columns = features(0, 3000)
    inside = columns["site"] == "B"
    y = random.random(3000) < np.where(inside, 0.6, 0.2)
    w = np.where(inside, 0.2, 3) * np.where(y, 1, 2)
    result = weighted({**columns, "y": y.astype(int), "w": w})
    (only,) = result.outcome.found
    shares = [np.average(y[rows], weights=w[rows]) for rows in (inside, ~inside, slice(None))]
    assert (only.name, only.cases) == ("site = B", inside.sum())
    assert [only.mean, result.task.mean_outside(only), result.task.mean] == pytest.approx(shares)
    assert result.distribution.shares["y = 1"] == pytest.approx(shares)
    assert result.task.captured(only) == pytest.approx(w[inside & y].sum() / w[y].sum())
    assert only.quality == pytest.approx(w[inside].sum() / w.sum() * (shares[0] - shares[2]))


def test_a_class_that_was_oversampled_in_one_place_is_no_subgroup():
    random, columns = features(0, 6000)
    y = random.random(6000) < 0.2
    w = np.where(y & (columns["site"] == "B"), 1, 4)
    kept = random.random(6000) < 1 / w
    result = weighted({name: own[kept] for name, own in {**columns, "y": y.astype(int), "w": w}.items()})
    assert result.outcome.found == ()
    assert result.outcome.unconfirmed.startswith("Where site = B, a higher share of the rows have y = 1")
