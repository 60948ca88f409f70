import numpy as np
import pytest

from engine.data import telling_columns
from engine.data.import_preview import make_preview
from engine.data.roles import Role, Roles

SIZE = 200
RANDOM = np.random.default_rng(0)
LABEL = RANDOM.integers(0, 2, SIZE)


def probability():
    return RANDOM.random(SIZE).round(4)


@pytest.fixture
def preview_of(read):
    def preview(roles=None, **columns):
        rows = [columns, *zip(*columns.values(), strict=True)]
        dataset = read("".join(",".join(map(str, row)) + "\n" for row in rows))
        return make_preview(dataset, roles, suggest_models=True)

    return preview


def models(preview):
    return {model.name: model.role for model in preview.roles.models}


def test_ids_and_folds_are_not_scores(preview_of):
    preview = preview_of(
        CustomerId=RANDOM.integers(0, 50, SIZE),
        k=np.arange(SIZE),
        ref=RANDOM.permutation(10**6)[:SIZE],
        fold=RANDOM.integers(0, 5, SIZE),
        part=np.arange(SIZE) % 5,
        y=LABEL,
        grade=RANDOM.integers(1, 6, SIZE),
        marker=RANDOM.normal(size=SIZE),
    )
    assert (preview.roles.label, preview.roles.positive) == ("y", "1")
    assert list(models(preview)) == ["grade", "marker"]


def test_the_label_is_told_from_predictions_and_features(preview_of):
    preview = preview_of(
        smoker=RANDOM.integers(0, 2, SIZE),
        y_pred=RANDOM.integers(0, 2, SIZE),
        y_true=LABEL,
        age=RANDOM.integers(20, 80, SIZE),
        xgb=probability(),
        n=RANDOM.integers(1, 900, SIZE),
    )
    assert (preview.roles.label, preview.roles.count) == ("y_true", "n")
    assert models(preview) == {"y_pred": Role.PREDICTION, "xgb": Role.HIGHER}


def test_a_probability_is_matched_to_its_class_by_name(preview_of):
    columns = {
        "outcome": np.where(LABEL, "Poor", "Good"),
        "prob_Good": probability(),
        "prob_Poor": probability(),
    }
    assert preview_of(**columns).lacks_positive
    assert list(models(preview_of(Roles("outcome", "Poor"), **columns))) == ["prob_Poor"]


def test_a_recoding_of_the_label_is_not_a_score(preview_of):
    preview = preview_of(
        outcome=LABEL, scale=LABEL * 3 + RANDOM.integers(0, 2, SIZE), marker=RANDOM.normal(size=SIZE)
    )
    assert list(models(preview)) == ["marker"]


def test_a_score_with_a_stray_word_is_still_suggested(preview_of):
    assert list(models(preview_of(y=LABEL, a=["high", *probability()[1:]], b=probability()))) == ["a", "b"]


@pytest.mark.parametrize(
    ("columns", "target"),
    [
        ({"y_true": [201.5, 199.2, 240.1, 180.9], "y_pred": [200.1, 201.7, 230.3, 188.8]}, "y_true"),
        ({"sex": [*"mfmf"], "Actual": [1, 5, 3, 4], "Predicted": [1.8, 4.2, 3.3, 3.9]}, "Actual"),
        ({"y_true": [0, 1, 2, 1], "y_pred": [0, 2, 2, 1]}, None),
        ({"y_true": [0, 1, 2, 1], "y_pred": [0.2, 0.9, 0.6, 0.1]}, None),
        ({"y_true": [0, 1, 0, 1], "y_pred": [-2.5, 3.1, 0.6, 1.1]}, None),
        ({"y": [0.5, 1.5, 2.5, 1.1], "fraud": [0, 1, 0, 1], "pred": [0.2, 0.9, 0.6, 0.1]}, None),
        ({"x": [0.1, 0.7, 0.2, 0.3], "y": [0.5, 1.5, 2.5, 1.1]}, None),
    ],
)
def test_a_number_beside_its_predictions_is_suggested_for_regression(preview_of, columns, target):
    assert preview_of(**columns).roles.target == target


def test_the_label_and_the_count_move_when_given_to_another_column():
    roles = Roles("a", "yes", count="b").assigned("c", Role.LOWER).assigned("b", Role.LABEL)
    assert [roles.of(name) for name in "abc"] == [Role.OTHER, Role.LABEL, Role.LOWER]
    assert (roles.positive, roles.count) == (None, None)


def measurements(*names):
    return {name: (RANDOM.normal(size=SIZE) + LABEL).round(2) for name in names}


def test_points_among_other_measurements_are_no_model(preview_of):
    points = {"GRE Score": RANDOM.integers(290, 320, SIZE) + 15 * LABEL}
    assert not models(preview_of(**points, **measurements(*"abcdefgh"), outcome=LABEL))
    assert list(models(preview_of(**points, age=RANDOM.integers(20, 80, SIZE), outcome=LABEL))) == [
        "GRE Score"
    ]


def test_an_unnamed_flag_amid_measurements_is_no_label(preview_of):
    assert preview_of(**measurements(*"abcde"), Research=LABEL, **measurements("f")).roles.label is None
    assert preview_of(**measurements(*"abcdef"), Research=LABEL).roles.label == "Research"


def test_two_unconventional_classes_need_a_positive_one_even_without_models(preview_of):
    columns = {**measurements(*"abcdefghi"), "class": np.where(LABEL, "bad", "good")}
    assert not preview_of(**columns).is_ready
    assert preview_of(Roles("class", "bad"), **columns).is_ready


def test_among_thousands_of_columns_the_named_ones_and_those_of_text_are_looked_at(preview_of, monkeypatch):
    monkeypatch.setattr(telling_columns, "_MAX_COLUMNS", 10)
    monkeypatch.setattr(telling_columns, "_AT_AN_END", 2)
    middle = {"label": LABEL, "xgb": (0.6 * probability() + 0.3 * LABEL), "which": ["train", "test"] * 100}
    preview = preview_of(**measurements(*"abcde"), **middle, **measurements(*"fghij"))
    assert (preview.roles.label, list(models(preview)), preview.roles.split) == ("label", ["xgb"], "which")


def test_scores_that_json_holds_as_strings_are_a_model(read):
    rows = (f'{{"y": {y}, "score": "{score}"}}\n' for y, score in zip(LABEL, probability(), strict=True))
    assert list(models(make_preview(read("".join(rows)), None))) == ["score"]


def test_hundreds_of_numbered_columns_are_no_models(preview_of):
    sensors = {f"S{number}": probability() for number in range(2, 250)}
    assert list(models(preview_of(y=LABEL, xgb=0.6 * probability() + 0.3 * LABEL, **sensors))) == ["xgb"]
