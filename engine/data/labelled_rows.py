"""Reads the label and the models' columns under their roles, and builds the evaluation set of them."""

from dataclasses import replace

import numpy as np

from engine.arrays import Floats, frozen
from engine.data.baskets.transactions import transactions_in
from engine.data.dataset import Column, Dataset, TextColumn, normalize_name
from engine.data.evaluation_set import EvaluationSet, LabelledRows, judged_set
from engine.data.limits import check_models
from engine.data.multiclass_set import imported_multiclass_set
from engine.data.roles import Role, Roles, check_one_role_each
from engine.data.rows.row_facts import masses_of
from engine.data.rows.splits import split_of
from engine.data.target import positive_class_of
from engine.data.values import numbers
from engine.data.values.classes import Classes, classes_in, conventional_positive, polarity
from engine.data.values.kinds import numbers_in, with_words_left_out
from engine.formatting import join_words, quoted
from engine.progress import Progress, no_progress
from engine.refusal import Refusal, Remedy


def build_evaluation_set(
    dataset: Dataset, roles: Roles, progress: Progress = no_progress, like: EvaluationSet | None = None
) -> EvaluationSet:
    """Checks the roles against the data, and builds every model's curve on the rows that are judged.

    A curve of `like` that would come out the same is shared.
    """
    return judged_set(labelled_rows(dataset, roles), progress, like)


def labelled_rows(dataset: Dataset, roles: Roles) -> LabelledRows:
    """Every row's class, scores and mass. It refuses roles that do not fit the data."""
    roles = _spelled_as_in(dataset, roles)
    numeric = [model.name for model in roles.models if model.role is not Role.PREDICTION]
    if dataset.options.leave_out_bad_rows:
        dataset = with_words_left_out(dataset, [*numeric, roles.count or "", roles.weight or ""])
    label = dataset.column(roles.label or "")
    scores = {name: numbers_in(dataset.column(name), dataset) for name in numeric}
    classes = classes_in(label, roles.ignore_case)
    if len(classes.names) > 2 and scores:
        # A footer or a remark in the label's column has no score, and makes no third class.
        scored = classes.seen_in(~np.logical_and.reduce([np.isnan(values) for values in scores.values()]))
        classes = scored if len(scored.names) == 2 else classes
    positive_class = positive_class_of(label, classes, roles, dataset)
    negative_classes = tuple(name for name in classes.names if name != positive_class)
    for model in (model for model in roles.models if model.name not in scores):
        scores[model.name] = _predictions(dataset.column(model.name), dataset, classes, positive_class)

    masses = masses_of(dataset, roles)
    has_class = classes.codes >= 0
    # A row without a label is not laid at a model's door too.
    gaps = {label.name: ~has_class} | {name: np.isnan(values) & has_class for name, values in scores.items()}
    together = join_words([quoted(name) for name in negative_classes], most=12)
    return LabelledRows(
        dataset=dataset,
        roles=replace(roles, positive=positive_class),
        positive_class=positive_class,
        negative_classes=negative_classes,
        is_positive=classes.rows_of(classes.find(positive_class)),
        is_labelled=np.logical_and.reduce([has_class, *(~each for each in masses.gaps.values())]),
        scores=scores,
        masses=masses,
        gaps=gaps | masses.gaps,
        notes=(f"Counted together as negative: {together}.",) if len(negative_classes) > 1 else (),
    )


def evaluation_set_for(
    dataset: Dataset, roles: Roles, progress: Progress = no_progress
) -> EvaluationSet | None:
    """Checks any roles against the data. Only models of two classes make an evaluation set."""
    if roles.is_baskets:
        transactions_in(dataset, roles)
    split_of(dataset, roles)
    if roles.all_classes:
        imported_multiclass_set(dataset, roles, ())
        return None
    return (
        build_evaluation_set(dataset, roles, progress) if roles.label is not None and roles.models else None
    )


def _spelled_as_in(dataset: Dataset, roles: Roles) -> Roles:
    if roles.label is None:
        raise Refusal("Choose the column that holds the true label.")
    roles = roles.renamed(lambda name: dataset.column(name).name)
    models = tuple(dict.fromkeys(roles.models))
    if not models:
        raise Refusal("Choose at least one column of scores or predictions.")
    check_models(len(models))
    check_one_role_each([roles.label, *roles.row_roles.values(), *(model.name for model in models)])
    return replace(roles, models=models)


def holds_predictions(column: Column, label: Classes) -> bool:
    """Whether a column's values are the label's classes, by name or as another conventional pair."""
    first = column.arrow(slice(1000)).drop_null().unique()
    if len(first) > 3 * len(label.names) + 2:
        return False
    try:
        names = [name for name in classes_in(column, True).names if not numbers.is_missing_word(name)]
    except Refusal:
        return False
    known = sum(label.find(name) is not None for name in names)
    if isinstance(column, TextColumn) and known and not all(map(numbers.is_number, names)):
        return known * 2 >= len(names)
    return bool(names) and (known == len(names) or (not known and conventional_positive(names) is not None))


def _predictions(column: Column, dataset: Dataset, label: Classes, positive_class: str) -> Floats:
    predicted = classes_in(column, len({normalize_name(name) for name in label.names}) == len(label.names))
    is_pair = conventional_positive(label.names) is not None
    shares_a_name = any(label.find(name) is not None for name in predicted.names)
    scores = []
    for place, name in enumerate(predicted.names):
        if (found := label.find(name, predicted.names)) is not None:
            scores.append(float(label.names[found] == positive_class))
        elif normalize_name(name) == normalize_name(positive_class):
            scores.append(1.0)
        elif polarity(name) is not None and (is_pair or not shares_a_name):
            # Yes means positive, unless the label is a conventional pair whose other half was chosen.
            scores.append(float(polarity(name) == (not is_pair or polarity(positive_class))))
        elif label.names == (positive_class,) and len(predicted.names) <= 2:
            scores.append(0.0)
        elif dataset.options.leave_out_bad_rows:
            scores.append(np.nan)
        else:
            where = dataset.place(int(predicted.rows_of(place).argmax()))
            raise Refusal(
                f"The column {quoted(column.name)} predicts {quoted(name)} on {where}, "
                f"but the classes are {label.described()}.",
                Remedy.MISSING,
                Remedy.LEAVE_OUT,
            )
    values: Floats = np.array([*scores, np.nan])[predicted.codes]
    return frozen(values)
