"""Which columns of numbers are scores of two classes, and which are features."""

import numpy as np

from engine.data import vocabulary
from engine.data.class_columns import matched
from engine.data.roles import Role
from engine.data.suggestions.associations import (
    CLEAR,
    TOO_FEW_TO_TELL,
    USEFUL,
    agreement,
    correlation,
    ranking,
)
from engine.data.suggestions.model_list import Models
from engine.data.suggestions.outputs import Outputs, codes_like
from engine.data.suggestions.sample import SampledColumn
from engine.data.suggestions.sampled_label import SampledLabel
from engine.data.values import numbers
from engine.data.values.classes import Classes
from engine.formatting import truncate

_FEW_MARKERS = 2
_NEARBY = 6


def add_scores(
    models: Models,
    scores: list[SampledColumn],
    free: list[SampledColumn],
    label: SampledLabel,
    outputs: Outputs,
) -> None:
    """The surest first, since a doubtful one is judged beside them. `free` have no role yet."""
    has_features = outputs.is_wide or any(each not in scores and each.is_graded for each in free)
    others = [each for each in outputs.columns if each.is_graded and models.uses([each])]
    for column in sorted(
        scores, key=lambda each: (not each.is_named(vocabulary.OUTPUT), not each.is_probability)
    ):
        named_for = _class_named_in(column, label)
        if twin := next((each for each in others if _says_the_same(column, each)), None):
            models.reasons[column.name] = f"The same model as {truncate(twin.name)}"
        elif of := predicted_class_of(column, label, outputs):
            reason = f"Never below a half, so it is the confidence of {truncate(of.name)}"
            models.add(column, reason, Role.CONFIDENCE, of.name)
        elif label.positive and named_for not in (None, label.positive):
            if len(label.names) == 2:
                models.add(
                    column, f"The probability of {truncate(named_for or '')}, the other class", Role.LOWER
                )
        elif not column.is_named(vocabulary.OUTPUT):
            is_cut = any(column in each.scores for each in outputs.derived.values())
            if is_cut or not has_features or _stands_with_the_models(column, scores, others, label):
                models.add(column, "Its values lie from 0 to 1")
        elif (has_features or others) and _may_be_a_feature(column, label) and not _is_useful(column, label):
            models.reasons[column.name] = "Named as a score, but it does not predict the label"
        else:
            models.add(column, "Named as a score")
        if models.uses([column]):
            others.append(column)


def without_features(
    scores: list[SampledColumn], free: list[SampledColumn], label: SampledLabel
) -> list[SampledColumn]:
    """For a table with no evident model. Among measurements, points such as `GRE Score` are one more."""
    measurements = [
        each for each in free if each.is_graded and not (each in scores or each.is_named_as_feature)
    ]
    if len(measurements) < 2:
        return scores
    return [each for each in scores if each.has_fractions or not _may_be_a_feature(each, label)]


def add_markers(models: Models, columns: list[SampledColumn], label: SampledLabel) -> None:
    """With few columns and no score, measurements are judged as they are, if they all speak for one class."""
    markers = []
    for column in (
        each
        for each in columns
        if each.is_graded and not each.is_named_as_feature and each.name not in models.reasons
    ):
        if _recodes(column, label.sampled):
            models.reasons[column.name] = "Each of its values fixes the label"
        else:
            markers.append(column)
    fits = [ranking(each.values, label.sides) for each in markers]
    direction = np.sign(sum(each.z for each in fits))
    are_alike = all(direction * each.strength > USEFUL / 2 for each in fits)
    if len(markers) <= _FEW_MARKERS or are_alike or len(label.sides) < TOO_FEW_TO_TELL:
        for column in markers:
            models.add(column, "A measurement, which is judged as a score")


