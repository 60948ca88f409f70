"""The options that `evaluate`, `train` and `failures` share, as a project's roles and settings."""

from argparse import Namespace
from collections.abc import Callable
from dataclasses import fields
from functools import partial
from typing import Any

from engine.cli.values import chosen, column_name, column_names, parsed, parsed_if_given, spelled
from engine.data.dataset import Dataset, TextColumn
from engine.data.evaluation_set import holds_predictions
from engine.data.roles import ModelColumn, Role, Roles
from engine.data.values import numbers
from engine.data.values.classes import classes_in
from engine.evaluation.criteria import Aim, Targets
from engine.evaluation.score_scales import Sense
from engine.formatting import quoted
from engine.project import edits
from engine.project import score_types as meanings
from engine.project.project import Project
from engine.refusal import Refusal
from engine.typed import (
    parse_cost,
    parse_finite,
    parse_prevalence,
    parse_resamples,
    parse_seed,
    parse_share,
    parse_threshold,
)

_SENSES = {sense.value.replace(" ", "-"): sense for sense in Sense}


def stakes_given(given: Namespace) -> Project:
    project = edits.set_aim(Project(), Aim(given.choose)) if given.choose else Project()
    options: list[tuple[str, Callable[[str], Any], Callable[[Project, Any], Project]]] = [
        ("cost_fn", parse_cost, edits.set_miss_cost),
        ("cost_fp", parse_cost, edits.set_false_alarm_cost),
        ("prevalence", parse_prevalence, edits.set_prevalence),
        ("seed", parse_seed, edits.set_seed),
        ("resamples", parse_resamples, edits.set_resamples),
        *((target.name, parse_share, partial(edits.set_target, target.name)) for target in fields(Targets)),
    ]
    for name, parse, edit in options:
        if (value := parsed_if_given(given, name, parse)) is not None:
            project = edit(project, value)
    for end, text in enumerate(given.partial_auc or ()):
        project = edits.set_specificity(end, project, parsed("--partial-auc", text, parse_share))
    return project


def threshold_given(given: Namespace) -> float | None:
    return parsed_if_given(given, "threshold", parse_threshold)


def declared(project: Project, given: Namespace) -> Project:
    """With what --scores-are and --boundary say."""
    names = [model.name for model in project.roles.models]
    for name, text in (_pair("--scores-are", each, "MODEL=KIND") for each in given.scores_are):
        sense = chosen(_SENSES, text, "kind of score")
        project = meanings.declare_sense(spelled(names, name, "model"), project, sense)
    for name, text in (_pair("--boundary", each, "MODEL=SCORE") for each in given.boundary):
        boundary = parsed("--boundary", text, parse_finite)
        project = meanings.declare_boundary(spelled(names, name, "model"), project, boundary)
    return project


def _pair(option: str, text: str, form: str) -> tuple[str, str]:
    name, equals, value = text.rpartition("=")
    if not equals:
        raise Refusal(f"{option} takes {form}, and not {quoted(text)}.")
    return name, value


def roles_given(given: Namespace, dataset: Dataset) -> Roles:
    label = dataset.column(given.label)
    roles = dict.fromkeys(column_names(dataset, given.score), Role.HIGHER)
    for name in roles:
        # Numbers are always scores here, so that none is flipped unasked. Words can only be classes.
        column = dataset.column(name)
        if (
            isinstance(column, TextColumn)
            and not any(map(numbers.is_number, numbers.first_values(column.text).to_pylist()))
            and holds_predictions(column, classes_in(label, given.ignore_case))
        ):
            roles[name] = Role.PREDICTION
    for option, names, role in (
        ("--lower-is-positive", given.lower_is_positive, Role.LOWER),
        ("--predicted", given.predicted, Role.PREDICTION),
    ):
        for name in column_names(dataset, names):
            if name not in roles:
                raise Refusal(
                    f"{option} names {quoted(name)}, which is not a model. Add it with --score too."
                )
            roles[name] = role
    count = column_name(dataset, given.count)
    models = tuple(ModelColumn(name, role) for name, role in roles.items())
    return Roles(label.name, given.positive, models, count, given.rest_negative, given.ignore_case)
