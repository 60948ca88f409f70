"""Out-of-fold training, against scikit-learn's cross-validation of the same pipeline."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from benchmarks.common import fastest, finish, judge
from engine.data.dataset import Column, Dataset, NumberColumn, Source, TextColumn
from engine.data.roles import Roles
from engine.learning.classification.estimators import estimator_for
from engine.learning.classification.learners import OFFERED, Learner, settled
from engine.project.data import Data
from engine.project.models.training import train
from engine.project.project import Project

NUMBERS = [f"x{n}" for n in range(10)]
CATEGORIES = [f"kind{n}" for n in range(4)]
SLOW = (Learner.KNN, Learner.FOREST)


def table_of(rows: int, classes: int = 2) -> pd.DataFrame:
    """Ten numbers, one with gaps, and four categories of six values."""
    random = np.random.default_rng(0)
    numbers = random.normal(size=(rows, len(NUMBERS)))
    kinds = random.integers(0, 6, (rows, len(CATEGORIES)))
    pulls = np.column_stack((numbers, kinds == 0)) @ random.normal(
        size=(len(NUMBERS) + len(CATEGORIES), classes)
    )
    table = pd.DataFrame(numbers, columns=NUMBERS)
    table.loc[random.random(rows) < 0.05, "x0"] = np.nan
    table[CATEGORIES] = np.array(["ash", "beech", "cedar", "elm", "fir", "oak"])[kinds]
    return table.assign(y=(pulls / 2 + random.gumbel(size=pulls.shape)).argmax(axis=1))


def dataset_of(table: pd.DataFrame) -> Dataset:
    """New columns each time, so that nothing is kept from the round before."""
    columns: list[Column] = [NumberColumn(name, table[name].to_numpy(np.float64)) for name in (*NUMBERS, "y")]
    columns += [
        TextColumn(name, pa.chunked_array([pa.array(table[name])]).cast(pa.string())) for name in CATEGORIES
    ]
    return Dataset(Source("features"), tuple(columns), np.arange(2, len(table) + 2))


def pipeline_of(estimator: object) -> Pipeline:
    encoding = make_column_transformer(
        (make_pipeline(SimpleImputer(strategy="median", add_indicator=True), StandardScaler()), NUMBERS),
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), CATEGORIES),
    )
    return make_pipeline(encoding, estimator)


def peer_of(learner: Learner, cases: int) -> Any:
    """scikit-learn's estimator, with a learner's default settings."""
    settings = settled(learner, {}, cases)
    match learner:
        case Learner.BAYES:
            return GaussianNB()
        case Learner.LOGISTIC:
            return LogisticRegression(max_iter=5000)
        case Learner.KNN:
            return KNeighborsClassifier(settings["neighbours"])
    return estimator_for(learner, settings, cases, 0)


def compare(learner: Learner, rows: int) -> None:
    table = table_of(rows)
    estimator = peer_of(learner, rows * 4 // 5)
    method = "predict" if learner is Learner.LINEAR else "predict_proba"
    folds = StratifiedKFold(5, shuffle=True)
    ours, theirs = fastest(
        lambda: train(Project(Data(dataset_of(table), roles=Roles("y", "1"))), [learner]),
        lambda: cross_val_predict(pipeline_of(estimator), table, table["y"], cv=folds, method=method),
        rounds=2,
    )
    judge(
        f"training {learner.value} on {rows:,} rows",
        ours / theirs,
        f"{ours:.2f} s against {theirs:.2f} s",
        most=1.2,
    )


if __name__ == "__main__":
    for each in OFFERED:
        for size in (1000, 20_000 if each in SLOW else 200_000):
            compare(each, size)
    finish()
