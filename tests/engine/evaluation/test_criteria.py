from fractions import Fraction

import numpy as np
import pytest

from engine.evaluation.costs import Costs, cheapest
from engine.evaluation.criteria import Constraints, Criterion, Objective, best_for
from engine.evaluation.plateau import plateau
from tests.helpers import curve_of, every_table, random_case


def random_criterion(seed, totals):
    random = np.random.default_rng(seed + 999)
    shares = [Fraction(int(random.integers(1, 11)), 10) if random.random() < 0.35 else None for _ in range(4)]
    objective = [
        Objective.COST,
        Objective.TARGET if any(shares) else Objective.F1,
        Objective.YOUDEN,
        Objective.F1,
    ][random.integers(4)]
    prevalence = Fraction(totals.pos, totals.total) if seed % 2 else Fraction(1, 7)
    return Criterion(
        Costs(Fraction(int(random.integers(1, 5))), Fraction(1), prevalence), objective, Constraints(*shares)
    )


def by_brute_force(tables, criterion):
    """Straight from the definitions, in fractions."""
    p, constraints, ranked = criterion.costs.prevalence, criterion.constraints, []
    for threshold, table in tables.items():
        tpr, fpr = Fraction(table.tp, table.pos), Fraction(table.fp, table.neg)
        flagged = p * tpr + (1 - p) * fpr
        precision = p * tpr / flagged if flagged else -1
        if tpr < (constraints.min_recall or 0) or precision < (constraints.min_precision or -1):
            continue
        if fpr > (constraints.max_fpr or 1) or flagged > (constraints.max_flagged or 1):
            continue
        loss = {
            Objective.COST: p * criterion.costs.miss * (1 - tpr) + (1 - p) * fpr,
            Objective.TARGET: fpr if constraints.min_recall else -tpr,
            Objective.YOUDEN: fpr - tpr,
            Objective.F1: -2 * p * tpr / (p + flagged),
        }[criterion.objective]
        ranked.append((loss, fpr, -tpr, table, threshold))
    return min(ranked, key=lambda each: each[:3])[3] if ranked else None


@pytest.mark.parametrize("seed", range(300))
def test_the_best_point_for_any_criterion_matches_brute_force(seed, monkeypatch):
    monkeypatch.setattr(
        "engine.evaluation.criteria._BRANCHES", 3
    )  # So that small cases take several levels of the search.
    labels, scores, counts = random_case(seed, most=70)
    tables = every_table(labels, scores, counts)
    criterion = random_criterion(seed, tables[None])
    best = best_for(curve_of(labels, scores, counts), criterion)
    assert (best and best.point.table) == by_brute_force(tables, criterion)
    if counts and best:
        huge = best_for(curve_of(labels, scores, [count * 10**12 for count in counts]), criterion)
        assert huge.point.threshold == best.point.threshold


def test_a_target_is_compared_exactly():
    curve = curve_of([1] * 10 + [0], range(11, 0, -1))
    criterion = Criterion(
        Costs(Fraction(1), Fraction(1), Fraction(10, 11)),
        Objective.TARGET,
        Constraints(max_flagged=Fraction(3, 11)),
    )
    assert best_for(curve, criterion).point.table.tp == 3


def test_every_threshold_on_the_plateau_is_within_its_tolerance_and_the_next_is_not():
    random = np.random.default_rng(3)
    labels = random.integers(0, 2, 400)
    scores = (random.normal(size=400) + labels).tolist()
    curve, costs = curve_of(labels, scores), Costs(Fraction(2), Fraction(1), Fraction(1, 3))
    best = cheapest(curve, costs).point
    found = plateau(curve, best, Criterion(costs))
    excess = {
        t: costs.cost(table) - costs.cost(best.table)
        for t, table in every_table(labels.tolist(), scores).items()
        if t
    }
    assert found.loosest.threshold < best.threshold < found.strictest.threshold
    assert all(
        more <= found.tolerance
        for t, more in excess.items()
        if found.loosest.threshold <= t <= found.strictest.threshold
    )
    assert all(
        excess[each.threshold] > found.tolerance
        for each in (curve.looser(found.loosest), curve.stricter(found.strictest))
    )
