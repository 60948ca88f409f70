from datetime import UTC, datetime

import numpy as np
import pytest

from engine.data.feature_columns import feature_columns_of
from engine.learning.classification.learners import Learner
from engine.project.models import training
from engine.refusal import Refusal
from tests.helpers import features_project

MOMENTS = [datetime(2023, 12, 31, 23, 5, tzinfo=UTC), datetime(2024, 2, 29, 0, 30, tzinfo=UTC)]


def dataset(**columns):
    return features_project(y=[0] * len(next(iter(columns.values()))), **columns).dataset


@pytest.mark.parametrize(
    "spelling",
    [
        "%Y-%m-%dT%H:%M:%SZ",
        "%Y/%m/%d %H:%M",
        "%d.%m.%Y %H:%M",
        "%m/%d/%y %I:%M %p",
        "%d %b %Y %H:%M+00:00",
        "%B %d, %Y %H:%M",
    ],
)
def test_dates_are_numbers_however_they_are_spelled(spelling):
    _, features = feature_columns_of(
        dataset(x=[*(each.strftime(spelling) for each in MOMENTS), "NA"]), ["x"], None
    )
    assert features.numbers[0] == pytest.approx(
        [*(each.timestamp() for each in MOMENTS), np.nan], abs=0.1, nan_ok=True
    )


def test_ambiguous_dates_are_refused_and_money_is_a_number():
    with pytest.raises(Refusal, match="day or the month first"):
        feature_columns_of(dataset(x=["01/02/2024", "03/04/2024"]), ["x"], None)
    assert feature_columns_of(dataset(x=["$5,125.73", "-$2"]), ["x"], None)[1].numbers[0].tolist() == [
        5125.73,
        -2,
    ]


def test_a_new_files_values_are_matched_or_reported():
    layout, known = feature_columns_of(
        dataset(a=["True", "False"] * 3, b=["01", "02"] * 3, c=range(6)), list("abc"), None
    )
    new = layout.columns_in(dataset(a=[1, 0] * 3, b=[1, 2, 1, 2, 1, 7], c=[np.nan] * 6))
    assert new[:5].categories.tolist() == known[:5].categories.tolist()
    assert [note.split(": ")[1] for note in layout.surprises(new, known[:], "new")] == [
        "b in 1 row.",
        "c in 6 rows.",
    ]
    with pytest.raises(Refusal, match='No value of "a"'):
        layout.surprises(layout.columns_in(dataset(a=["oui"] * 6, b=[1] * 6, c=range(6))), known[:], "new")


def test_copies_of_a_case_do_not_leak_between_folds():
    random = np.random.default_rng(0)
    columns = {"y": random.integers(0, 2, 150), "a": random.normal(size=150), "b": random.normal(size=150)}
    for project in (
        features_project(**{name: np.tile(own, 6) for name, own in columns.items()}),
        features_project(count="n", n=random.integers(5, 30, 150), **columns),
    ):
        assert training.train(project, [Learner.KNN]).evaluation_set.models[0].curve.auc < 0.7


def test_no_threshold_falls_between_rows_that_look_the_same():
    random = np.random.default_rng(0)
    smoker = random.integers(0, 2, 600)
    project = training.train(
        features_project(y=random.random(600) < 0.2 + 0.5 * smoker, x=smoker), [Learner.LOGISTIC]
    )
    assert len(np.unique(project.evaluation_set.models[0].scores)) == 2
