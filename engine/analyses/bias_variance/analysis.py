"""The Bias and variance panel: what a learner's error is made of, at one x and against complexity."""

from dataclasses import dataclass, replace

import numpy as np

from engine.analyses.bias_variance import charts
from engine.analyses.bias_variance.computation import (
    DataPoints,
    VarianceResult,
    compute_variance,
    truth_of,
    variance_inputs,
)
from engine.analyses.bias_variance.edits import set_complexity, set_x
from engine.analyses.bias_variance.settings import COMPLEXITIES, TRUTHS, VarianceSettings
from engine.analyses.common.analysis import Analysis
from engine.analyses.common.stepped_axis import SteppedAxis, dropped, nudged
from engine.analyses.regression.columns import target_of
from engine.findings import Cell, EmptyState, Finding, Header, KeyFigure, Table, number_cell
from engine.formatting import format_number, plural, shortest, truncate
from engine.gestures import Click, Drag, Gesture, Nudge
from engine.learning.regression.curve_fits import Form
from engine.learning.regression.experiments import Experiment, Spot
from engine.learning.regression.truths import Truth
from engine.project.project import Project
from engine.refusal import Refusal

SIZE_STOPS = (3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 150, 200, 300, 500, 1000)
COMPLEXITY_HINTS = {
    Form.POLYNOMIAL: "The highest power of x. A higher degree is more complex.",
    Form.STEPS: "More steps are more complex.",
    Form.NEIGHBOURS: "How many points each prediction is the mean of. Fewer are more complex.",
}

_NEARLY_LEAST = 1.05
_MEANINGS = {
    "Bias²": "(f − E f̂)²: how far the mean fit is from the truth",
    "Bias² + noise": "(y − E f̂)². The true function is unknown, so the two cannot be separated",
    "Variance": "E[(f̂ − E f̂)²]: how far the fits are from their own mean",
    "Noise": "E[(y − f)²]: what no learner can remove",
    "Expected error": "E[(y − f̂)²]: the mean squared error on a new case, which is the sum of the parts",
}


@dataclass(frozen=True)
class VarianceControls:
    """What the panel's controls show, where that takes the data."""

    columns: list[str]
    target: str | None = None
    feature: str | None = None
    size: int | None = None
    at: float | None = None
    complexities: tuple[int, ...] = ()


def controls(project: Project, result: VarianceResult) -> VarianceControls:
    """What the controls show for this result."""
    settings = project.settings(VarianceSettings)
    experiment = result.experiment
    found = VarianceControls(
        result.columns,
        target_of(project),
        result.feature,
        settings.data_size,
        None,
        tuple(COMPLEXITIES[settings.form]),
    )
    if isinstance(experiment, Refusal):
        return found
    return replace(
        found,
        size=settings.size if experiment.truth else settings.data_size or experiment.size,
        at=_wanted_x(settings, experiment),
        complexities=experiment.complexities,
    )


def present(project: Project, result: VarianceResult) -> Finding:
    """The fits, their dartboard, and the parts of the error."""
    settings = project.settings(VarianceSettings)
    experiment = result.experiment
    points = result.points
    if isinstance(experiment, Refusal):
        return Finding(invitation=EmptyState(str(experiment), ()))
    x_name, y_name = (truncate(points.x_name, 30), truncate(points.y_name, 30)) if points else ("x", "y")
    spot = experiment.spot(settings.complexity, _shown_x(settings, experiment))
    return Finding(
        _headline(experiment, settings.complexity),
        (),
        tuple(_notes(project, experiment, points, spot)),
        (
            charts.fits_chart(experiment, settings.complexity, spot, x_name, y_name),
            charts.dartboard(experiment, spot, x_name),
            charts.complexity_chart(experiment, settings.complexity),
        ),
        (_parts_table(experiment, settings.complexity, spot, x_name), _sweep_table(experiment)),
        key_figures=tuple(
            KeyFigure(
                format_number(value),
                name.lower(),
                hint=f"{_MEANINGS[name]}. It is averaged over all {x_name}.",
            )
            for name, _, value in charts.parts_of(experiment, experiment.overall(settings.complexity))
        ),
        subhead=_setting(project, experiment, x_name, y_name),
    )


def respond(project: Project, result: VarianceResult, gesture: Gesture) -> Project:
    """Moves the x at which the error is split, or the complexity."""
    experiment = result.experiment
    if isinstance(experiment, Refusal) or experiment.form is not project.settings(VarianceSettings).form:
        return project
    settings = project.settings(VarianceSettings)
    axis = charts.across(experiment)
    stepped_axis = SteppedAxis(experiment.complexities)
    match gesture:
        case Drag(charts.AT, _, at) | Click(at, "many fits"):
            return set_x(project, dropped(at, axis)[0] if at.viewport else experiment.on_grid(at.x))
        case Nudge(charts.AT, right, up):
            return set_x(project, nudged(_shown_x(settings, experiment), right + up, axis))
        case Drag(charts.COMPLEXITY, _, at) | Click(at, "error by complexity"):
            return set_complexity(project, stepped_axis.nearest(at.x))
        case Nudge(charts.COMPLEXITY, right, up):
            return set_complexity(project, stepped_axis.step(settings.complexity, right + up))
    return project


def sources(project: Project) -> list[tuple[str, Truth | None]]:
    """What can be sampled, each with its name: the data, and the known functions."""
    data = [(f"Data: {truncate(project.dataset.source.name, 40)}", None)] if project.dataset else []
    return [*data, *TRUTHS]