def predicted_class_of(score: SampledColumn, label: SampledLabel, outputs: Outputs) -> SampledColumn | None:
    """The predicted class whose confidence a score is, if the rows bear that out.

    A confidence is higher where the prediction is right, for either class. A score does that for only one.
    """
    named = outputs.confidences.get(score)
    is_possible = score.is_probability and score.distinct[0] >= 0.495 and len(score.values) >= TOO_FEW_TO_TELL
    if len(label.names) != 2 or not (named or is_possible):
        return None
    ranks_the_label = abs(label.ranked_by(score.values).strength) >= 2 * USEFUL
    for column in (
        [named]
        if named
        else sorted(outputs.columns, key=lambda each: abs(each.place - score.place))[:_NEARBY]
    ):
        if column is label.column or (codes := codes_like(column, label.column)) is None:
            continue
        is_right = np.where(label.sides < 0, -1, codes == label.sampled.codes)
        zs = [
            ranking(score.values, np.where(codes == own, is_right, -1)).z
            for own in np.unique(codes[codes >= 0])
        ]
        is_borne_out = min(zs) >= (0 if ranks_the_label or not named else -2) and (named or sum(zs) >= CLEAR)
        if len(zs) > 1 and is_borne_out and (named or agreement(codes, label.sampled.codes).is_clear):
            return column
    return None


def _is_useful(column: SampledColumn, label: SampledLabel) -> bool:
    fit = label.ranked_by(column.values)
    return (fit.strength >= USEFUL and fit.is_clear) or len(column.values) < TOO_FEW_TO_TELL


def _may_be_a_feature(column: SampledColumn, label: SampledLabel) -> bool:
    """As `credit_score` may, and `svm_score` may not."""
    is_plain = column.words <= vocabulary.OUTPUT | label.column.words or any(map(str.isdecimal, column.words))
    return not (
        is_plain or column.is_probability or column.is_named(vocabulary.LEARNER | vocabulary.ESTIMATE)
    )


def _stands_with_the_models(
    column: SampledColumn, scores: list[SampledColumn], others: list[SampledColumn], label: SampledLabel
) -> bool:
    """Among features, a model's column lies beside the others or the label, and is roughly calibrated."""
    if not _is_useful(column, label):
        return False
    places = {each.place for each in scores if label.ranked_by(each.values).strength > 0}
    anchors = [each.place for each in others] or [label.column.place]
    is_beside = any(
        places.issuperset(range(min(column.place, each) + 1, max(column.place, each))) for each in anchors
    )
    means = [np.mean(label.sides[label.sides >= 0]), *(np.nanmean(each.values) for each in others)]
    is_calibrated = not label.positive or any(abs(np.nanmean(column.values) - mean) < 0.15 for mean in means)
    return is_beside and is_calibrated and (bool(others) or column.place > label.column.place)


def _class_named_in(column: SampledColumn, label: SampledLabel) -> str | None:
    """`prob_Good` names a class. `p1` may be the first of several models."""
    name = matched(column.name, label.names).class_name
    is_first_model = numbers.is_number(name or "0") and label.ranked_by(column.values).z > 0
    is_probability = column.is_probability and column.is_named(
        vocabulary.PROBABILITY | vocabulary.ESTIMATE | {"confidence"}
    )
    return name if name and is_probability and not is_first_model else None


def _says_the_same(column: SampledColumn, other: SampledColumn) -> bool:
    """A copy, a logit or a per cent, or the greater of a probability and its complement.

    Two probabilities that rank alike are two models, since one may be the other recalibrated.
    """
    if len(column.values) < TOO_FEW_TO_TELL / 2 or not other.is_probability:
        return False
    if not column.is_probability:
        return abs(correlation(column.values, other.values)) > 0.9999
    greater = np.maximum(other.values, 1 - other.values)
    is_greater = np.fmax.reduce(np.abs(column.values - greater)) < 0.011 and other.distinct[0] < 0.45
    return bool(is_greater or np.array_equal(column.values, other.values, equal_nan=True))


def _recodes(column: SampledColumn, label: Classes) -> bool:
    """A few values that each fix the class, like the scale from which the label was cut."""
    if len(label.codes) < TOO_FEW_TO_TELL or len(column.distinct) > 10:
        return False
    return all(len(np.unique(label.codes[column.values == value])) <= 1 for value in column.distinct)
