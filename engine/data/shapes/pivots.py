"""Turns a table with a row for each model and case into one with columns for each model."""

import re
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np

from engine.arrays import Ints, frozen
from engine.data import limits, vocabulary
from engine.data.dataset import Column, Dataset, NumberColumn, Origin, name_words, normalize_name, words_of
from engine.data.options import Step, StepKind
from engine.data.roles import Role, Roles
from engine.data.rows.splits import names_a_part
from engine.data.shapes.columns import after_step, at_rows, differing, is_named_as_truth
from engine.data.shapes.ids import (
    could_be_id,
    first_repeat,
    first_row_of_each,
    id_codes,
    in_order_of_appearance,
    is_named_as_id,
)
from engine.data.values import numbers
from engine.data.values.cell_text import Spool
from engine.formatting import join_words, plural, quoted, truncate
from engine.progress import Progress, no_progress
from engine.refusal import Refusal, Remedy, attempt

_LOOKED_AT = 2000
_MAX_TRIED = 6
_MAX_GRID = 30
_MAX_COLUMNS = 200
_MODEL_NAME = re.compile(
    r"(model|method|algorithm|algo|learner|classifier|estimator|system|workflow|wflow|experiment|run|checkpoint)"
    r"(name|id|version|type)?|config"
)


def pivoted(
    dataset: Dataset, model_column: str, on: str | None = None, progress: Progress = no_progress
) -> Dataset:
    """Models come in order of appearance. Without `on`, the id is found."""
    column = dataset.column(model_column)
    if dataset.is_sample:
        raise Refusal(
            "A sample cannot pair the rows of several models. Give each model a column in a query.",
            Remedy.MEMORY,
        )
    models = id_codes(column, progress)
    if (models < 0).any():
        raise Refusal(f"{truncate(column.name)} names no model on {dataset.place(int(models.argmin()))}.")
    limits.check_models(int(models.max()) + 1)
    spellings = [normalize_name(column.text_at(row)) for row in first_row_of_each(models).tolist()]
    if len(set(spellings)) < len(spellings):
        models = in_order_of_appearance(np.array([spellings.index(each) for each in spellings])[models])
    names = [column.text_at(row) for row in first_row_of_each(models).tolist()]
    ids, cases = _cases(dataset, column, models, on, progress)
    first = first_row_of_each(cases)
    rows = np.full((len(names), len(first)), -1)
    progress(0)
    rows[models, cases] = np.arange(dataset.rows)

    spool = Spool()
    shared = []
    varying = []
    for own in (each for each in dataset.columns if each is not column):
        once = at_rows(own, _first_with_a_value(own, cases, first), spool, progress)
        if own in ids:
            shared.append(once)
            continue
        unlike = differing(own, at_rows(replace(once, written=None), cases, spool, progress))
        if unlike.any() and is_named_as_truth(own):
            raise _labels_differ(
                dataset, own, ids, int(unlike.argmax()), once.text_at(cases[unlike.argmax()])
            )
        is_output = name_words(own) & vocabulary.OUTPUT and not could_be_id(own)
        # The file's own row numbers differ too, and say nothing of a model.
        if (unlike.any() and not is_named_as_id(own)) or (is_output and len(names) == 1):
            varying.append(own)
        else:
            shared.append(once)
    if not varying:
        raise Refusal(f"No column differs between the models in {quoted(column.name)}.", Remedy.ON)
    limits.check_shape(len(first), len(shared) + len(names) * len(varying))
    origins = _origins(names, varying, shared)
    spread = [at_rows(own, own_rows, spool, progress) for own_rows, own in product(rows, varying)]
    wide = replace(
        dataset,
        columns=(
            *shared,
            *(replace(own, name=each.column) for own, each in zip(spread, origins, strict=True)),
        ),
        places=frozen(dataset.places[first]),
        origins=(
            *(each for each in dataset.origins if each.column in {own.name for own in shared}),
            *origins,
        ),
    )
    paired = f"by {join_words([truncate(each.name) for each in ids])}" if ids else "by their order"
    note = (
        f"The file has a row for each model and case: {plural(len(names), 'model')} in "
        f"{truncate(column.name)}, paired {paired}."
    )
    return after_step(wide, Step(StepKind.PIVOT, column.name, ids[0].name if len(ids) == 1 else ""), note)


def pivoted_if_evident(dataset: Dataset, progress: Progress = no_progress) -> Dataset:
    """Pivots a table if a column plainly names models, and the same cases come again for each."""
    if dataset.options.step(StepKind.PIVOT):
        return dataset
    for column in filter(_names_models, _few_valued(dataset)):
        wide = attempt(partial(pivoted, dataset, column.name, progress=progress))
        # Models that each scored other cases, or the makes of cars, are only a column.
        if not isinstance(wide, Refusal) and wide.rows <= 0.75 * dataset.rows:
            return wide
    return dataset


