"""The Regression panel: fits side by side, imported predictions, and where they go wrong."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from engine.analyses import error_surfaces, regression_plots, regression_tables
from engine.analyses.analysis import Analysis
from engine.analyses.equations import equation
from engine.analyses.subgroups import in_words, subgroups_table
from engine.charts import Chart
from engine.findings import Finding, Need, Offer, Table
from engine.formatting import amount, clipped, fixed, plural
from engine.gestures import CellClick, CellEdit, Click, Drag, Gesture, Nudge
from engine.learning.curve_fits import Form
from engine.learning.steps import MOST_PLACES
from engine.progress import Progress, part, unwatched
from engine.project import edits, regression_edits
from engine.project.pattern_settings import RowPattern
from engine.project.project import Project
from engine.project.quests import Outcome, Quest, outcome_of
from engine.project.regression_cases import Cases, cases_of, is_sandbox
from engine.project.regression_settings import SANDBOX_SIDE, Fit, Place, RegressionTab, RegressionView
from engine.project.regressions import (
    MISFIT_SEARCH,
    Regressor,
    current_place,
    ladder,
    misfit_quest,
    regression_groundwork,
    regressors_of,
)
from engine.refusal import Refusal
from engine.typed import parse_between

_NO_CURVE = "This view is of a fit along one number. Add one, or click on one in the table."
_NO_MODEL = "Add a fit, or choose columns under Columns."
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


def analyse(project: Project) -> Finding:
    tab = project.regression.tab
    listing = (regression_tables.points_table if is_sandbox(project) else regression_tables.columns_table)(
        project
    )
    listings = (listing,) * (tab is RegressionTab.COLUMNS)
    if tab is RegressionTab.WAVE:
        return error_surfaces.wave_surface(project.regression.wave)
    try:
        cases, regressors = cases_of(project), regressors_of(project)
    except Refusal as refusal:
        offers = (Offer.OPEN_EXAMPLE,) * (project.regression.target is None)
        return Finding(tables=listings, invitation=Need(str(refusal), offers))
    if not regressors:
        return Finding(tables=listings, notes=cases.notes, invitation=Need(_NO_MODEL, ()))
    place = current_place(project, regressors)
    finding = _verdict(project, cases, regressors, [regressors[place]])
    tables = (
        regression_tables.summary_table(cases, regressors, place),
        regression_tables.errors_table("errors", [regressors[place]]),
    )
    finding = replace(finding, tables=(*tables, *finding.tables, *listings))
    if tab is RegressionTab.SURFACE:
        surface = error_surfaces.line_surface(cases, project.regression.line, is_sandbox(project))
        return replace(finding, charts=surface.charts, asides=surface.asides)
    chart = _chart(project, cases, regressors, tab)
    lacks_chart = chart is None and tab is not RegressionTab.COLUMNS
    return replace(
        finding,
        charts=(chart,) if chart else (),
        asides=tuple(filter(None, [equation(cases, regressors[place])])),
        invitation=Need(_NO_CURVE, ()) if lacks_chart else None,
    )


def for_report(project: Project) -> Finding:
    """Every model's figures and the plots that judge them, and the surface that is on screen."""
    view = project.regression
    shown = analyse(project) if view.tab in (RegressionTab.SURFACE, RegressionTab.WAVE) else Finding()
    try:
        cases, regressors = cases_of(project), regressors_of(project)
    except Refusal as refusal:
        return replace(shown, sentences=(str(refusal),))
    if not regressors:
        return shown
    finding = _verdict(project, cases, regressors, regressors)
    tables: list[Table] = [
        regression_tables.summary_table(cases, regressors, None),
        regression_tables.errors_table("errors", regressors),
        regression_tables.equations_table(cases, regressors),
        *finding.tables,
    ]
    charts = [chart for tab in RegressionTab if (chart := _chart(project, cases, regressors, tab))]
    return replace(
        finding,
        tables=tuple(each for each in tables if each.row_count),
        charts=(*charts, *shown.charts),
        asides=shown.asides,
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
    key = (
        gesture.key
        if isinstance(gesture, Drag | Nudge)
        else gesture.chart
        if isinstance(gesture, Click)
        else ""
    )
    if key in (error_surfaces.KNOB, "line surface"):
        return regression_edits.change(
            project, line=error_surfaces.moved_line(cases_of(project), view.line, gesture)
        )
    if key == "complexity" and (now := controls(project)).fit:
        if isinstance(gesture, Nudge):
            rung = now.rung + gesture.right + gesture.up
        else:
            rung = int(
                gesture.now.x
                if isinstance(gesture, Drag)
                else gesture.at.x
                if isinstance(gesture, Click)
                else 0
            )
        return regression_edits.set_complexity(
            project, now.place, now.ladder[min(max(rung, 0), len(now.ladder) - 1)]
        )
    return _in_sandbox(project, key, gesture) if is_sandbox(project) else project


def type_parameter(which: int, project: Project, value: float) -> Project:
    first, second = controls(project).parameters or (0, 0)
    name = "wave" if project.regression.tab is RegressionTab.WAVE else "line"
    return regression_edits.set_view(name, project, (first, value) if which else (value, second))


def prepare(project: Project, progress: Progress) -> None:
    with suppress(Refusal):
        regressors = regressors_of(project, part(progress, 0, 0.7))
        _misfits(project, regressors, part(progress, 0.7, 1))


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
        case "misfits", _ if searched := _misfits(project, regressors_of(project)):
            found = searched[1].found[int(name)]
            return edits.select_rows(
                project, pattern=RowPattern(f"the rows where {found.name}", conditions=found.conditions)
            )
    return project


def _chart(project: Project, cases: Cases, regressors: list[Regressor], tab: RegressionTab) -> Chart | None:
    place = current_place(project, regressors)
    match tab:
        case RegressionTab.FITS if cases.x is not None:
            return regression_plots.fits_chart(cases, regressors, place, is_sandbox(project))
        case RegressionTab.COMPLEXITY if fit := regressors[place].fit:
            return regression_plots.complexity_chart(cases, fit, place)
        case RegressionTab.RESIDUALS | RegressionTab.ACTUAL:
            return regression_plots.residuals_chart(
                cases, regressors, place, of_actual=tab is RegressionTab.ACTUAL
            )
    return None


def _misfits(
    project: Project, regressors: list[Regressor], progress: Progress = unwatched
) -> tuple[Quest, Outcome] | None:
    if is_sandbox(project) or not (project.regression.wants_misfits and regressors):
        return None
    quest = misfit_quest(project, regressors[current_place(project, regressors)])
    return quest, outcome_of(quest, MISFIT_SEARCH, project.resampling.seed, progress)


def _verdict(
    project: Project, cases: Cases, regressors: list[Regressor], described: list[Regressor]
) -> Finding:
    sentences = [fault[1] for each in described if (fault := regression_tables.fault_of(cases, each))]
    tables = []
    try:
        if searched := _misfits(project, regressors):
            quest, found = searched[0], searched[1].found
            sentences.append(
                in_words(quest, found[0])
                if found
                else f"In no subgroup is the {quest.subject} larger than chance would give."
            )
            tables = [
                subgroups_table("misfits", "Where the errors are large", quest, found, None, None)
            ] * bool(found)
    except Refusal as refusal:
        sentences.append(str(refusal))
    return Finding(
        _headline(cases, regressors),
        tuple(sentences),
        _notes(project, cases, regressors),
        tables=tuple(tables),
    )


def _headline(cases: Cases, regressors: list[Regressor]) -> str:
    best, target = regression_tables.best_of(regressors), clipped(cases.y_name)
    if best is None or best.validation is None:
        return (
            f"With {plural(len(cases.y), 'point')}, "
            f"no model of {target} can be judged on points that it has not seen."
        )
    if best.validation.r2 is None:
        return f"There is nothing to predict, since {target} does not vary."
    name = f"{best.name} on {clipped(cases.x_name)}" if best.fit else clipped(best.name)
    figures = (
        f"RMSE {amount(best.validation.rmse)} and R² "
        f"{fixed(best.validation.r2)}{', cross-validated' * bool(best.model)}"
    )
    if best.validation.r2 <= 0:
        return f"No model here predicts {target} better than its mean does. The closest is {name}: {figures}."
    return f"The {'best ' * (len(regressors) > 1)}model of {target} is {name}: {figures}."


def _notes(project: Project, cases: Cases, regressors: list[Regressor]) -> tuple[str, ...]:
    notes, size = list(cases.notes), len(cases.y)
    if len(cases.drawn) < size:
        notes.append(
            f"The plots show {len(cases.drawn):,} of the {size:,} points. Fits, errors and means use all."
        )
    if size > MOST_PLACES and any(each.fit and each.fit.form is Form.STEPS for each in regressors):
        notes.append(
            f"A step can end at up to {MOST_PLACES:,} places, spread evenly over the distinct values."
        )
    if project.roles.count and not is_sandbox(project):
        notes.append(f"Each row counts once here, whatever {clipped(project.roles.count)} says.")
    return tuple(notes)


def _is_used(project: Project) -> bool:
    view = project.regression
    if is_sandbox(project):
        return replace(view, tab=RegressionTab.FITS) != RegressionView()
    return view.target is not None


ANALYSIS = Analysis(
    "regression",
    "Regression",
    analyse,
    respond,
    groundwork=regression_groundwork,
    prepare=prepare,
    in_report=_is_used,
    uses_evidence=False,
    for_report=for_report,
)
