"""The exact curve, its hull and its AUC on 10M scores, against scikit-learn and one sort."""

import numpy as np
from sklearn.metrics import roc_auc_score, roc_curve

from benchmarks.common import fastest, finish, judge, scores
from engine.evaluation.curve import build_curve


def compare(prevalence: float) -> None:
    positive, models = scores(10_000_000, prevalence)
    score = models["a"]
    ours, sort = fastest(lambda: build_curve(score, positive, ~positive), lambda: np.sort(score), rounds=7)
    (peer,) = fastest(lambda: (roc_curve(positive, score), roc_auc_score(positive, score)), rounds=2)
    name = f"curve, {prevalence:.0%} positive"
    judge(f"{name}, speed-up over scikit-learn", peer / ours, f"{ours:.3f} s against {peer:.2f} s", least=6)
    judge(f"{name}, time over np.sort", ours / sort, f"{ours:.3f} s against {sort:.3f} s", most=3)


if __name__ == "__main__":
    compare(0.5)
    compare(0.05)
    finish()
