"""The rows on which models are compared: their classes, and each model's scores and curve."""

from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Floats, Ints, Mask, frozen
from engine.data.baskets.transactions import transactions_in
from engine.data.dataset import Column, Dataset, TextColumn, normalize_name
from engine.data.gaps import gaps_in_words, left_out_note, positives_note
from engine.data.limits import check_models
from engine.data.multiclass_set import imported_multiclass_set
from engine.data.roles import ModelColumn, Role, Roles, check_one_role_each
from engine.data.target import counts_in, positive_class_of
from engine.data.values import numbers
from engine.data.values.classes import Classes, classes_in, conventional_positive, polarity
from engine.data.values.kinds import numbers_in, with_words_left_out
from engine.evaluation.contingency import Contingency
from engine.evaluation.curve import Curve, build_curve
from engine.formatting import join_words, quoted
from engine.progress import Progress, no_progress
from engine.refusal import Refusal, Remedy


@dataclass(frozen=True, eq=False)
class ModelScores:
    """One model's score for each row, and its curve."""

    name: str
    role: Role
    scores: Floats
    """For every row of the data set. A prediction scores 1 for the positive class and 0 otherwise."""
    curve: Curve

    def flags(self, threshold: float | None, rows: Ints | slice = slice(None)) -> Mask:
        """Which of the rows a threshold flags. None flags nobody."""
        scores = self.scores[rows]
        if threshold is None:
            return np.zeros(len(scores), dtype=bool)
        return scores <= threshold if self.role is Role.LOWER else scores >= threshold


@dataclass(frozen=True, eq=False)
class EvaluationSet:
    """The labels, the counts and the models' scores, on the rows that have them all."""

    dataset: Dataset
    """The one to show: a score column in which words were left out is numbers here."""
    roles: Roles
    """With names spelled as in the data, and the positive class filled in."""
    positive_class: str
    negative_classes: tuple[str, ...]
    positive: Mask
    negative: Mask
    """A row that is left out is in neither mask."""
    counts: Ints | None
    models: tuple[ModelScores, ...]
    rows: int
    notes: tuple[str, ...]

    @property
    def left_out(self) -> int:
        return self.dataset.left_out(self.rows)

    @property
    def totals(self) -> Contingency:
        return self.models[0].curve.nobody.table


def build_evaluation_set(
    dataset: Dataset, roles: Roles, progress: Progress = no_progress, like: EvaluationSet | None = None
) -> EvaluationSet:
    """Checks the roles against the data, and builds every model's curve on the rows that all can score.

    A curve of `like` that would come out the same is shared.
    """
    roles = _spelled_as_in(dataset, roles)
    numeric = [model.name for model in roles.models if model.role is not Role.PREDICTION]
    if dataset.options.leave_out_bad_rows:
        dataset = with_words_left_out(dataset, [*numeric, roles.count or ""])
    label = dataset.column(roles.label or "")
    scores = {name: numbers_in(dataset.column(name), dataset) for name in numeric}
    classes = classes_in(label, roles.ignore_case)
    if len(classes.names) > 2 and scores:
        # A footer or a remark in the label's column has no score, and makes no third class.
        scored = classes.seen_in(~np.logical_and.reduce([np.isnan(values) for values in scores.values()]))
        classes = scored if len(scored.names) == 2 else classes
    positive_class = positive_class_of(label, classes, roles, dataset)
    is_positive = classes.rows_of(classes.find(positive_class))
    negative_classes = tuple(name for name in classes.names if name != positive_class)
    for model in (model for model in roles.models if model.name not in scores):
        scores[model.name] = _predictions(dataset.column(model.name), dataset, classes, positive_class)

    gaps = {label.name: classes.codes < 0} | {name: np.isnan(values) for name, values in scores.items()}
    counts = None
    if roles.count is not None:
        counts, gaps[roles.count] = counts_in(dataset.column(roles.count), dataset)
    used = ~np.logical_or.reduce(list(gaps.values()))
    # A row without a label is not laid at a model's door too.
    gaps |= {name: gaps[name] & ~gaps[label.name] for name in scores if gaps[name].any()}
    rows = int(np.count_nonzero(used))
    if not rows:
        raise Refusal(
            f"No row can be used, since each lacks a value: {gaps_in_words(gaps)}. Choose other columns."
        )
    if counts is not None and not counts[used].any():
        raise Refusal(f"The column {quoted(roles.count or '')} counts no cases: it is 0 in every row used.")

    positive = frozen(used & is_positive)
    negative = frozen(used & ~is_positive)
    models = []
    known = like.models if like and _has_the_cases(like, positive, negative, counts) else ()
    for done, model in enumerate(roles.models):
        progress(done / len(roles.models))
        own = scores[model.name]
        lower = model.role is Role.LOWER
        same = [each.curve for each in known if each.scores is own and each.role is model.role]
        curve = same[0] if same else build_curve(own, positive, negative, counts, lower=lower)
        models.append(ModelScores(model.name, model.role, own, curve))
    notes = dataset.notes
    if rows < dataset.rows:
        has_class = ~(gaps[label.name] | gaps[roles.count or label.name])
        sentences = (
            left_out_note(~used, gaps, dataset),
            positives_note(~used, has_class, is_positive, counts),
            "All models are compared on the same rows." if len(models) > 1 else "",
        )
        notes += (" ".join(filter(None, sentences)),)
    if len(negative_classes) > 1:
        notes += (
            "Counted together as negative: "
            f"{join_words([quoted(name) for name in negative_classes], most=12)}.",
        )
    roles = replace(roles, positive=positive_class)
    return EvaluationSet(
        dataset,
        roles,
        positive_class,
        negative_classes,
        positive,
        negative,
        counts,
        tuple(models),
        rows,
        notes,
    )


def evaluation_set_for(
    dataset: Dataset, roles: Roles, progress: Progress = no_progress
) -> EvaluationSet | None:
    """Checks any roles against the data. Only models of two classes make a sample."""
    if roles.is_baskets:
        transactions_in(dataset, roles)
    if roles.all_classes:
        imported_multiclass_set(dataset, roles, ())
        return None
    return (
        build_evaluation_set(dataset, roles, progress) if roles.label is not None and roles.models else None
    )


def _has_the_cases(
    evaluation_set: EvaluationSet, positive: Mask, negative: Mask, counts: Ints | None
) -> bool:
    pairs = (
        (evaluation_set.positive, positive),
        (evaluation_set.negative, negative),
        (evaluation_set.counts, counts),
    )
    return all(old is new or np.array_equal(np.asarray(old), np.asarray(new)) for old, new in pairs)


def _spelled_as_in(dataset: Dataset, roles: Roles) -> Roles:
    if roles.label is None:
        raise Refusal("Choose the column that holds the true label.")
    label = dataset.column(roles.label).name
    count = None if roles.count is None else dataset.column(roles.count).name
    models = tuple(dict.fromkeys(ModelColumn(dataset.column(m.name).name, m.role) for m in roles.models))
    if not models:
        raise Refusal("Choose at least one column of scores or predictions.")
    check_models(len(models))
    check_one_role_each([label, count, *(model.name for model in models)])
    return replace(roles, label=label, count=count, models=models)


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
