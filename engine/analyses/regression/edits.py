"""Edits in the Regression panel."""

import re
from dataclasses import replace
from itertools import count
from typing import Any

from engine.analyses.regression.cases import is_sandbox
from engine.analyses.regression.columns import point_inputs
from engine.analyses.regression.settings import (
    MAX_POWER,
    Fit,
    Place,
    RegressionSettings,
    RegressionTab,
    Term,
)
from engine.data.roles import Roles
from engine.data.suggestions.suggest import suggest
from engine.learning.regression.curve_fits import Form
from engine.project.project import Project
from engine.refusal import Refusal
from engine.typed import parse_whole

_FIRST_COMPLEXITY = {Form.POLYNOMIAL: 3, Form.STEPS: 3, Form.NEIGHBOURS: 10}


def change(project: Project, **settings: Any) -> Project:
    """Changes any of the settings. Each model that stays keeps its colour."""
    before = project.settings(RegressionSettings)
    after = replace(before, **settings)
    if len(after.models) != len(before.models):
        after = replace(after, inks=_kept_inks(before, after))
    return project.with_settings(after)


def pick(project: Project, place: int | None) -> Project:
    """Looks at the model at a position or, with None, at the best."""
    return change(project, current=place or 0, has_picked=place is not None)


def choose_target(project: Project, name: str | None) -> Project:
    """None is the sandbox. With the first target, any columns that seem to predict it are judged as such."""
    if name is None:
        return change(project, in_sandbox=True, line=None)
    dataset = project.data.own_dataset
    if dataset and project.settings(RegressionSettings).target is None and name != project.roles.target:
        project = judge_predictions(project, suggest(dataset, Roles(target=name)).roles.predicted_numbers)
    return change(project, target=name, in_sandbox=False, line=None)


def judge_predictions(project: Project, columns: tuple[str, ...]) -> Project:
    """Puts other models' predictions in the place of any fits."""
    if not columns:
        return change(project, predictions=())
    return change(pick(project, None), predictions=columns, fits=(), tab=RegressionTab.ACTUAL)


def choose_feature(project: Project, name: str) -> Project:
    """Sets the feature across, and adds a straight line if there is no fit."""
    return change(
        project,
        feature=name,
        line=None,
        fits=project.settings(RegressionSettings).fits or (Fit(Form.POLYNOMIAL, 1),),
    )


def add_fit(project: Project, form: Form | None) -> Project:
    """With no form, it shows the columns that a linear regression can take."""
    settings = project.settings(RegressionSettings)
    if form is None:
        if is_sandbox(project):
            raise Refusal("The sandbox has one x. Open a file, and choose a target in it.")
        return change(project, tab=RegressionTab.COLUMNS)
    points = point_inputs(project)
    if not is_sandbox(project) and (points is None or points.feature() is None):
        raise Refusal("A fit runs along a column of numbers. Choose what to predict, and from which column.")
    complexity = 2 if is_sandbox(project) and form is Form.NEIGHBOURS else _FIRST_COMPLEXITY[form]
    while Fit(form, complexity) in settings.fits:
        complexity += 1
    return change(pick(project, len(settings.fits)), fits=(*settings.fits, Fit(form, complexity)))


def remove_fit(project: Project, place: int) -> Project:
    """Takes out the fit at a position."""
    fits = project.settings(RegressionSettings).fits
    return change(pick(project, max(place - 1, 0)), fits=fits[:place] + fits[place + 1 :])


def set_complexity(project: Project, place: int, complexity: int) -> Project:
    """Sets a fit's degree, steps or k."""
    fits = project.settings(RegressionSettings).fits
    return change(
        pick(project, place),
        fits=(*fits[:place], replace(fits[place], complexity=complexity), *fits[place + 1 :]),
    )


def parse_powers(text: str) -> tuple[int, ...]:
    """
    >>> parse_powers("4, 1"), parse_powers("")
    ((1, 4), ())
    """
    return tuple(sorted({parse_whole(1, MAX_POWER, word) for word in re.findall(r"[^\s,;]+", text)}))


def set_powers(project: Project, column: str, powers: tuple[int, ...]) -> Project:
    """With none, the column leaves the linear regression."""
    settings = project.settings(RegressionSettings)
    terms = [each for each in settings.terms if each.column != column]
    if powers:
        terms.append(Term(column, powers))
    return change(pick(project, len(settings.fits) if terms else None), terms=tuple(terms))


def switch_predictions(project: Project, column: str) -> Project:
    """Takes a column for predictions of the target, or stops doing so."""
    names = project.settings(RegressionSettings).predictions
    return change(
        project,
        predictions=tuple(each for each in names if each != column) if column in names else (*names, column),
    )


def place_point(project: Project, index: int, place: Place | None) -> Project:
    """One past the end adds a point, and None removes it. The last one stays."""
    points = project.settings(RegressionSettings).sandbox
    placed = (*points[:index], *([place] if place else []), *points[index + 1 :])
    return change(project, sandbox=placed or points)


def _kept_inks(before: RegressionSettings, after: RegressionSettings) -> tuple[int, ...]:
    """A model that stays keeps its colour, and a new one takes the first that is free."""
    waiting = before.coloured
    kept = list[int | None]()
    for model in after.models:
        place = next((place for place, (own, _) in enumerate(waiting) if own == model), None)
        kept.append(None if place is None else waiting.pop(place)[1])
    free = (ink for ink in count() if ink not in kept)
    inks = tuple(next(free) if ink is None else ink for ink in kept)
    return () if inks == tuple(range(len(inks))) else inks
