"""Suggests roles from the columns' names and values. The user always confirms them."""

import re
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from engine.arrays import Floats
from engine.data import limits
from engine.data.class_columns import whole_sets
from engine.data.dataset import Column, Dataset, Flag, NumberColumn, name_words, normalize_name
from engine.data.labelled_rows import holds_predictions
from engine.data.options import Kind
from engine.data.roles import ClassScore, ModelColumn, Role, Roles
from engine.data.rows.row_roles import with_row_roles
from engine.data.values import numbers
from engine.data.values.classes import Classes, classes_in, conventional_positive
from engine.refusal import Refusal

_LOOKED_AT = 5000
_MAX_SUGGESTED = 12
_FOLLOWS_FROM = 0.5
_MAX_BESIDE_MARKERS = 7
"""With more columns than this and none like a score, a table holds features to learn from."""


def _vocabulary(words: str) -> frozenset[str]:
    return frozenset(words.split())


_LABEL = _vocabulary("label labels target y outcome class truth true actual gt response diagnosis observed")
_EVENT = _vocabulary(
    "is fraud churn churned default spam survived disease event status result died species digit"
)
_PREDICTION = _vocabulary("pred predicted prediction predictions hat yhat flag flagged decision rule alert")
_TRUTH = _vocabulary("y true truth actual actuals observed target gt")
_ESTIMATE = _vocabulary("pred preds predicted prediction predictions hat yhat forecast fitted")
_PROBABILITY = _vocabulary("p prob probs proba probability")
_SCORE = _vocabulary(
    "score scores s prob probs proba probability p logit logits margin risk model oof confidence "
    "xgb xgboost lgbm lightgbm gbm catboost forest rf svm svc logistic logreg lr knn nn mlp bayes tree"
)
_BOOKKEEPING = _vocabulary(
    "id ids uid uuid key index idx row fold folds kfold cv split seed repeat unnamed no nr"
)
_CONTEXT = _vocabulary("age year month day date time timestamp zip postcode sex gender weight amount price")


def suggest_roles(dataset: Dataset) -> Roles:
    """The likeliest label with its positive class and its models, or else a number to predict."""
    profiles = [column for column in dataset.columns if _label_merit(column) > 0 and not _is_unused(column)]
    split = with_row_roles(dataset, Roles()).split
    profiles = [column for column in profiles if column.name != split]
    ends = dataset.columns[:1] + dataset.columns[-1:]
    label = max(reversed(profiles), key=lambda each: (_label_merit(each), each in ends), default=None)
    if dataset.marked_label and dataset.column(dataset.marked_label).kind is Kind.CATEGORY:
        label = dataset.column(dataset.marked_label)
    roles = Roles()
    if label is not None:
        roles = with_suggested_models(dataset, Roles(label.name, conventional_positive(_class_names(label))))
    number = _predicted_number(dataset)
    is_rivalled = label is not None and label is not number and bool(name_words(label) & (_LABEL | _EVENT))
    if number and not is_rivalled and not roles.class_scores:
        return with_row_roles(dataset, Roles(target=number.name))
    return roles if label else with_row_roles(dataset, roles)


def _predicted_number(dataset: Dataset) -> Column | None:
    """As `y_true` beside `y_pred`, where the predictions are neither its classes nor their probabilities."""
    columns = [each for each in dataset.columns if isinstance(each, NumberColumn)]
    estimates = [
        each for each in columns if name_words(each) & _ESTIMATE and not name_words(each) & _PROBABILITY
    ]
    for truth in (each for each in columns if name_words(each) & _TRUTH and not name_words(each) & _ESTIMATE):
        values = np.unique(_first_numbers(truth))
        is_fine = _has_fractions(truth) or len(values) > limits.MAX_CLASSES
        if len(values) > 2 and any(
            is_fine or (_has_fractions(each) and np.abs(_first_numbers(each)).max() > 1) for each in estimates
        ):
            return truth
    return None


def with_suggested_models(dataset: Dataset, roles: Roles) -> Roles:
    """Suggests the models that go with a label and its positive class, and what a row is."""
    # What a row is depends on whether there are models, and its columns are no models.
    supposed = with_row_roles(dataset, replace(roles, models=(ModelColumn(roles.label or ""),)))
    return with_row_roles(dataset, _with_models(dataset, roles, supposed.row_columns))