def _wanted_x(settings: VarianceSettings, experiment: Experiment) -> float:
    if experiment.truth:
        return settings.at
    return (
        experiment.on_grid(float(np.median(experiment.points.x)))
        if settings.data_at is None
        else settings.data_at
    )


def _shown_x(settings: VarianceSettings, experiment: Experiment) -> float:
    return float(np.clip(_wanted_x(settings, experiment), experiment.grid[0], experiment.grid[-1]))


def _headline(experiment: Experiment, complexity: int) -> str:
    form = experiment.form
    best = charts.best_complexity(experiment)
    errors = experiment.overall(complexity)
    least = experiment.overall(best)
    name = form.named(complexity)
    name = name[0].upper() + name[1:]
    total = format_number(errors.total)
    if complexity == best or errors.total <= least.total:
        return f"{name} balances bias and variance best, with an expected error of {total}."
    if errors.total <= _NEARLY_LEAST * least.total:
        return f"{name} is near the best balance of bias and variance, with an expected error of {total}."
    is_variance = errors.variance - least.variance > errors.squared_bias - least.squared_bias
    fault = "has too much variance" if is_variance else "has too much bias"
    if is_variance == ((complexity < best) if form is Form.NEIGHBOURS else (complexity > best)):
        fault = "overfits (high variance)" if is_variance else "underfits (high bias)"
    return (
        f"{name} {fault}: {form.named(best)} would cut the error from {total} to "
        f"{format_number(least.total)}."
    )


def _setting(project: Project, experiment: Experiment, x_name: str, y_name: str) -> str:
    samples = plural(project.settings(VarianceSettings).samples, "sample")
    if experiment.truth:
        return (
            f"Fitted to {samples} of {experiment.size:,} points from y = {experiment.truth.formula}, "
            f"with noise σ = {shortest(experiment.noise)}."
        )
    return f"{y_name} from {x_name}: fitted to {samples} of {experiment.size:,} rows, and judged out of bag."


def _notes(project: Project, experiment: Experiment, points: DataPoints | None, spot: Spot) -> list[str]:
    settings = project.settings(VarianceSettings)
    notes = []
    if spot.near is not None and points:
        notes.append("The true function is unknown, so bias² and noise come as one figure.")
        notes += points.notes
        used = len(points.points)
        if unjudged := used - len(experiment.points):
            notes.append(f"Never out of bag, and so not judged: {plural(unjudged, 'row')}.")
        if (settings.data_size or 0) > experiment.size:
            notes.append(f"The sample size is capped at the {used:,} rows.")
    if spot.x != (wanted := _wanted_x(settings, experiment)):
        notes.append(f"{shortest(wanted)} is outside the plot, so the error is split at {shortest(spot.x)}.")
    if experiment.bias_is_lost(settings.complexity):
        notes.append(
            "The fits vary so much that their mean is uncertain, which inflates bias². Take more samples."
        )
    elif charts.has_unsure_bias(experiment):
        notes.append("The line for bias² is dotted where the fits vary too much to estimate it.")
    if short := experiment.outcome(settings.complexity).not_unique:
        way = (
            "All of a sample's points are used"
            if settings.form is Form.NEIGHBOURS
            else "The simplest best fit is used"
        )
        notes.append(
            f"{way} where it has too few for {settings.form.named(settings.complexity)}: "
            f"{plural(short, 'sample')}."
        )
    return notes


def _parts_table(experiment: Experiment, complexity: int, spot: Spot, x_name: str) -> Table:
    here, overall = (
        charts.parts_of(experiment, each) for each in (spot.errors, experiment.overall(complexity))
    )
    rows = [
        [
            Cell(name, hint=_MEANINGS[name], swatch=ink, strong=(is_sum := name == here[-1][0])),
            number_cell(value, strong=is_sum),
            number_cell(mean, strong=is_sum),
        ]
        for (name, ink, value), (_, _, mean) in zip(here, overall, strict=True)
    ]
    if spot.near is None:
        where = "at"
        heads = [Header("At x", True), Header("Over all x", True, "The mean from 0 to 1")]
    else:
        hint = f"The mean over the {plural(len(spot.near), 'row')} nearest to the line, which are shaded"
        where = "near"
        heads = [Header("Near the line", True, hint), Header("All rows", True)]
    title = f"Bias and variance {where} {x_name} = {shortest(spot.x)}, and overall"
    return Table.of("error parts", title, [Header("Part"), *heads], rows)


def _sweep_table(experiment: Experiment) -> Table:
    errors = list(charts.sweep(experiment).items())
    best = charts.best_complexity(experiment)
    names = [experiment.form.setting, *(name for name, _, _ in charts.parts_of(experiment, errors[0][1]))]

    def cell(row: int, column: int) -> Cell:
        complexity, own = errors[row]
        value = charts.parts_of(experiment, own)[column - 1][2] if column else complexity
        return number_cell(value, strong=complexity == best)

    headers = tuple(Header(name, column > 0) for column, name in enumerate(names))
    return Table("parts by complexity", "Bias and variance at each complexity", headers, len(errors), cell)


def _is_of_data(project: Project) -> bool:
    return target_of(project) is not None and truth_of(project) is None


def _is_used(project: Project) -> bool:
    if project.dataset is None:
        return project.has_changed(VarianceSettings) or project.example == "variance"
    return project.has_changed(VarianceSettings) and _is_of_data(project)


ANALYSIS = Analysis(
    key="variance",
    title="Bias and variance",
    inputs=variance_inputs,
    compute=compute_variance,
    present=present,
    respond=respond,
    settings=(VarianceSettings,),
    in_report=_is_used,
    suits_the_data=_is_of_data,
)
