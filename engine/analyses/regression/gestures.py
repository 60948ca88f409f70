"""What the Regression panel's controls show, and what a drag, a click or a typed cell means there."""

from dataclasses import dataclass

import numpy as np

from engine.analyses.regression import charts as regression_plots
from engine.analyses.regression import edits as regression_edits
from engine.analyses.regression import error_surfaces
from engine.analyses.regression.cases import cases_of, is_sandbox
from engine.analyses.regression.computation import current_place, ladder, misfits_of, regressors_of
from engine.analyses.regression.settings import SANDBOX_SIDE, Fit, Place, RegressionTab
from engine.analyses.rules.settings import RowPattern
from engine.gestures import CellClick, CellEdit, Click, Drag, Gesture, Nudge
from engine.project import edits
from engine.project.project import Project
from engine.refusal import Refusal
from engine.typed import parse_between

_FARTHEST_POINT = 1e12


@dataclass(frozen=True)
class Controls:
    """What the panel's fields show beside the finding."""

    place: int = 0
    fit: Fit | None = None
    ladder: tuple[int, ...] = ()
    parameters: Place | None = None
    """The point on a surface."""
    x_name: str | None = None

    @property
    def rung(self) -> int:
        return min(
            int(np.searchsorted(self.ladder, self.fit.complexity if self.fit else 0)), len(self.ladder) - 1
        )


def controls(project: Project) -> Controls:
    view = project.regression
    if view.tab is RegressionTab.WAVE:
        return Controls(parameters=view.wave)
    try:
        cases, regressors = cases_of(project), regressors_of(project)
    except Refusal:
        return Controls()
    place = current_place(project, regressors)
    fit = regressors[place].fit if regressors else None
    line = error_surfaces.line_place(cases, view.line) if view.tab is RegressionTab.SURFACE else None
    return Controls(place, fit, tuple(ladder(fit.form, cases)) if fit else (), line, cases.x_name)


def respond(project: Project, gesture: Gesture) -> Project:
    view = project.regression
    if view.tab is RegressionTab.WAVE:
        return regression_edits.change(project, wave=error_surfaces.moved_wave(view.wave, gesture))
    if isinstance(gesture, CellClick | CellEdit):
        return _in_table(project, gesture)
    if not isinstance(gesture, Drag | Nudge | Click):
        return project
    key = gesture.chart if isinstance(gesture, Click) else gesture.key
    if key in (error_surfaces.KNOB, "line surface"):
        return regression_edits.change(
            project, line=error_surfaces.moved_line(cases_of(project), view.line, gesture)
        )
    if key == "complexity" and (now := controls(project)).fit:
        if isinstance(gesture, Nudge):
            rung = now.rung + gesture.right + gesture.up
        else:
            rung = int(gesture.now.x if isinstance(gesture, Drag) else gesture.at.x)
        return regression_edits.set_complexity(
            project, now.place, now.ladder[min(max(rung, 0), len(now.ladder) - 1)]
        )
    return _in_sandbox(project, key, gesture) if is_sandbox(project) else project


def type_parameter(which: int, project: Project, value: float) -> Project:
    first, second = controls(project).parameters or (0, 0)
    name = "wave" if project.regression.tab is RegressionTab.WAVE else "line"
    return regression_edits.set_view(name, project, (first, value) if which else (value, second))


def _in_sandbox(project: Project, key: str, gesture: Gesture) -> Project:
    points = project.regression.sandbox
    if isinstance(gesture, Click) and key == "fits":
        return regression_edits.place_point(
            project, len(points), (round(gesture.at.x, 2), round(gesture.at.y, 2))
        )
    if not (key.startswith("point ") and isinstance(gesture, Drag | Nudge)):
        return project
    index = int(key.split()[1])
    if isinstance(gesture, Nudge):
        x, y = points[index][0] + gesture.right / 10, points[index][1] + gesture.up / 10
        return regression_edits.place_point(project, index, (round(x, 9), round(y, 9)))
    across, up = regression_plots.scatter(cases_of(project), True)[:2]
    x, y = gesture.now.x, gesture.now.y
    if not (across.limits[0] <= x <= across.limits[1] and up.limits[0] <= y <= up.limits[1]):
        return regression_edits.place_point(project, index, None)
    place = round(min(max(x, across.low), across.high), 2), round(min(max(y, up.low), up.high), 2)
    return regression_edits.place_point(project, index, place)


def _in_table(project: Project, gesture: CellClick | CellEdit) -> Project:
    view, (kind, _, name) = project.regression, gesture.action.partition(" ")
    match kind, gesture:
        case "model", _:
            return regression_edits.change(project, current=int(name))
        case "term", _:
            return regression_edits.set_powers(
                project, name, (1,) * all(each.column != name for each in view.terms)
            )
        case "powers", CellEdit(text=text):
            return regression_edits.set_powers(project, name, regression_edits.parse_powers(text))
        case "predictions", _:
            return regression_edits.switch_predictions(project, name)
        case "x" | "y", CellEdit(text=text):
            (x, y), typed = view.sandbox[int(name)], parse_between(-_FARTHEST_POINT, _FARTHEST_POINT, text)
            return regression_edits.place_point(project, int(name), (typed, y) if kind == "x" else (x, typed))
        case "add" | "remove", _:
            return regression_edits.place_point(
                project, int(name), (SANDBOX_SIDE / 2,) * 2 if kind == "add" else None
            )
        case "misfits", _ if searched := misfits_of(project, regressors_of(project)):
            found = searched[1].found[int(name)]
            return edits.select_rows(
                project, pattern=RowPattern(f"the rows where {found.name}", conditions=found.conditions)
            )
    return project
