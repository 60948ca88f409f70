import numpy as np
import pytest

from engine.data import column_profiles
from engine.data.column_profiles import ExclusionReason
from engine.project.models.training_set import training_set_of
from tests.helpers import features_project

SIZE = 300
RANDOM = np.random.default_rng(0)
LABEL = RANDOM.integers(0, 2, SIZE)
NOISE = RANDOM.normal(size=SIZE)


def profile(values, name="x"):
    return training_set_of(features_project(y=LABEL, **{name: values}).data).profiles[0]


@pytest.mark.parametrize(
    ("name", "values", "flaw"),
    [
        ("x", np.arange(SIZE), ExclusionReason.ID),
        ("x", 1000 + RANDOM.permutation(SIZE), ExclusionReason.ID),
        ("x", np.sort(RANDOM.permutation(400)[:SIZE]), ExclusionReason.ID),
        ("CustomerId", RANDOM.permutation(10**6)[:SIZE], ExclusionReason.ID),
        ("x", [f"name {n % 290}" for n in range(SIZE)], ExclusionReason.ID),
        ("x", 1 - LABEL, ExclusionReason.COPY),
        ("x", np.where(LABEL, "Yes", np.where(NOISE > 0, "no", "NO")).tolist(), ExclusionReason.COPY),
        ("x", np.where(NOISE > 1, np.nan, 2.5 * LABEL), ExclusionReason.COPY),
        ("x", ["x" if y else None for y in LABEL], ExclusionReason.COPY),
        ("x", np.full(SIZE, 3.0), ExclusionReason.CONSTANT),
        ("x", np.full(SIZE, np.nan), ExclusionReason.CONSTANT),
        ("income", np.sort(RANDOM.permutation(10**5)[:SIZE]), None),
        ("glycemic_index", RANDOM.permutation(10**5)[:SIZE], None),
        ("lipid", RANDOM.permutation(10**5)[:SIZE], None),
        ("patientid", RANDOM.permutation(10**5)[:SIZE], ExclusionReason.ID),
        ("x", 7 * np.arange(SIZE), ExclusionReason.ID),
        (
            "Result",
            np.where(LABEL, "caught (TP)", np.where(NOISE > 0, "false alarm (FP)", "cleared (TN)")).tolist(),
            ExclusionReason.SCORE,
        ),
        ("credit_score", RANDOM.random(SIZE), None),
        ("x", np.arange(SIZE) / 7, None),
        ("x", [f"town {n % 100}" for n in range(SIZE)], None),
        ("x", np.append(1 - LABEL[0], LABEL[1:]), None),
        ("x", LABEL * 10 + NOISE, None),
        ("x", LABEL * 2 + (NOISE > 0), None),
    ],
)
def test_what_is_no_feature_by_default(name, values, flaw):
    assert profile(values, name).exclusion is flaw


@pytest.mark.parametrize(
    ("values", "is_pointed_out"),
    [
        (-10 * LABEL + NOISE, True),
        (np.where(LABEL, NOISE, np.nan), True),
        ([f"grade {2 * y + (n > 0)}" for y, n in zip(LABEL, NOISE, strict=True)], True),
        (LABEL + NOISE, False),
        ([f"town {n % 140}" for n in range(SIZE)], False),
    ],
)
def test_a_column_that_nearly_separates_is_pointed_out(values, is_pointed_out):
    assert (profile(values).lone_auc is not None) is is_pointed_out


@pytest.mark.parametrize(("distinct", "is_an_id"), [(1, True), (0.92, True), (0.88, False), (0.001, False)])
def test_a_long_column_is_an_id_by_the_same_rule(distinct, is_an_id, monkeypatch):
    monkeypatch.setattr(column_profiles, "_MAX_LOOKED_AT", 10_000)
    rows = np.arange(12_000)
    values = rows % int(distinct * len(rows))
    project = features_project(
        y=rows % 11 < 5, order_id=values, text=np.char.add("a", values.astype(str)).tolist()
    )
    assert [each.exclusion is ExclusionReason.ID for each in training_set_of(project.data).profiles] == [
        is_an_id
    ] * 2


def test_a_copy_of_the_label_must_hold_to_the_last_row():
    label = np.arange(300_000) % 2
    project = features_project(y=label, copy=1 - label, nearly=np.append(label[:-1], 0))
    assert [each.exclusion for each in training_set_of(project.data).profiles] == [ExclusionReason.COPY, None]


def test_a_repeated_id_stays_but_is_offered_as_the_group():
    found = profile(np.arange(SIZE) // 4, "patient_id")
    assert (found.exclusion, found.may_be_a_group) == (None, True)
