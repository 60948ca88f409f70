"""`isoline evaluate`: the Decide workspace without the window."""

from argparse import Namespace
from collections.abc import Callable
from dataclasses import fields, replace
from functools import partial
from typing import Any, TypeVar

from engine.analyses import certainty, contingency, decision
from engine.cli.decision_json import decision_json
from engine.cli.output import as_json, as_text
from engine.cli.reading import read_given
from engine.data import numbers
from engine.data.classes import classes_in
from engine.data.dataset import Dataset, TextColumn
from engine.data.roles import ModelColumn, Role, Roles
from engine.data.sample import build_sample, holds_predictions
from engine.evaluation.goals import Aim, Targets
from engine.export.files import save_report
from engine.export.formats import REPORT_FORMATS, format_of
from engine.formatting import quoted
from engine.project import edits
from engine.project.project import Project, with_evidence
from engine.refusal import Refusal
from engine.typed import (
    parse_cost,
    parse_prevalence,
    parse_resamples,
    parse_seed,
    parse_share,
    parse_threshold,
)

Parsed = TypeVar("Parsed")


def run(given: Namespace) -> str:
    """Every option is checked before the file is read, which may take a while."""
    project = _settings(given)
    threshold = None if given.threshold is None else parsed("--threshold", given.threshold, parse_threshold)
    if given.report:
        format_of(given.report, REPORT_FORMATS)
    dataset = read_given(given)
    sample = build_sample(dataset, _roles(given, dataset))
    project = replace(project, dataset=sample.dataset, sample=sample)
    return present(
        project if threshold is None else edits.set_threshold(project, threshold), threshold, given
    )


def present(project: Project, threshold: float | None, given: Namespace) -> str:
    if given.seed is not None:
        project = edits.set_seed(project, parsed("--seed", given.seed, parse_seed))
    project = with_evidence(project)
    if given.report:
        save_report(project, given.report)
    if given.json:
        return as_json(decision_json(project, threshold))
    models = project.sample.models if project.sample and threshold is not None else ()
    counts = [_on_model(project, model.name) for model in models] or [project]
    return as_text([decision.analyse(project), certainty.analyse(project), *map(contingency.analyse, counts)])


def _settings(given: Namespace) -> Project:
    project = edits.set_aim(Project(), Aim(given.choose)) if given.choose else Project()
    options: list[tuple[str, Callable[[str], Any], Callable[[Project, Any], Project]]] = [
        ("cost_fn", parse_cost, edits.set_miss_cost),
        ("cost_fp", parse_cost, edits.set_false_alarm_cost),
        ("prevalence", parse_prevalence, edits.set_prevalence),
        ("resamples", parse_resamples, edits.set_resamples),
        *((target.name, parse_share, partial(edits.set_target, target.name)) for target in fields(Targets)),
    ]
    for name, parse, edit in options:
        if (text := getattr(given, name)) is not None:
            project = edit(project, parsed(f"--{name.replace('_', '-')}", text, parse))
    for end, text in enumerate(given.partial_auc or ()):
        project = edits.set_specificity(end, project, parsed("--partial-auc", text, parse_share))
    return project


def _on_model(project: Project, name: str) -> Project:
    return replace(project, pick=project.pick and replace(project.pick, model=name))


def parsed(option: str, text: str, parse: Callable[[str], Parsed]) -> Parsed:
    try:
        return parse(text)
    except Refusal as refusal:
        raise Refusal(f"{option}: {refusal}") from None


def _roles(given: Namespace, dataset: Dataset) -> Roles:
    label = dataset.column(given.label)
    roles = {dataset.column(name).name: Role.HIGHER for name in given.score}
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
        for name in (dataset.column(name).name for name in names):
            if name not in roles:
                raise Refusal(
                    f"{option} names {quoted(name)}, which is not a model. Add it with --score too."
                )
            roles[name] = role
    models = tuple(ModelColumn(name, role) for name, role in roles.items())
    return Roles(label.name, given.positive, models, given.count, given.rest_negative, given.ignore_case)
