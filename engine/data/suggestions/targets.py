"""Which column is a number to predict, and which columns predict it."""

import re
from dataclasses import dataclass

import numpy as np

from engine.data import vocabulary
from engine.data.dataset import Dataset, NumberColumn
from engine.data.suggestions.associations import correlation
from engine.data.suggestions.outputs import Outputs
from engine.data.suggestions.sample import SampledColumn
from engine.data.values.classes import FEW_CLASSES, are_measurements
from engine.formatting import truncate

_MAX_COMPARED = 200
_FAR_OFF = -3.0
_NO_MODEL = re.compile(r"x|p(05|10|25|75|90|95)")
_MODEL_WORDS = vocabulary.ESTIMATE | vocabulary.LEARNER


@dataclass(frozen=True)
class TargetChoice:
    """A number to predict, its predictions, and the reason for it."""

    column: SampledColumn
    predictions: list[SampledColumn]
    reason: str
    is_named: bool


def likely_target(dataset: Dataset, outputs: Outputs) -> TargetChoice | None:
    """One that is named as the truth, or that predictions are named for or lie nearest to."""
    columns = _numbers(outputs)
    estimates = [each for each in columns if _is_named_as_estimate(each)]
    others = [each for each in columns if each not in estimates and not each.is_named(vocabulary.SCORE)]
    named = [each for each in others if each.name == dataset.marked_label]
    named += [each for each in others if each.is_named(vocabulary.TRUTH)]
    named += [each for each in others if each.is_named(vocabulary.LABEL)]
    named += [each for each in others if each.words and any(each.words <= own.words for own in estimates)]
    for column in named:
        if (found := predictions_of(column, outputs)) and any(_is_no_class(column, each) for each in found):
            return TargetChoice(column, found, "Named as what is predicted", is_named=True)
    fits = {
        each: max(_r_squared(each, own) for own in estimates[:3])
        for each in others[:_MAX_COMPARED]
        if estimates
    }
    for column in sorted((each for each in fits if fits[each] >= 0.2), key=lambda each: -fits[each]):
        found = predictions_of(column, outputs)
        if not _is_a_blend(column, estimates) and any(_is_no_class(column, each) for each in found):
            return TargetChoice(
                column, found, f"{truncate(found[0].name)} lies nearest to it", is_named=False
            )
    for column in named:
        if column.name == dataset.marked_label:
            return TargetChoice(column, [], "The file marks it as what is predicted", is_named=True)
        # `x` and `y` may be a place, and a lone `target` from 0 to 1 is a submission.
        if (
            are_measurements(column.distinct)
            and column.words <= vocabulary.LABEL - {"y"}
            and len(outputs.columns) > 1
        ):
            return TargetChoice(column, [], "Named as what is predicted", is_named=False)
    return None


def predictions_of(target: SampledColumn, outputs: Outputs) -> list[SampledColumn]:
    """Columns that are named as predictions, or that lie as near to the target as a model's would."""
    numbers = _numbers(outputs)
    columns = [each for each in numbers if each.name != target.name][:_MAX_COMPARED]
    truths = [each.words - vocabulary.TRUTH for each in columns if each.is_named(vocabulary.TRUTH)]
    columns = [each for each in columns if each.words - vocabulary.ESTIMATE not in filter(None, truths)]
    fits = {each: _r_squared(target, each) for each in columns}
    named = [each for each in columns if _is_named_as_estimate(each)]
    # A model that is far off is still one, unless others are near.
    named = [each for each in named if fits[each] > _FAR_OFF] or [
        each for each in named if each.is_named(vocabulary.ESTIMATE)
    ]
    # Beside `actual` there are predictions, however poor. Beside `y` there may be only features.
    is_truth = target.is_named(vocabulary.TRUTH) and not outputs.is_wide
    unnamed = [
        each
        for each in columns
        if not (
            _is_named_as_estimate(each)
            or each.is_named_as_feature
            or each.is_named(vocabulary.TRUTH)
            or _NO_MODEL.fullmatch(each.name.casefold())
        )
        and (each.place > target.place or (is_truth and all(own.place < target.place for own in named)))
    ]
    near = [
        each
        for each in unnamed
        if (_FAR_OFF if is_truth else 0.5) <= fits[each] < 1 and correlation(each.values, target.values) > 0.1
    ]
    if not is_truth and len(near) < len(unnamed):
        near = []
    return [each for each in columns if each in near or each in named]


def _is_a_blend(column: SampledColumn, estimates: list[SampledColumn]) -> bool:
    """No truth is a weighted sum of the predictions."""
    table = np.array([each.values for each in (column, *estimates)])
    table = table[:, np.all(np.abs(table) < 1e100, axis=0)]
    if table.shape[1] <= 2 * len(table):
        return False
    fitted = np.linalg.lstsq(table[1:].T, table[0])[0] @ table[1:]
    return bool(np.var(table[0] - fitted) < 1e-4 * np.var(table[0]))


def _numbers(outputs: Outputs) -> list[SampledColumn]:
    in_sets = {each for own in outputs.sets for each in own.columns}
    return [
        each
        for each in outputs.columns
        if isinstance(each.whole, NumberColumn)
        and len(each.distinct) > 2
        and each not in in_sets
        and not each.is_beside_a_prediction
    ]


def _is_named_as_estimate(column: SampledColumn) -> bool:
    is_named = column.is_named(_MODEL_WORDS) or re.fullmatch(r"PRE_\d+|fit", column.name)
    return bool(is_named) and not column.is_named(vocabulary.PROBABILITY)


def _is_no_class(target: SampledColumn, prediction: SampledColumn) -> bool:
    """Whether the prediction is neither a class of the target nor a probability of one."""
    if prediction.has_fractions:
        return target.has_fractions or not prediction.is_from_0_to_1
    if target.has_fractions:
        return True
    hits = max(float(np.mean(prediction.values + shift == target.values)) for shift in (-1, 0, 1))
    return (
        len(target.distinct) > FEW_CLASSES
        and hits < 0.3
        and correlation(target.values, prediction.values) > 0.3
    )


def _r_squared(target: SampledColumn, prediction: SampledColumn) -> float:
    known = (np.abs(target.values) < 1e100) & (np.abs(prediction.values) < 1e100)
    if not known.any() or not (variance := np.var(target.values[known])):
        return -np.inf
    return float(1 - np.mean((target.values[known] - prediction.values[known]) ** 2) / variance)


def reason_for_prediction(column: SampledColumn, target: SampledColumn) -> str:
    """Why a column is taken for predictions of a number."""
    return (
        "Named as a prediction"
        if _is_named_as_estimate(column)
        else f"Its values lie near those of {truncate(target.name)}"
    )
