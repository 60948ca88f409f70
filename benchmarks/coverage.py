"""How often intervals cover a known truth, and the verdict's claims are true.

    .venv/bin/python -m benchmarks.coverage [claims] [TRIALS]

In the first table, which `claims` leaves out, negatives score N(0, 1) and positives N(d, 1). The true cost is
that of the threshold that each trial chose, which is what its user would go on to pay. A miss costs what
makes flagging nobody and everybody equally dear. No method was tuned on the populations of the other tables.
"""

import math
import multiprocessing
import os
import sys
from collections.abc import Callable
from fractions import Fraction
from itertools import product
from statistics import NormalDist
from typing import Any

import numpy as np

from benchmarks import claims
from benchmarks.populations import Population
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


def independent_cases(trials: int) -> bool:
    settings = list(product((100, 1000, 10_000), (Fraction(1, 2), Fraction(1, 20)), (0.7, 0.85, 0.95)))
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


def table(
    columns: str, simulate: Callable[..., claims.Row], designs: list[tuple[Any, ...]], trials: int
) -> bool:
    """Prints a line for each design, and says whether all meet their aim."""
    header = f"| File | Scores | Positives | True AUC | {columns} |"
    print(f"\n{header}\n{'|---' * (header.count('|') - 1)}|")
    with multiprocessing.get_context("spawn").Pool() as pool:
        rows = pool.starmap(simulate, [(*each, trials) for each in designs], chunksize=1)
    print("\n".join(line if holds else f"{line} MISS" for line, holds in rows), flush=True)
    return all(holds for _, holds in rows)


def verdicts(trials: int) -> bool:
    unequal = [
        (Population("skewed", 1.1, 0.25, 8, 0.6), 60),
        (Population("tied", 1.4, 0.35, 15, 0.3), 50),
        (Population("normal", 0.8, 0.15, 3, 0.7), 400),
        (Population("skewed", 1.5, 0.1, sampling="by class"), 2500),
        (Population("tied", 1.0, 0.25, sampling="uneven"), 2000),
        (Population("normal", 1.3, 0.3, 12, 0.4, "uneven"), 150),
    ]
    promising = [
        (Population("skewed", 1.6, 0.15), 1500),
        (Population("tied", 1.7, 0.25), 800),
        (Population("skewed", 1.8, 0.2, 8, 0.4), 300),
        (Population("normal", 1.7, 0.1, sampling="by class"), 4000),
    ]
    extreme = [
        (Population("skewed", 0.9, 0.15), 600, 100),
        (Population("tied", 1.1, 0.25), 300, 30),
        (Population("normal", 0.9, 0.01), 3000, 10),
        (Population("skewed", 0.6, 0.03), 1500, 3),
        (Population("normal", 1.0, 0.2, 6, 0.5), 100, 50),
    ]
    equal = [(Population("tied", 1.2, 0.2), 500), (Population("skewed", 0.9, 0.35, 8, 0.4), 80)]
    both = (False, True)
    holds = [
        table(
            "Judged on | AUC | Cost | Recall",
            claims.intervals,
            [(each, units * (1 + is_split), is_split) for each, units in unequal for is_split in both],
            trials,
        ),
        table(
            "Models | Recall | Precision | False alarms",
            claims.targets,
            [(*each, models) for each in promising for models in (1, 10)],
            trials // 2,
        ),
        table(
            "A miss costs | Judged on | Use | Use, of a losing rule",
            claims.losing_advice,
            [(*each, is_split) for each in extreme for is_split in both],
            trials // 2,
        ),
        table(
            "Models | Judged on | Clearly ahead",
            claims.false_leads,
            [
                (*each, *rivals)
                for each in equal
                for rivals in ((2, False), (10, False), (2, True), (10, True))
            ],
            trials // 4,
        ),
    ]
    return all(holds)


if __name__ == "__main__":
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    count = int(sys.argv[-1]) if sys.argv[-1].isdecimal() else TRIALS
    sys.exit(not all([("claims" in sys.argv) or independent_cases(count), verdicts(count)]))
