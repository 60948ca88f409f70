"""Which columns are models of a label, and why the others that look so are not."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from engine.arrays import Floats
from engine.data import vocabulary
from engine.data.dataset import Column, Dataset, NumberColumn
from engine.data.limits import MAX_MODELS
from engine.data.roles import ClassScore, Role, Roles
from engine.data.suggestions.associations import correlation, is_function_of
from engine.data.suggestions.model_list import Models
from engine.data.suggestions.outputs import outputs_in
from engine.data.suggestions.predicted_classes import add_predictions, is_prediction_of
from engine.data.suggestions.sample import SampledColumn, sampled
from engine.data.suggestions.sampled_label import SampledLabel
from engine.data.suggestions.score_sets import ScoreSet, sets_named_for
from engine.data.suggestions.scores import add_markers, add_scores, predicted_class_of, without_features
from engine.formatting import join_words, quoted, truncate
from engine.refusal import Refusal, Remedy

_FOLLOWS_FROM = 0.5


def suggest_models(dataset: Dataset, roles: Roles, taken: Collection[str]) -> Models:
    """The models of the roles' label. `taken` are the columns that have another role."""
    outputs = outputs_in(dataset)
    label = SampledLabel(dataset, roles)
    free = [each for each in outputs.columns if each.name != label.column.name and each.name not in taken]
    sets = [own for own in outputs.sets if set(own.columns) <= set(free)]
    in_sets = {each for own in sets for each in own.columns}
    sets += sets_named_for(label.names, [each for each in free if each not in in_sets])
    models = Models()
    keeps_classes = roles.all_classes or (len(label.names) > 2 and roles.positive is None)
    for own in sets:
        if _add_set(models, own, sets, label, keeps_classes):
            free = [each for each in free if each not in own.columns]

    predictions = [each for each in free if is_prediction_of(each, label, outputs, free)]
    free = [each for each in free if each not in predictions]
    possible = {*outputs.scores, *(each for each in in_sets if each.is_named(vocabulary.OUTPUT))}
    scores = [each for each in free if each in possible]
    if len(scores) > 2 * MAX_MODELS:  # S1 to S500 are samples or sensors.
        scores = [each for each in scores if not each.name[-1].isdecimal()]
    if not outputs.are_evident:
        scores = without_features(scores, free, label)
    has_models = bool(models.columns or models.class_scores or predictions or roles.all_classes)
    # A score beside a third class is more likely of two classes and a stray value.
    if keeps_classes and (has_models or not any(each.is_named(vocabulary.SCORE) for each in scores)):
        for score, of in outputs.confidences.items():
            models.reasons[score.name] = (
                f"The confidence of {truncate(of.name)}, which gives no other class's probability"
            )
    else:
        add_scores(models, scores, free, label, outputs)
        if not (has_models or models.columns or outputs.is_wide or dataset.marked_label):
            add_markers(models, free, label)
    add_predictions(models, predictions, label, outputs)
    order = {name: place for place, name in enumerate(dataset.names)}
    models.columns.sort(key=lambda each: order[each.name])
    return models


def models_in_vectors(dataset: Dataset, roles: Roles, columns: Sequence[Column]) -> Roles | None:
    """The roles with the models in these columns, if they are each model's scores for every class."""
    label = SampledLabel(dataset, roles)
    by_model: dict[str, list[SampledColumn]] = {}
    for column in columns:
        if found := re.fullmatch(r"(.*)(\[.*\]|\.[^.]+)", column.name):
            by_model.setdefault(found[1], []).append(sampled(dataset, column.name))
    sets = [ScoreSet(tuple(own)) for own in by_model.values() if len(own) > 1]
    if sum(len(own.columns) for own in sets) < len(columns):
        return None
    if len(label.names) > 2 and not (roles.all_classes or roles.positive):
        raise Refusal(
            f"{quoted(label.column.name)} has {len(label.names):,} classes. "
            "Judge them all with isoline classes.",
            Remedy.POSITIVE,
        )
    models = Models()
    for own in sets:
        if not _add_set(models, own, [], label, roles.all_classes):
            raise Refusal(
                f"{join_words([quoted(each.name) for each in own.columns], 4)} are scores of "
                f"{len(own.columns):,} classes, "
                f"but those of {quoted(label.column.name)} are {label.whole.described()}. "
                "Name each class's column."
            )
    return replace(roles, models=tuple(models.columns), class_scores=tuple(models.class_scores))


def is_confidence(dataset: Dataset, roles: Roles, name: str) -> str | None:
    """The predicted class that a score is the confidence of, if the rows show it to be one."""
    score = sampled(dataset, name)
    if not len(score.distinct) or score.distinct[0] < 0.49:
        return None
    found = predicted_class_of(score, SampledLabel(dataset, roles), outputs_in(dataset))
    return found.name if found else None


def other_scores(dataset: Dataset, roles: Roles, model: Floats) -> set[str]:
    """The columns that hold some other model's output, though they have no role.

    Such a column is named or valued like a score, and if it is only one of the two it follows `model`.
    """
    outputs = outputs_in(dataset)
    found = {each.name for each in outputs.predictions}
    found |= {each.name for own in outputs.sets if own.is_named for each in own.columns}
    for column in (each for each in outputs.columns if isinstance(each.whole, NumberColumn)):
        signs = column.is_named(vocabulary.OUTPUT) + column.is_probability
        if signs == 2 or (
            signs and abs(correlation(column.values, column.at_its_rows(model))) >= _FOLLOWS_FROM
        ):
            found.add(column.name)
    return {name for name in found if roles.of(name) is Role.OTHER}


def _add_set(
    models: Models, own: ScoreSet, sets: list[ScoreSet], label: SampledLabel, keeps_classes: bool
) -> bool:
    """Whether the set is of this label's classes."""
    by_name = own.classes_by_name(label.names)
    is_plausible = own.is_named or own.is_numbered or len(own.columns) == 2
    names = by_name or (own.classes_by_order(label.sampled, label.names) if is_plausible else None)
    if names is None:
        return False
    twins = (each for each in sets if each.are_probabilities and not own.are_probabilities)
    if twin := next((each for each in twins if is_function_of(each.winners, own.winners)), None):
        reason = f"The same model as {truncate(twin.columns[0].name)}, on another scale"
        models.reasons |= dict.fromkeys((each.name for each in own.columns), reason)
        return True
    noun = "probability" if own.are_probabilities else "score"
    for column, name in zip(own.columns, names, strict=True):
        models.reasons[column.name] = (
            f"The {noun} of {truncate(name)}, by its {'name' if by_name else 'place'}"
        )
    if keeps_classes:
        model = own.parts_of_names[0]
        while model in {each.model for each in models.class_scores}:
            model += " (2)"
        models.class_scores += [
            ClassScore(each.name, name, model) for each, name in zip(own.columns, names, strict=True)
        ]
    elif (positive := label.positive or label.names[-1]) in names:
        column = own.columns[names.index(positive)]
        others = [each for each in own.columns if each is not column]
        is_difference = len(others) == 1 and not own.has_constant_sum
        reason = models.reasons[column.name] + (f", less {truncate(others[0].name)}" if is_difference else "")
        models.add(column, reason, beside=others[0].name if is_difference else None)
    return True