def _with_models(dataset: Dataset, roles: Roles, taken: Collection[str]) -> Roles:
    others = [column for column in dataset.columns if column.name != roles.label]
    classes = _classes(dataset.column(roles.label)) if roles.label else None
    others = [
        column for column in others if column.name not in taken and not _is_bookkeeping(column, dataset)
    ]
    others = [column for column in others if not _is_unused(column)]

    predictions = [column for column in others if classes and _is_prediction(column, classes)]
    numeric = [
        column
        for column in others
        if column not in predictions
        and (len(np.unique(_first_numbers(column))) > 2 or name_words(column) & (_SCORE | _PREDICTION))
        and len(_first_numbers(column))
        and not (classes and _speaks_for_another_class(column, classes, roles.positive))
    ]
    evident = [column for column in numeric if _is_evident_score(column)]
    roles = replace(roles, class_scores=())
    if classes and roles.positive is None and classes.are_many:
        sets = _class_scores(others, classes)
        if sets or predictions or not any(name_words(column) & _SCORE for column in evident):
            guesses = tuple(ModelColumn(column.name, Role.PREDICTION) for column in predictions)
            return replace(roles, models=guesses, class_scores=sets)
    named = [column for column in evident if name_words(column) & (_SCORE | _PREDICTION)]
    is_wide = len(others) > _MAX_BESIDE_MARKERS or dataset.marked_label is not None
    # Features are often scaled to lie from 0 to 1, and then there are a great many.
    is_scaled = dataset.marked_label is not None or len(evident) > _MAX_SUGGESTED
    if is_wide and not predictions and (not evident or (is_scaled and not named)):
        return replace(roles, models=())
    plausible = [
        column
        for column in numeric
        if column in evident
        or not (name_words(column) & _CONTEXT or (classes and _recodes_label(column, classes)))
    ]
    if evident or predictions:
        fractional = [column for column in plausible if column in evident or _has_fractions(column)]
        plausible = fractional if len(fractional) <= len(evident) + 3 else evident
    models = [
        ModelColumn(column.name, Role.PREDICTION if column in predictions else Role.HIGHER)
        for column in others
        if column in predictions or column in plausible
    ]
    return replace(roles, models=tuple(models[:_MAX_SUGGESTED]))


def _is_unused(column: Column) -> bool:
    """By the file's own word. A meta attribute may well be a score, since Orange saves predictions so."""
    return column.flag in (Flag.IGNORE, Flag.WEIGHT)


def _class_scores(columns: list[Column], classes: Classes) -> tuple[ClassScore, ...]:
    """Columns named after the classes that add up to 1, or that are named like scores too."""
    values = {each.name: each.values[:_LOOKED_AT] for each in columns if isinstance(each, NumberColumn)}
    if len(values) < len(classes.names):
        return ()
    found = []
    for name, own in Roles(class_scores=whole_sets(list(values), classes.names)).score_sets.items():
        totals = np.sum([np.clip(values[each.column], -9, 9) for each in own], axis=0)
        if set(name.split()) & (_SCORE - {"scores"} | _PREDICTION) or np.mean(np.abs(totals - 1) < 0.1) > 0.5:
            found += own
    return tuple(found)


def _classes(column: Column) -> Classes | None:
    try:
        return classes_in(column, True)
    except Refusal:
        return None


def _class_names(column: Column) -> tuple[str, ...]:
    classes = _classes(column)
    return classes.names if classes else ()