def doubtful_model_column(dataset: Dataset, roles: Roles) -> tuple[str, Refusal] | None:
    """A column that may name several models, though `pivoted_if_evident` left it, and the question to ask."""
    if dataset.options.step(StepKind.PIVOT):
        return None
    label = dataset.column(roles.label or roles.target or "")
    for column in (*_few_valued(dataset), *_hyperparameters(dataset)):
        if roles.of(column.name) is not Role.OTHER or column.name in roles.model_columns:
            continue
        name = quoted(column.name)
        if _names_models(column):
            wide = attempt(partial(pivoted, dataset, column.name))
            if isinstance(wide, Refusal) and _has_cases_twice(dataset, column):
                cause = f"{name} seems to name several models, whose rows cannot be paired. {wide.cause}"
                return column.name, Refusal(cause, Remedy.ON, Remedy.AS_CASES)
        elif roles.group is None and _may_name_models(column) and _repeats_cases(dataset, column, label):
            cause = f"Each case has a row for every value of {name}. Are those several models?"
            return column.name, Refusal(cause, Remedy.MODEL_COLUMN, Remedy.AS_CASES)
    return None


def _has_cases_twice(dataset: Dataset, column: Column) -> bool:
    """As far as can be told: an id comes again, or with no id, each model has as many rows."""
    if ids := [
        each for each in _id_candidates(dataset, column) if is_named_as_id(each) and not _is_row_number(each)
    ]:
        return any(id_codes(each).max() < 0.75 * dataset.rows for each in ids)
    sizes = np.bincount(id_codes(column) + 1)[1:]
    return bool(np.ptp(sizes) <= sizes.max() / 10)


def _few_valued(dataset: Dataset) -> list[Column]:
    """Any number that is not named for models is a feature."""
    if len(dataset.columns) > _MAX_COLUMNS or dataset.settled.lines:
        return []
    named = [each for each in dataset.columns if _MODEL_NAME.fullmatch("".join(words_of(each.name)))]
    texts = [each for each in dataset.columns if not isinstance(each, NumberColumn) and each not in named]
    return [
        each
        for each in (*filter(could_be_id, named), *texts)
        if (each in named or not each.missing)
        and 1 < len(_some_values(each)) <= min(limits.MAX_MODELS, dataset.rows / 2)
    ]


def _hyperparameters(dataset: Dataset) -> list[Column]:
    """A search over a grid may name its models only by a number, such as `mtry`."""
    if len(dataset.columns) > _MAX_COLUMNS or not any(map(is_named_as_id, dataset.columns)):
        return []
    columns = [
        each for each in dataset.columns if isinstance(each, NumberColumn) and not is_named_as_id(each)
    ]
    return [each for each in columns if 1 < len(_some_values(each)) <= _MAX_GRID and not each.missing]


def _some_values(column: Column) -> set[str]:
    """From both ends, since each model's rows often stand together."""
    ends = slice(_LOOKED_AT), slice(-_LOOKED_AT, None)
    return {
        str(value)
        for end in ends
        for value in column.arrow(end).unique()[: limits.MAX_MODELS + 1].to_pylist()
    }


def _names_models(column: Column) -> bool:
    if _MODEL_NAME.fullmatch("".join(words_of(column.name))):
        return True
    values = _some_values(column)
    return 2 * sum(not vocabulary.LEARNER.isdisjoint(words_of(each)) for each in values) > len(values)


def _may_name_models(column: Column) -> bool:
    is_other = name_words(column) & (
        vocabulary.FOLD | vocabulary.LABEL | vocabulary.OUTPUT | vocabulary.CONTEXT
    )
    return not is_other and not names_a_part(column.text_at(0).lower())


def _repeats_cases(dataset: Dataset, column: Column, label: Column) -> bool:
    for own in filter(is_named_as_id, _id_candidates(dataset, column)):
        cases = id_codes(own)
        if cases.min() < 0 or cases.max() >= dataset.rows / 2:
            continue
        models = id_codes(column)
        if (cases.max() + 1) * (models.max() + 1) <= 1.1 * dataset.rows and _pairs(cases, models):
            first = at_rows(replace(label, written=None), first_row_of_each(cases)[cases], Spool())
            return not differing(label, first).any()
    return False


