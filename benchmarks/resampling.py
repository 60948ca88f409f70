"""2,000 resamples of one model on 100,000 rows, against a scikit-learn loop that does the same."""

from fractions import Fraction

import numpy as np
from sklearn.metrics import roc_curve

from benchmarks.common import fastest, finish, judge, scores
from engine.arrays import Floats, Mask
from engine.evaluation.costs import Costs, cheapest
from engine.evaluation.criteria import Criterion
from engine.evaluation.curve import build_curve
from engine.evaluation.uncertainty.bootstrap import BootstrapModel, bootstrap
from engine.evaluation.uncertainty.sampled_table import SampledTable

RESAMPLES = 2000


def with_isoline(positive: Mask, score: Floats) -> float:
    curve = build_curve(score, positive, ~positive)
    costs = Costs(Fraction(1), Fraction(1), Fraction(3, 10))
    best = cheapest(curve, costs).point
    models = [BootstrapModel(curve, score, best, Criterion(costs), SampledTable(best.table))]
    out_of_bag = bootstrap(models, (positive, ~positive), None, None, 0, RESAMPLES, 0).out_of_bag
    assert out_of_bag is not None
    return out_of_bag.cost


def with_a_loop(positive: Mask, score: Floats) -> float:
    random = np.random.default_rng(0)
    costs = []
    classes = np.flatnonzero(positive), np.flatnonzero(~positive)
    for _ in range(RESAMPLES):
        rows = np.concatenate([random.choice(own, len(own)) for own in classes])
        fpr, tpr, thresholds = roc_curve(positive[rows], score[rows])
        flagged = score >= thresholds[np.argmin(0.3 * (1 - tpr) + 0.7 * fpr)]
        unseen = np.bincount(rows, minlength=len(score)) == 0
        costs.append(0.3 * (1 - flagged[unseen & positive].mean()) + 0.7 * flagged[unseen & ~positive].mean())
    return float(np.mean(costs))


if __name__ == "__main__":
    labels, models = scores(100_000)
    found: list[float] = []
    (ours,) = fastest(lambda: found.append(with_isoline(labels, models["a"])))
    (peer,) = fastest(lambda: found.append(with_a_loop(labels, models["a"])), rounds=1)
    detail = f"{ours:.2f} s against {peer:.1f} s; out-of-bag cost {found[0]:.4f} against {found[-1]:.4f}"
    judge("resampling, speed-up", peer / ours, detail, least=20)
    finish()
