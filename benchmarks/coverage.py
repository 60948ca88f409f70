"""How often the 95% intervals cover a known truth: .venv/bin/python -m benchmarks.coverage [TRIALS]

Negatives score N(0, 1) and positives N(d, 1). The true cost is that of the threshold that each trial chose,
which is what its user would go on to pay. A miss costs what makes flagging nobody and everybody equally dear.
"""

import math
import multiprocessing
import os
import sys
from fractions import Fraction
from itertools import product
from statistics import NormalDist

import numpy as np

from engine.evaluation.costs import Costs
from engine.evaluation.criteria import Constraints, Criterion, Objective, best_for
from engine.evaluation.curve import build_curve
from engine.evaluation.uncertainty.bootstrap import BootstrapModel, bootstrap
from engine.evaluation.uncertainty.delong import auc_intervals
from engine.evaluation.uncertainty.sampled_table import SampledTable

TRIALS = 2000
RESAMPLES = 200
"""The cost's interval takes only a mean from the resamples, so more would not move it."""
NORMAL = NormalDist()


def coverage(rows: int, prevalence: Fraction, auc: float, trials: int) -> list[float]:
    """Of the logit interval, of DeLong's, and of the cost's without and with a target."""
    random = np.random.default_rng([rows, int(100 * prevalence), int(100 * auc)])
    shift = math.sqrt(2) * NORMAL.inv_cdf(auc)
    positive = np.arange(rows) < int(rows * prevalence)
    costs = Costs((1 - prevalence) / prevalence, Fraction(1), prevalence)
    covered = np.zeros(4)
    for trial in range(trials):
        scores = random.normal(size=rows) + shift * positive
        curve = build_curve(scores, positive, ~positive)
        intervals = auc_intervals(curve)
        assert intervals is not None
        checks = [(auc, intervals.logit), (auc, intervals.delong)]
        for criterion in (
            Criterion(costs),
            Criterion(costs, Objective.COST, Constraints(min_recall=Fraction(9, 10))),
        ):
            optimum = best_for(curve, criterion)
            assert optimum is not None
            models = [
                BootstrapModel(curve, scores, optimum.point, criterion, SampledTable(optimum.point.table))
            ]
            classes = (positive, ~positive)
            out_of_bag = bootstrap(models, classes, None, None, 0, RESAMPLES, trial).out_of_bag
            assert out_of_bag is not None
            threshold = math.inf if optimum.point.threshold is None else optimum.point.threshold
            cost = costs.cost_at(1 - NORMAL.cdf(threshold), 1 - NORMAL.cdf(threshold - shift))
            checks.append((cost, out_of_bag.cost_interval))
        covered += [low <= truth <= high for truth, (low, high) in checks]
    return [100 * each / trials for each in covered]


def main(trials: int) -> bool:
    settings = list(product((100, 1000, 10_000), (Fraction(1, 2), Fraction(1, 20)), (0.7, 0.85, 0.95)))
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with multiprocessing.get_context("spawn").Pool() as pool:
        results = pool.starmap(coverage, [(*each, trials) for each in settings], chunksize=1)
    print("| Rows | Positives | True AUC | AUC, logit | AUC, DeLong | Cost | Cost, recall ≥ 90% |")
    print("|--:" * 7 + "|")
    holds = True
    for (rows, prevalence, auc), (logit, delong, cost, bound) in zip(settings, results, strict=True):
        misses = rows * prevalence >= 50 and not all(93 <= each <= 97 for each in (logit, cost, bound))
        holds &= not misses
        setting = f"| {rows:,} | {int(rows * prevalence):,} | {auc} |"
        print(f"{setting} {logit:.1f} | {delong:.1f} | {cost:.1f} | {bound:.1f} |{' MISS' if misses else ''}")
    return holds


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if sys.argv[1:] else TRIALS))