def _cases(
    dataset: Dataset, column: Column, models: Ints, on: str | None, progress: Progress
) -> tuple[list[Column], Ints]:
    """The columns that name the cases, and each row's case."""
    candidates = [dataset.column(on)] if on else _id_candidates(dataset, column)
    folds = [
        each for each in dataset.columns if name_words(each) & vocabulary.BOOKKEEPING and could_be_id(each)
    ]
    choices = [[each] for each in candidates]
    # Repeated cross-validation scores a case once in each repeat.
    choices += [
        [each, fold] for each in candidates for fold in folds[:_MAX_TRIED] if fold not in (each, column)
    ]
    for ids in choices:
        codes = [id_codes(each, progress) for each in ids]
        if min(each.min() for each in codes) < 0:
            continue
        cases = codes[0] if len(ids) == 1 else in_order_of_appearance(codes[0] * dataset.rows + codes[1])
        if _pairs(cases, models) and (on or models.max() == 0 or cases.max() + 1 < dataset.rows):
            return ids, cases
    named = [each for each in candidates if on or is_named_as_id(each)]
    if fault := next(filter(None, (_fault_of(dataset, each, column, models) for each in named)), None):
        raise fault
    if apart := [each for each in named if each.name != "column 1" and not _is_row_number(each)]:
        return apart[:1], id_codes(apart[0])
    return [], _by_order(dataset, column, models)


def _id_candidates(dataset: Dataset, column: Column) -> list[Column]:
    others = [each for each in dataset.columns if each is not column and could_be_id(each)]
    others = [each for each in others if is_named_as_id(each) or not name_words(each) & vocabulary.OUTPUT]
    return sorted(others, key=lambda each: not is_named_as_id(each))[:_MAX_TRIED]


def _pairs(cases: Ints, models: Ints) -> bool:
    """Whether no model has two rows for a case."""
    is_taken = np.zeros((int(models.max()) + 1, int(cases.max()) + 1), dtype=bool)
    is_taken[models, cases] = True
    return int(np.count_nonzero(is_taken)) == len(cases)


def _fault_of(dataset: Dataset, ids: Column, column: Column, models: Ints) -> Refusal | None:
    cases = id_codes(ids)
    if cases.min() < 0:
        return Refusal(f"There is no {truncate(ids.name)} on {dataset.place(int(cases.argmin()))}.")
    if repeat := first_repeat(in_order_of_appearance(cases * (int(models.max()) + 1) + models)):
        return Refusal(
            f"The model {quoted(column.text_at(repeat[0]))} has the {truncate(ids.name)} "
            f"{quoted(ids.text_at(repeat[0]))} on {dataset.place(repeat[0])} and again on "
            f"{dataset.place(repeat[1])}.",
            Remedy.ON,
        )
    return None


def _is_row_number(column: Column) -> bool:
    return isinstance(column, NumberColumn) and bool(np.all(np.diff(column.values) == 1))


def _by_order(dataset: Dataset, column: Column, models: Ints) -> Ints:
    """With no id, the models' rows pair only if some column, such as the label, runs alike in each."""
    if np.ptp(np.bincount(models)) == 0:
        rows = np.argsort(models, kind="stable").reshape(int(models.max()) + 1, -1)
        codes = (id_codes(each)[rows] for each in dataset.columns if each is not column and could_be_id(each))
        if any(np.count_nonzero(np.diff(own[0])) > 1 and np.all(own == own[0]) for own in codes):
            cases = np.empty(dataset.rows, dtype=np.int64)
            cases[rows] = np.arange(rows.shape[1])
            return cases
    raise Refusal("No id pairs the models' rows, and nothing shows them to be in the same order.", Remedy.ON)


def _first_with_a_value(column: Column, cases: Ints, first: Ints) -> Ints:
    if not column.missing:
        return first
    filled = np.flatnonzero(numbers.mask_of(column.arrow().is_valid()))[::-1]
    rows = first.copy()
    rows[cases[filled]] = filled
    return rows


def _labels_differ(dataset: Dataset, label: Column, ids: list[Column], row: int, other: str) -> Refusal:
    case = f"The {truncate(ids[0].name)} {quoted(ids[0].text_at(row))}" if ids else "A case"
    return Refusal(
        f"{case} has the {truncate(label.name)} {quoted(label.text_at(row))} on {dataset.place(row)}, but "
        f"{quoted(other)} for another model.",
        Remedy.ON,
    )


def _origins(models: list[str], varying: list[Column], shared: list[Column]) -> list[Origin]:
    """A model's one column of scores takes its name."""
    fractional = [each for each in varying if not could_be_id(each)]
    named = [each for each in fractional if name_words(each) & vocabulary.OUTPUT]
    lone = next((own[0] for own in (varying, fractional, named) if len(own) == 1), None)
    used = {normalize_name(each.name) for each in shared}
    origins = []
    for model, own in product(models, varying):
        name = model if own is lone and not numbers.is_number(model) else f"{model} {own.name}"
        while normalize_name(name) in used:
            name = f"{name} {own.name}"
        used.add(normalize_name(name))
        origins.append(Origin(name, own.name, model))
    return origins
