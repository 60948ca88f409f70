"""What the Regression panel's controls show, and what a drag, a click or a typed cell means there."""

from dataclasses import dataclass

import numpy as np

from engine.analyses.common.actions import GridAction
from engine.analyses.regression import charts, error_surfaces
from engine.analyses.regression import edits as regression_edits
from engine.analyses.regression.actions import PredictionsAction, RegressorAction, SandboxPoint, TermAction
from engine.analyses.regression.cases import RegressionCases, is_sandbox
from engine.analyses.regression.computation import RegressionResult, complexities_for, current_place
from engine.analyses.regression.equations import equation
from engine.analyses.regression.settings import SANDBOX_SIDE, Fit, Place, RegressionSettings, RegressionTab
from engine.analyses.regression.worst_rows import WorstRows
from engine.analyses.subgroups.selection import SubgroupSelection
from engine.analyses.subgroups.tasks import Subgroup
from engine.gestures import CellClick, CellEdit, Click, Drag, Gesture, Nudge
from engine.project import edits
from engine.project.project import Project
from engine.refusal import Refusal
from engine.typed import parse_between

_FARTHEST_POINT = 1e12


@dataclass(frozen=True)
class RegressionControls:
    """What the panel's fields show beside the finding."""

    place: int = 0
    fit: Fit | None = None
    complexities: tuple[int, ...] = ()
    parameters: Place | None = None
    """The point on a surface."""
    x_name: str | None = None
    equation: str = ""

    @property
    def position(self) -> int:
        return min(
            int(np.searchsorted(self.complexities, self.fit.complexity if self.fit else 0)),
            len(self.complexities) - 1,
        )


def tabs_for(project: Project, result: RegressionResult) -> list[RegressionTab]:
    """The views that have something to show of these models."""
    has_curves = isinstance(result.models, Refusal) or result.models.cases.x is not None
    absent = {RegressionTab.COLUMNS if is_sandbox(project) else RegressionTab.WAVE}
    if not has_curves:
        absent |= {RegressionTab.FITS, RegressionTab.COMPLEXITY, RegressionTab.SURFACE}
    return [each for each in RegressionTab if each not in absent]


def tab_of(project: Project, result: RegressionResult) -> RegressionTab:
    """The chosen view or, if that has nothing to show, the first that has."""
    tabs = tabs_for(project, result)
    chosen = project.settings(RegressionSettings).tab
    return chosen if chosen in tabs else tabs[0]


def shows_wave(project: Project) -> bool:
    """Whether the view is of the sine, which needs no models."""
    return is_sandbox(project) and project.settings(RegressionSettings).tab is RegressionTab.WAVE


def controls(project: Project, result: RegressionResult) -> RegressionControls:
    """What the fields show for the current model."""
    settings = project.settings(RegressionSettings)
    models = result.models
    if shows_wave(project):
        return RegressionControls(parameters=settings.wave)
    if isinstance(models, Refusal):
        return RegressionControls()
    cases = models.cases
    regressors = models.regressors(settings.fits)
    place = current_place(project, regressors)
    fit = regressors[place].fit if regressors else None
    line = (
        error_surfaces.line_place(cases, settings.line)
        if tab_of(project, result) is RegressionTab.SURFACE
        else None
    )
    return RegressionControls(
        place,
        fit,
        tuple(complexities_for(fit.form, cases)) if fit else (),
        line,
        cases.x_name,
        equation(cases, regressors[place]) if regressors else "",
    )


def respond(project: Project, result: RegressionResult, gesture: Gesture) -> Project:
    """Moves a point, a line or the complexity, or acts on a table's cell."""
    settings = project.settings(RegressionSettings)
    if shows_wave(project):
        return RegressionSettings.wave.set(project, error_surfaces.moved_wave(settings.wave, gesture))
    if isinstance(gesture, CellClick | CellEdit):
        return _in_table(project, gesture)
    if not isinstance(gesture, Drag | Nudge | Click) or isinstance(result.models, Refusal):
        return project
    key = gesture.chart if isinstance(gesture, Click) else gesture.key
    cases = result.models.cases
    if key in (error_surfaces.SURFACE_POINT, "line surface"):
        return RegressionSettings.line.set(project, error_surfaces.moved_line(cases, settings.line, gesture))
    if key == "complexity" and (now := controls(project, result)).fit:
        if isinstance(gesture, Nudge):
            position = now.position + gesture.right + gesture.up
        else:
            position = int(gesture.now.x if isinstance(gesture, Drag) else gesture.at.x)
        return regression_edits.set_complexity(
            project, now.place, now.complexities[min(max(position, 0), len(now.complexities) - 1)]
        )
    return _in_sandbox(project, cases, gesture) if is_sandbox(project) else project


def type_parameter(project: Project, shown: RegressionControls, which: int, value: float) -> Project:
    """Sets one coordinate of the point on the surface."""
    first, second = shown.parameters or (0, 0)
    place = (first, value) if which else (value, second)
    if shows_wave(project):
        return RegressionSettings.wave.set(project, place)
    return RegressionSettings.line.set(project, place)


def _in_sandbox(project: Project, cases: RegressionCases, gesture: Gesture) -> Project:
    points = project.settings(RegressionSettings).sandbox
    match gesture:
        case Click(at, "fits"):
            return regression_edits.place_point(project, len(points), (round(at.x, 2), round(at.y, 2)))
        case Nudge(SandboxPoint(index), right, rise):
            x = points[index][0] + right / 10
            y = points[index][1] + rise / 10
            return regression_edits.place_point(project, index, (round(x, 9), round(y, 9)))
        case Drag(SandboxPoint(index), now=at):
            across, up, _ = charts.scatter(cases)
            if not (across.limits[0] <= at.x <= across.limits[1] and up.limits[0] <= at.y <= up.limits[1]):
                return regression_edits.place_point(project, index, None)
            place = (
                round(min(max(at.x, across.low), across.high), 2),
                round(min(max(at.y, up.low), up.high), 2),
            )
            return regression_edits.place_point(project, index, place)
    return project


def _in_table(project: Project, gesture: CellClick | CellEdit) -> Project:
    settings = project.settings(RegressionSettings)
    match gesture:
        case CellClick(RegressorAction(place)):
            return regression_edits.pick(project, place)
        case CellClick(TermAction(column)):
            is_used = any(each.column == column for each in settings.terms)
            return regression_edits.set_powers(project, column, () if is_used else (1,))
        case CellEdit(TermAction(column), text):
            return regression_edits.set_powers(project, column, regression_edits.parse_powers(text))
        case CellClick(PredictionsAction(column)):
            return regression_edits.switch_predictions(project, column)
        case CellEdit(GridAction(index, axis), text):
            x, y = settings.sandbox[index]
            typed = parse_between(-_FARTHEST_POINT, _FARTHEST_POINT, text)
            return regression_edits.place_point(project, index, (x, typed) if axis else (typed, y))
        case CellClick(SandboxPoint(index)):
            middle = SANDBOX_SIDE / 2, SANDBOX_SIDE / 2
            return regression_edits.place_point(
                project, index, middle if index == len(settings.sandbox) else None
            )
        case CellClick(WorstRows() as rows):
            return edits.select_rows(project, rows)
        case CellClick(Subgroup() as found):
            return edits.select_rows(
                project, SubgroupSelection(f"the rows where {found.name}", found.conditions)
            )
    return project
