"""`isoline evaluate`: the Decide workspace without the window."""

from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from engine.analyses import contingency, decision, verdict
from engine.cli.output import as_json, as_text
from engine.cli.reading import read_given
from engine.data import numbers
from engine.data.classes import classes_in
from engine.data.dataset import Dataset, TextColumn
from engine.data.roles import ModelColumn, Role, Roles
from engine.data.sample import build_sample, holds_predictions
from engine.evaluation.measures import MEASURES, precision_at
from engine.export.files import save_report
from engine.export.formats import REPORT_FORMATS, format_of
from engine.formatting import quoted
from engine.project import edits
from engine.project.decision import Choice, Decision
from engine.project.project import Project
from engine.project.settings import Stakes
from engine.refusal import Refusal
from engine.typed import parse_cost, parse_prevalence, parse_threshold

Parsed = TypeVar("Parsed")


def run(given: Namespace) -> str:
    stakes = Stakes(
        _parsed("--cost-fn", given.cost_fn, parse_cost),
        _parsed("--cost-fp", given.cost_fp, parse_cost),
        None if given.prevalence is None else _parsed("--prevalence", given.prevalence, parse_prevalence),
    )
    threshold = None if given.threshold is None else _parsed("--threshold", given.threshold, parse_threshold)
    if given.report:
        format_of(given.report, REPORT_FORMATS)
    dataset = read_given(given)
    sample = build_sample(dataset, _roles(given, dataset))
    project = Project(dataset, sample, stakes)
    if threshold is not None:
        project = edits.set_threshold(project, threshold)
    if given.report:
        save_report(project, given.report)
    if given.json:
        return as_json(result(project, threshold))
    counts = [project] if threshold is None else [_on_model(project, model.name) for model in sample.models]
    return as_text([decision.analyse(project), *map(contingency.analyse, counts)])


def result(project: Project, threshold: float | None) -> dict[str, object]:
    made, sample = project.decision, project.sample
    assert made is not None
    best = made.best
    return {
        "rows": sample.rows if sample else 0,
        "left_out": sample.left_out if sample else 0,
        "positive": sample.positive_class if sample else None,
        "positives": made.totals.pos,
        "negatives": made.totals.neg,
        "cost_fn": made.prices.miss,
        "cost_fp": made.prices.false_alarm,
        "prevalence": made.prices.prevalence,
        "models": [
            {
                "name": model.name,
                "lower_is_positive": model.curve.sign < 0,
                "auc": model.curve.auc,
                "best": _point(made, made.best_of(model)),
                "at_threshold": _point(
                    made, None if threshold is None else made.choice(model, model.curve.at(threshold))
                ),
            }
            for model in made.models or made.tables
        ],
        "recommended": {
            "model": best.contender.name if best else None,
            "threshold": best.point.threshold if best else None,
            "cost": best.cost if best else None,
            "beats_no_model": made.beats_trivial,
        },
        "cost_flagging_nobody": made.prices.of_nobody,
        "cost_flagging_everybody": made.prices.of_everybody,
        "verdict": " ".join([verdict.headline(project, made), *verdict.consequences(made)]),
        "notes": verdict.notes(project, made),
    }


def _point(made: Decision, choice: Choice | None) -> dict[str, object] | None:
    if choice is None:
        return None
    table = choice.point.table
    measures = {measure.key: measure.of(table) for measure in MEASURES}
    return {
        "threshold": choice.point.threshold,
        "tp": table.tp,
        "fn": table.fn,
        "fp": table.fp,
        "tn": table.tn,
        "recall": measures["recall"],
        "precision": precision_at(table, made.prices.prevalence),
        "cost": choice.cost,
        "in_file": measures,
    }


def _on_model(project: Project, name: str) -> Project:
    return replace(project, pick=project.pick and replace(project.pick, model=name))


def _parsed(option: str, text: str, parse: Callable[[str], Parsed]) -> Parsed:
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
