"""Permutation importances against scikit-learn's: their time, their agreement, and their claims on noise."""

import time

import numpy as np
import pandas as pd
from sklearn.inspection import permutation_importance
from sklearn.model_selection import StratifiedKFold

from benchmarks.common import finish, judge
from benchmarks.training import CATEGORIES, NUMBERS, dataset_of, peer_of, pipeline_of, table_of
from engine.analyses.training.importance import ANALYSIS, every_model
from engine.data.dataset import Dataset, NumberColumn, Source
from engine.data.roles import Roles
from engine.learning.classification.learners import Learner
from engine.project.data import Data
from engine.project.models.importances import REPEATS
from engine.project.models.training import train
from engine.project.project import Project

TRIALS = 200


def peer(table: pd.DataFrame, learner: Learner, scoring: str) -> dict[str, float]:
    names = [*NUMBERS, *CATEGORIES]
    x, y = table[names], table["y"]
    falls = []
    for learned, held in StratifiedKFold(5, shuffle=True, random_state=0).split(x, y):
        estimator = peer_of(learner, len(learned))
        fitted = pipeline_of(estimator).fit(x.iloc[learned], y.iloc[learned])
        if learner is Learner.FOREST:
            estimator.set_params(n_jobs=1)  # Threads would add to the peer's CPU time.
        found = permutation_importance(
            fitted, x.iloc[held], y.iloc[held], scoring=scoring, n_repeats=REPEATS, random_state=0
        )
        falls.append(found.importances_mean)
    return dict(zip(names, np.mean(falls, axis=0), strict=True))


def compare(learner: Learner, rows: int, classes: int) -> None:
    """Both sides fit five folds, and shuffle each feature five times in each."""
    table = table_of(rows, classes)
    roles = Roles("y", "1") if classes == 2 else Roles("y", all_classes=True)
    project = train(Project(Data(dataset_of(table), roles=roles)), [learner])
    start = time.process_time()
    (found,) = every_model(project)
    ours = time.process_time() - start
    expected = peer(table, learner, "roc_auc" if classes == 2 else "accuracy")
    theirs = time.process_time() - start - ours
    name = f"{learner.value} on {rows:,} rows of {classes} classes"
    judge(f"CPU time, {name}", ours / theirs, f"{ours:.2f} s against {theirs:.2f} s", most=1)
    gap = max(abs(each.mean - expected[each.feature]) for each in found.features)
    judge(f"largest gap in points, {name}", 100 * gap, "on other folds and shuffles", most=2)


def claims(rows: int, classes: int, per_group: int, signal: float) -> float:
    """The share of headlines that name a feature or, with a signal, the right one."""
    named = 0
    for trial in range(TRIALS):
        random = np.random.default_rng([trial, rows, classes])
        groups = np.arange(rows) // per_group
        y = random.integers(0, classes, rows)[groups]
        x = random.normal(size=(rows, 8))[groups] + 0.3 * random.normal(size=(rows, 8))
        x[:, 0] += signal * y
        values = {"y": y, "patient": groups, **{f"x{n}": x[:, n] for n in range(8)}}
        columns = tuple(NumberColumn(name, own.astype(np.float64)) for name, own in values.items())
        dataset = Dataset(Source("noise"), columns, np.arange(2, rows + 2))
        roles = Roles("y", "1" if classes == 2 else None, all_classes=classes > 2, group="patient")
        project = train(Project(Data(dataset, roles=roles)), [Learner.LOGISTIC])
        named += ("relies most on x0" if signal else "relies most on") in ANALYSIS.run(project).headline
    return named / TRIALS


if __name__ == "__main__":
    for case in (
        (Learner.LOGISTIC, 20_000, 2),
        (Learner.BOOSTING, 5000, 2),
        (Learner.FOREST, 2000, 2),
        (Learner.LOGISTIC, 10_000, 4),
    ):
        compare(*case)
    for design in ((100, 2, 1), (400, 2, 5), (300, 4, 3)):
        text = "{} rows, {} classes, {} to a group".format(*design)
        judge(f"% of headlines that name a feature on noise, {text}", 100 * claims(*design, 0), "", most=5)
    judge("% of headlines that name the planted feature", 100 * claims(200, 2, 1, 1), "200 rows", least=80)
    finish()
