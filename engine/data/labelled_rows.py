"""Reads the label and the models' columns under their roles, and builds the evaluation set of them."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Floats
from engine.data.baskets.transactions import transactions_in
from engine.data.dataset import Column, Dataset, NumberColumn, TextColumn, unused_name
from engine.data.evaluation_set import EvaluationSet, LabelledRows, judged_set
from engine.data.gaps import harm_of_leaving_out
from engine.data.limits import check_models
from engine.data.multiclass_set import imported_multiclass_set
from engine.data.predictions import note_on, scores_of
from engine.data.roles import Role, Roles, check_one_role_each
from engine.data.rows.row_costs import (
    can_rank_by_expected_loss,
    expected_loss_name,
    expected_losses,
    row_costs_of,
)
from engine.data.rows.row_facts import masses_of
from engine.data.rows.splits import split_of
from engine.data.target import positive_class_of
from engine.data.values.censored import numbers_and_strays, without_signs
from engine.data.values.classes import classes_in
from engine.data.values.kinds import numbers_in, with_words_left_out
from engine.formatting import join_words, quoted, truncate
from engine.progress import Progress, no_progress
from engine.refusal import Refusal, Remedy


def build_evaluation_set(
    dataset: Dataset, roles: Roles, progress: Progress = no_progress, like: EvaluationSet | None = None
) -> EvaluationSet:
    """Checks the roles against the data, and builds every model's curve on the rows that are judged.

    A connected source counts all its rows, if it has the columns. A curve of `like` that would come out the
    same is shared.
    """
    if like and like.counted and like.dataset.columns == dataset.columns and like.roles == roles:
        return like
    if dataset.relation is not None:
        from engine.data.sources.counting import count_rows, is_in_the_source
        from engine.data.sources.counts import counted_set

        if is_in_the_source(dataset, spelled := _spelled_as_in(dataset, roles)):
            return counted_set(dataset, spelled, count_rows(dataset, spelled, progress))
    return judged_set(labelled_rows(dataset, roles), progress, like)


def labelled_rows(dataset: Dataset, roles: Roles) -> LabelledRows:
    """Every row's class, scores and mass. It refuses roles that do not fit the data."""
    roles = _spelled_as_in(dataset, roles)
    numeric = [model.name for model in roles.models if model.role is not Role.PREDICTION]
    if dataset.options.leave_out_bad_rows:
        dataset = with_words_left_out(
            dataset, [*numeric, *(each or "" for each in (roles.count, roles.weight, *roles.cost_columns))]
        )
    label = dataset.column(roles.label or "")
    scores = {name: _scores_in(dataset.column(name), label, dataset) for name in numeric}
    classes = classes_in(label, roles.ignore_case)
    if len(classes.names) > 2 and scores:
        # A footer or a remark in the label's column has no score, and makes no third class.
        scored = classes.seen_in(~np.logical_and.reduce([np.isnan(values) for values in scores.values()]))
        classes = scored if len(scored.names) == 2 else classes
    positive_class = positive_class_of(label, classes, roles, dataset)
    negative_classes = tuple(name for name in classes.names if name != positive_class)
    roles = replace(roles, positive=positive_class)
    derived = [model for model in roles.models if model.role is not Role.HIGHER or model.beside]
    scores |= {model.name: scores_of(model, dataset, classes, roles) for model in derived}

    masses = masses_of(dataset, roles)
    has_class = classes.codes >= 0
    # A row without a label is not laid at a model's door too.
    gaps = {label.name: ~has_class} | {name: np.isnan(values) & has_class for name, values in scores.items()}
    notes = [note for model in roles.models if (note := note_on(model, dataset, classes, roles))]
    notes += [note for name in numeric if (note := _note_on_limits(dataset.column(name), scores[name]))]
    if len(negative_classes) > 1:
        together = join_words([quoted(name) for name in negative_classes], most=12)
        notes.append(f"Counted together as negative: {together}.")
    is_positive = classes.rows_of(classes.find(positive_class))
    costs = row_costs_of(dataset, roles, (is_positive, has_class & ~is_positive), masses)
    lacking = masses.gaps | (costs.gaps if costs else {})
    by_expected_loss = {} if costs is None or costs.hindsight else _by_expected_loss(dataset, roles, scores)
    scores |= {name: expected_losses(scores[base], dataset, roles) for name, base in by_expected_loss.items()}
    if costs and costs.hindsight:
        notes.append(
            f"Only one class has amounts in {truncate(costs.hindsight)}, "
            "so it cannot be known in advance and ranks no case."
        )
    return LabelledRows(
        dataset=dataset,
        roles=roles,
        positive_class=positive_class,
        negative_classes=negative_classes,
        is_positive=is_positive,
        is_labelled=np.logical_and.reduce([has_class, *(~each for each in lacking.values())]),
        scores=scores,
        masses=masses,
        gaps=gaps | lacking,
        notes=tuple(notes),
        costs=costs,
        by_expected_loss=by_expected_loss,
    )


def evaluation_set_for(
    dataset: Dataset, roles: Roles, progress: Progress = no_progress
) -> EvaluationSet | None:
    """Checks any roles against the data. Only models of two classes make an evaluation set."""
    if roles.is_baskets:
        transactions_in(dataset, roles, progress)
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
    for name in filter(None, roles.cost_columns):
        check_one_role_each([name, roles.label, *(model.name for model in models)])
    return replace(roles, models=models)


def _scores_in(column: Column, label: Column, dataset: Dataset) -> Floats:
    """Words in place of scores are not to be left out if they stand for much of one class."""
    try:
        return numbers_in(column, dataset)
    except Refusal as refusal:
        if not isinstance(column, TextColumn) or Remedy.LEAVE_OUT not in refusal.remedies:
            raise
        strays = numbers_and_strays(column.text, column.decimal or ".")[1]
        if strays is None or not (harm := harm_of_leaving_out(label.name, label.arrow(), strays)):
            raise
        remedies = [each for each in refusal.remedies if each not in (Remedy.LEAVE_OUT, Remedy.MISSING)]
        raise Refusal(f"{refusal.cause} {harm} Put numbers in their place.", *remedies) from None


def _by_expected_loss(dataset: Dataset, roles: Roles, scores: dict[str, Floats]) -> dict[str, str]:
    """The name of each ranking by expected loss, with the model whose probabilities it takes."""
    return {
        unused_name(expected_loss_name(model.name, roles), dataset): model.name
        for model in roles.models
        if model.role in (Role.HIGHER, Role.CONFIDENCE)
        and can_rank_by_expected_loss(scores[model.name], roles)
    }


def _note_on_limits(column: Column, scores: Floats) -> str:
    if isinstance(column, NumberColumn) and column.written is None:
        return ""
    ends = [int(np.argmax(scores == end.reduce(scores))) for end in (np.fmin, np.fmax)]
    cells = pa.chunked_array([[column.written_at(row).strip() or column.text_at(row) for row in ends]])
    beyond = [quoted(cell) for cell in cells.filter(pc.not_equal(cells, without_signs(cells))).to_pylist()]
    return (
        f"In {truncate(column.name)}, values such as {join_words(beyond)} rank at the ends." if beyond else ""
    )
