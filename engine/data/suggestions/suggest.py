"""The rules by which roles are suggested, in the order that they apply. Values count for more than names.

1. Ids and folds have no role (`sample`), since they would rank or part the rows by accident.
2. Columns that add up to 1 are one model's probabilities (`score_sets`), and not several models.
3. A column that follows from the scores is a prediction (`outputs`). As the label it would give an AUC of 1.
4. A score that is never below 1/k, beside a predicted class, is its confidence (`outputs`, `models`).
5. A number that others lie near is one to predict (`targets`). As a label it would have a class for each row.
6. The label is the column that the scores predict and are named for (`labels`), or else it is asked for.
7. Scores and predictions of that label are the models, and features are not (`models`).
8. What a row is comes last (`rows.row_roles`), since it depends on whether there are models.

What stays in doubt after that is in `questions`.
"""

from dataclasses import dataclass, field, replace

from engine.data.dataset import Dataset
from engine.data.roles import ModelColumn, Role, Roles
from engine.data.rows.row_roles import with_row_roles
from engine.data.suggestions.labels import choose_label, points_for_name
from engine.data.suggestions.models import suggest_models
from engine.data.suggestions.outputs import outputs_in
from engine.data.suggestions.sample import sampled
from engine.data.suggestions.targets import likely_target, predictions_of, reason_for_prediction
from engine.data.values.classes import classes_in, conventional_positive
from engine.progress import Progress, no_progress
from engine.refusal import Refusal, attempt

_ROW_REASONS = {
    Role.SPLIT: "Its values name training, validation or test rows",
    Role.GROUP: "Named for a person or an account, and its values repeat",
    Role.WEIGHT: "Named as a sampling weight",
    Role.COUNT: "Named as a count of cases",
    Role.TIME: "The only column of dates",
}


@dataclass(frozen=True)
class Suggestion:
    """Roles, the reason for each, and the question to ask if there is no clear label."""

    roles: Roles
    reasons: dict[str, str] = field(default_factory=dict)
    question: Refusal | None = None


def suggest(
    dataset: Dataset, given: Roles = Roles(), *, finds_rows: bool = True, progress: Progress = no_progress
) -> Suggestion:
    """The roles that are given, with a label or a number to predict if there is neither, and with its models.

    With `finds_rows`, also what a row is.
    """
    found = Suggestion(given) if given.label or given.target else suggest_label(dataset, given)
    roles = replace(found.roles, models=(), class_scores=(), predicted_numbers=())
    reasons = dict(found.reasons)
    # What a row is depends on whether there are models, and its columns are no models.
    supposed = roles
    if finds_rows:
        supposed = with_row_roles(dataset, replace(roles, models=(ModelColumn(""),)), progress=progress)
    if roles.target:
        target = sampled(dataset, roles.target)
        own = [
            each
            for each in predictions_of(target, outputs_in(dataset))
            if each.name not in supposed.row_columns
        ]
        roles = replace(roles, predicted_numbers=tuple(each.name for each in own))
        reasons |= {each.name: reason_for_prediction(each, target) for each in own}
    elif roles.label and (classes := _class_names(dataset, roles.label)):
        if roles.positive is None and not roles.all_classes:
            roles = replace(roles, positive=conventional_positive(classes))
        models = suggest_models(dataset, roles, supposed.row_columns)
        roles = replace(roles, models=tuple(models.columns), class_scores=tuple(models.class_scores))
        reasons |= models.reasons
    if finds_rows:
        roles = with_row_roles(dataset, roles, progress=progress)
        reasons |= {
            name: _ROW_REASONS[role] for role, name in roles.row_roles.items() if role not in given.row_roles
        }
    return Suggestion(roles, reasons, found.question)


def suggest_label(dataset: Dataset, given: Roles = Roles()) -> Suggestion:
    """The roles, with the label or else the number to predict."""
    outputs = outputs_in(dataset)
    if not outputs.columns:
        return Suggestion(given)
    label = choose_label(dataset, outputs)
    target = likely_target(dataset, outputs)
    points = (
        points_for_name(label.column)
        if label.column and not (target and label.column is target.column)
        else -1
    )
    if target and target.predictions:
        # Probabilities are of a class, if there is any that is named as a label.
        are_scores = all(each.is_from_0_to_1 for each in target.predictions)
        is_chosen = points < (1 if are_scores else 3 if target.is_named else 2)
    else:
        is_chosen = target is not None and (target.is_named or (points < 1 and not outputs.are_evident))
    if target and is_chosen:
        return Suggestion(replace(given, target=target.column.name), {target.column.name: target.reason})
    if label.column:
        return Suggestion(replace(given, label=label.column.name), {label.column.name: label.reason})
    reasons = {column.name: f"A prediction: it {own.how}" for column, own in outputs.derived.items()}
    return Suggestion(given, reasons, label.question)


def _class_names(dataset: Dataset, label: str) -> tuple[str, ...]:
    classes = attempt(lambda: classes_in(dataset.column(label), True))
    return () if isinstance(classes, Refusal) else classes.names
