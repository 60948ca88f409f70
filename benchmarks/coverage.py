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

from engine.evaluation.bootstrap import Entrant, bootstrap
from engine.evaluation.costs import Prices, cheapest
from engine.evaluation.curve import build_curve
from engine.evaluation.delong import auc_intervals
from engine.evaluation.goals import Goal

TRIALS = 2000
RESAMPLES = 200
"""The cost's interval takes only a mean from the resamples, so more would not move it."""
NORMAL = NormalDist()


def coverage(rows: int, prevalence: Fraction, auc: float, trials: int) -> list[float]:
    """Of the logit interval, of DeLong's, and of the cost's."""
    random = np.random.default_rng([rows, int(100 * prevalence), int(100 * auc)])
    shift = math.sqrt(2) * NORMAL.inv_cdf(auc)
    positive = np.arange(rows) < int(rows * prevalence)
    prices = Prices((1 - prevalence) / prevalence, Fraction(1), prevalence)
    covered = np.zeros(3)
    for trial in range(trials):
        scores = random.normal(size=rows) + shift * positive
        curve = build_curve(scores, positive, ~positive)
        best, intervals = cheapest(curve, prices).point, auc_intervals(curve)
        entrants = [Entrant(curve, scores, best)]
        outlook = bootstrap(entrants, (positive, ~positive), None, Goal(prices), 0, RESAMPLES, trial).outlook
        assert intervals is not None
        assert outlook is not None
        threshold = math.inf if best.threshold is None else best.threshold
        cost = prices.cost_at(1 - NORMAL.cdf(threshold), 1 - NORMAL.cdf(threshold - shift))
        checks = ((auc, intervals.logit), (auc, intervals.delong), (cost, outlook.cost_interval))
        covered += [low <= truth <= high for truth, (low, high) in checks]
    return [100 * each / trials for each in covered]


def main(trials: int) -> bool:
    settings = list(product((100, 1000, 10_000), (Fraction(1, 2), Fraction(1, 20)), (0.7, 0.85, 0.95)))
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with multiprocessing.get_context("spawn").Pool() as pool:
        results = pool.starmap(coverage, [(*each, trials) for each in settings], chunksize=1)
    print("| Rows | Positives | True AUC | AUC, logit | AUC, DeLong | Cost |\n|--:|--:|--:|--:|--:|--:|")
    holds = True
    for (rows, prevalence, auc), (logit, delong, cost) in zip(settings, results, strict=True):
        misses = rows * prevalence >= 50 and not (93 <= logit <= 97 and 93 <= cost <= 97)
        holds &= not misses
        setting = f"| {rows:,} | {int(rows * prevalence):,} | {auc} |"
        print(f"{setting} {logit:.1f} | {delong:.1f} | {cost:.1f} |{' MISS' * misses}")
    return holds


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if sys.argv[1:] else TRIALS))
