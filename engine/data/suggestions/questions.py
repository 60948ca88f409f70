"""What would change the result, and cannot be told from the file. The dialog asks, and a command refuses."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from engine.arrays import Mask
from engine.data.dataset import Dataset
from engine.data.options import Step, StepKind
from engine.data.predictions import in_the_labels_words, is_whole_number
from engine.data.roles import Role, Roles
from engine.data.shapes.pivots import doubtful_model_column
from engine.data.suggestions.associations import CLEAR, cross_table
from engine.data.suggestions.outputs import codes_like
from engine.data.suggestions.placeholders import looks_like_placeholder
from engine.data.suggestions.sample import sampled
from engine.data.values.classes import Classes, classes_in
from engine.formatting import percent, plural, quoted, truncate
from engine.refusal import Refusal, Remedy, attempt


@dataclass(frozen=True)
class Answer:
    """One way to answer a question: other roles, or a change to the table."""

    text: str
    roles: Roles | None = None
    step: Step | None = None


@dataclass(frozen=True)
class Question:
    """The question, with the options that answer it, and with any answers that a button can give."""

    refusal: Refusal
    answers: tuple[Answer, ...] = ()


def question_on(dataset: Dataset, roles: Roles) -> Question | None:
    """The first question that these roles leave open."""
    if question := _on_models(dataset, roles):
        return question
    label = (
        attempt(partial(classes_in, dataset.column(roles.label), roles.ignore_case)) if roles.label else None
    )
    if not isinstance(label, Classes):
        return None
    return (
        _on_placeholder(dataset, roles, label)
        or _on_codes(dataset, roles, label)
        or _on_order(dataset, roles)
    )


def which_is_positive(roles: Roles, classes: Sequence[tuple[str, int]]) -> Question:
    """Of two classes, with their numbers of rows. The rarer comes first, since it is most often the one."""
    answers = (
        Answer(f"{truncate(name, 24)} ({plural(size, 'row')})", replace(roles, positive=name))
        for name, size in sorted(classes, key=lambda each: each[1])
    )
    cause = f"Which class of {quoted(roles.label or '')} is positive: the one that a model should flag?"
    return Question(Refusal(cause, Remedy.POSITIVE), tuple(answers))


def _on_models(dataset: Dataset, roles: Roles) -> Question | None:
    truth = roles.label or roles.target
    if roles.rows_are_cases or not (truth and roles.model_columns):
        return None
    if (found := doubtful_model_column(dataset, roles)) is None:
        return None
    name, refusal = found
    as_cases = Answer("Each row is a case", replace(roles, rows_are_cases=True))
    as_models = Answer(f"{truncate(name, 24)} names models", step=Step(StepKind.PIVOT, name))
    return Question(
        refusal, (as_models, as_cases) if Remedy.MODEL_COLUMN in refusal.remedies else (as_cases,)
    )


def _on_placeholder(dataset: Dataset, roles: Roles, label: Classes) -> Question | None:
    """A value that some model can give is a class."""
    if roles.rest_negative:
        return None
    for place, name in enumerate(label.names):
        if name in (roles.kept_class, roles.positive) or not looks_like_placeholder(name, label.names):
            continue
        # With no models, NA may be North America, and −1 a third class.
        is_plain = name in ("?", "-100") or name.startswith("-99")
        rows = label.rows_of(place)
        if _is_a_models_class(name, dataset, roles) or not (
            _are_scored(rows, dataset, roles) if roles.model_columns else is_plain
        ):
            continue
        column = roles.label or ""
        never = ", and no model predicts it" if roles.all_classes and roles.model_columns else ""
        needs_two = bool(roles.models) and not roles.all_classes and len(label.names) > 2
        refusal = Refusal(
            f"{quoted(column)} is {quoted(name)} in {plural(label.sizes[place], 'row')}, first on "
            f"{dataset.place(int(rows.argmax()))}{never}. Does that mean that they have no label?",
            Remedy.MISSING_LABEL,
            Remedy.REST_NEGATIVE if needs_two else Remedy.KEEP_CLASS,
        )
        leave = Answer("Leave those rows out", step=Step(StepKind.MISSING, column, name))
        if needs_two:
            return Question(refusal, (leave, Answer("They are negative", replace(roles, rest_negative=True))))
        return Question(refusal, (leave, Answer("It is a class", replace(roles, kept_class=name))))
    return None


def _is_a_models_class(name: str, dataset: Dataset, roles: Roles) -> bool:
    predicted = (attempt(partial(classes_in, dataset.column(each), True)) for each in _predictions(roles))
    return any(each.class_name == name for each in roles.class_scores) or any(
        isinstance(each, Classes) and each.find(name) is not None for each in predicted
    )


def _are_scored(rows: Mask, dataset: Dataset, roles: Roles) -> bool:
    return any(
        dataset.column(name).arrow().filter(rows).null_count < rows.sum() for name in roles.model_columns
    )


def _predictions(roles: Roles) -> list[str]:
    names = [each.name for each in roles.models if each.role is Role.PREDICTION]
    return names + [each.beside for each in roles.models if each.role is Role.CONFIDENCE and each.beside]


def _on_codes(dataset: Dataset, roles: Roles, label: Classes) -> Question | None:
    """Python numbers classes from 0, and R from 1."""
    if roles.prediction_shift is not None or not all(map(is_whole_number, label.names)):
        return None
    truth = sampled(dataset, roles.label or "").values
    classes = np.array([int(name) for name in label.names])
    for name in _predictions(roles):
        column = sampled(dataset, name)
        hits = {shift: float(np.mean(column.values + shift == truth)) for shift in (1, -1, 0)}
        shift = max((1, -1), key=hits.__getitem__)
        fits = len(column.distinct) > 1 and np.isin(column.distinct + shift, classes).all()
        is_outside = not np.isin(column.distinct, classes).all()
        if fits and hits[shift] > (hits[0] if is_outside else max(0.5, 2 * hits[0])):
            first = int(column.distinct[0])
            refusal = Refusal(
                f"{quoted(name)} runs from {first} to {int(column.distinct[-1])}, "
                f"and {quoted(roles.label or '')} from "
                f"{classes.min()} to {classes.max()}. They agree in {percent(hits[0])} of rows, or in "
                f"{percent(hits[shift])} with {shift:+} added. "
                f"Does a predicted {first} mean the class {first + shift}?",
                Remedy.SHIFT,
            )
            answers = (
                Answer(f"{first} means {first + shift}", replace(roles, prediction_shift=shift)),
                Answer("Take them as they are", replace(roles, prediction_shift=0)),
            )
            return Question(refusal, answers)
    return None


def _on_order(dataset: Dataset, roles: Roles) -> Question | None:
    """Codes are taken to count the label's words in sorted order, unless the rows say otherwise."""
    label = sampled(dataset, roles.label or "")
    for column in (sampled(dataset, name) for name in _predictions(roles)):
        codes = codes_like(column, label)
        if (
            codes is None
            or label.classes is None
            or not in_the_labels_words(column.class_names, label.class_names)
        ):
            continue
        table = cross_table(codes, label.classes.codes)
        from scipy.optimize import linear_sum_assignment

        best = table[linear_sum_assignment(table, maximize=True)].sum()
        if best - np.trace(table) > CLEAR * np.sqrt(best) and not len(label.distinct):
            cause = (
                f"{quoted(column.name)} holds codes for the classes of {quoted(label.name)}, but not in "
                "their sorted order. Write the classes' names in their place."
            )
            return Question(Refusal(cause))
    return None
