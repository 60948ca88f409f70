"""The Regression panel: fits side by side, imported predictions, and where they go wrong."""

from contextlib import suppress
from dataclasses import replace

from engine.analyses.common.analysis import Analysis
from engine.analyses.regression import charts as regression_plots
from engine.analyses.regression import error_surfaces
from engine.analyses.regression import tables as regression_tables
from engine.analyses.regression.cases import Cases, cases_of, is_sandbox
from engine.analyses.regression.computation import (
    Regressor,
    current_place,
    inks_of,
    misfits_of,
    regression_groundwork,
    regressors_of,
)
from engine.analyses.regression.equations import equation
from engine.analyses.regression.gestures import respond
from engine.analyses.regression.settings import RegressionTab, RegressionView
from engine.analyses.subgroups.tables import in_words, subgroups_table
from engine.charts import Chart
from engine.findings import Finding, Need, Offer, Table
from engine.formatting import amount, clipped, fixed, plural
from engine.learning.regression.curve_fits import Form
from engine.learning.regression.steps import MOST_PLACES
from engine.progress import Progress, part
from engine.project.project import Project
from engine.refusal import Refusal

_NO_CURVE = "This view is of a fit along one number. Add one, or click on one in the table."
_NO_MODEL = "Add a fit, or choose columns under Columns."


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
        regression_tables.summary_table(cases, regressors, inks_of(project, cases), place),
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
        regression_tables.summary_table(cases, regressors, inks_of(project, cases), None),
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


def prepare(project: Project, progress: Progress) -> None:
    with suppress(Refusal):
        regressors = regressors_of(project, part(progress, 0, 0.7))
        misfits_of(project, regressors, part(progress, 0.7, 1))


def _chart(project: Project, cases: Cases, regressors: list[Regressor], tab: RegressionTab) -> Chart | None:
    place, inks = current_place(project, regressors), inks_of(project, cases)
    match tab:
        case RegressionTab.FITS if cases.x is not None:
            return regression_plots.fits_chart(cases, regressors, inks, place, is_sandbox(project))
        case RegressionTab.COMPLEXITY if fit := regressors[place].fit:
            return regression_plots.complexity_chart(cases, fit, inks[place])
        case RegressionTab.RESIDUALS | RegressionTab.ACTUAL:
            return regression_plots.residuals_chart(
                cases, regressors, inks, place, of_actual=tab is RegressionTab.ACTUAL
            )
    return None


def _verdict(
    project: Project, cases: Cases, regressors: list[Regressor], described: list[Regressor]
) -> Finding:
    sentences = [fault[1] for each in described if (fault := regression_tables.fault_of(cases, each))]
    tables = []
    try:
        if searched := misfits_of(project, regressors):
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
    suits_the_data=lambda project: project.regression.target is not None,
    uses_evidence=False,
    for_report=for_report,
)