def _first_numbers(column: Column) -> Floats:
    """Also from a column of scores that a stray word turned into text, so that the word gets reported."""
    if isinstance(column, NumberColumn):
        values = column.values[:_LOOKED_AT]
    else:
        values, strays = numbers.parse(column.text[:_LOOKED_AT], column.decimal or ".")
        is_mostly_numbers = strays is not None and strays.sum() <= max(1, len(values) // 20)
        if not is_mostly_numbers and column.decimal is not None:
            return np.empty(0)
    return values[~np.isnan(values)]


def _label_merit(column: Column) -> float:
    words = name_words(column)
    first = {
        normalize_name(str(value))
        for value in column.arrow(slice(_LOOKED_AT)).drop_null().unique()[:250].to_pylist()
    }
    values = [value.removesuffix(".0") for value in first if not numbers.is_missing_word(value)]
    named = (4 if words & _LABEL else 0) + (2 if words & _EVENT else 0)
    if len(values) != 2 and not (
        named
        and 0 < len(values) <= (100 if column.kind is Kind.CATEGORY or words & {"label", "class"} else 20)
    ):
        return 0
    points: float = named
    if len(values) == 2:
        points += 3
    if conventional_positive(values):
        points += 1
    if words & _PREDICTION:
        points -= 4.5
    if words & (_BOOKKEEPING | _CONTEXT | _SCORE):
        points -= 2
    return max(0.1, points)


def _has_fractions(column: Column) -> bool:
    values = _first_numbers(column)
    return bool(np.any(values != np.floor(values)))


def _is_bookkeeping(column: Column, dataset: Dataset) -> bool:
    """An id, a row number or a fold number."""
    if _has_fractions(column) or (name_words(column) & _SCORE and not name_words(column) & _BOOKKEEPING):
        return False
    is_unnamed_first = column.name == "column 1" and bool(dataset.settled.header_row)
    if (
        name_words(column) & _BOOKKEEPING
        or is_unnamed_first
        or re.search("(id|fold)$", normalize_name(column.name))
    ):
        return True
    values = _first_numbers(column)
    distinct = np.unique(values)
    if len(values) < 8 or not np.isfinite(distinct).all():
        return False
    is_run = distinct[-1] - distinct[0] == len(distinct) - 1
    if len(distinct) == len(values):
        return bool(is_run or len(values) >= 100 or np.all(np.diff(values) > 0))
    sizes = np.unique_counts(values).counts
    return bool(
        is_run and distinct[0] in (0, 1) and 2 < len(distinct) <= 20 and np.ptp(sizes) <= 1 < sizes.min()
    )


def _is_prediction(column: Column, classes: Classes) -> bool:
    if not holds_predictions(column, classes):
        return False
    # Many features are 0/1 or yes/no, so those need a telling name too.
    names = _class_names(column)
    shared = [name for name in names if classes.find(name) is not None and not numbers.is_number(name)]
    # Columns that are coded by letters share some by chance.
    shares_a_word = any(len(name) > 1 for name in shared) or len(shared) == len(names) == len(classes.names)
    return bool(name_words(column) & (_PREDICTION | _SCORE)) or (
        shares_a_word and not conventional_positive(names)
    )


def other_scores(dataset: Dataset, roles: Roles, model: Floats) -> set[str]:
    """The columns that hold some other model's output, though they have no role.

    Such a column is named or valued like a score, and if it is only one of the two it follows `model`.
    """
    classes = _classes(dataset.column(roles.label)) if roles.label else None
    found = set()
    for column in (each for each in dataset.columns if roles.of(each.name) is Role.OTHER):
        is_named = bool(name_words(column) & (_SCORE | _PREDICTION))
        if name_words(column) & _ESTIMATE and classes and holds_predictions(column, classes):
            found.add(column.name)
        elif isinstance(column, NumberColumn) and len(_first_numbers(column)):
            signs = is_named + _looks_like_probabilities(column)
            if signs == 2 or (signs and _follows(column.values[:_LOOKED_AT], model[:_LOOKED_AT])):
                found.add(column.name)
    return found


def _follows(values: Floats, model: Floats) -> bool:
    known = ~(np.isnan(values) | np.isnan(model))
    ranks = [np.unique(each[known], return_inverse=True)[1] for each in (values, model)]
    return all(each.any() for each in ranks) and abs(np.asarray(np.corrcoef(ranks))[0, 1]) >= _FOLLOWS_FROM


def _looks_like_probabilities(column: Column) -> bool:
    values = _first_numbers(column)
    return bool(values.min() >= 0 and values.max() <= 1 and _has_fractions(column))


def _is_evident_score(column: Column) -> bool:
    return bool(name_words(column) & (_SCORE | _PREDICTION)) or _looks_like_probabilities(column)


def _speaks_for_another_class(column: Column, classes: Classes, positive: str | None) -> bool:
    """Such as `prob_Good` where Poor is positive."""
    words = name_words(column)
    named = {name for name in classes.names if normalize_name(name) in words}
    is_probability = bool(words & _PROBABILITY)
    return is_probability and positive is not None and bool(named) and positive not in named


def _recodes_label(column: Column, classes: Classes) -> bool:
    """A few values that each fix the class, like the scale from which the label was cut."""
    if not isinstance(column, NumberColumn) or len(classes.codes) < 50:
        return False
    values = column.values[:_LOOKED_AT]
    codes = classes.codes[:_LOOKED_AT]
    distinct = np.unique(values)
    return len(distinct) <= 10 and all(len(np.unique(codes[values == value])) <= 1 for value in distinct)
