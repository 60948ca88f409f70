"""The Regression panel: fits side by side, imported predictions, and where they go wrong."""

from dataclasses import replace

from engine.analyses.common.analysis import Analysis
from engine.analyses.regression import charts as regression_plots
from engine.analyses.regression import error_surfaces
from engine.analyses.regression import tables as regression_tables
from engine.analyses.regression.cases import RegressionCases, is_sandbox
from engine.analyses.regression.computation import (
    RegressionInputs,
    RegressionResult,
    Regressions,
    Regressor,
    compute_regressions,
    current_place,
    inks_of,
    regression_inputs,
)
from engine.analyses.regression.equations import equation
from engine.analyses.regression.gestures import respond
from engine.analyses.regression.settings import RegressionSettings, RegressionTab
from engine.analyses.subgroups.tables import in_words, subgroups_table
from engine.charts import Chart
from engine.findings import Action, EmptyState, Finding, Table
from engine.formatting import fixed, format_number, plural, truncate
from engine.learning.regression.curve_fits import Form
from engine.learning.regression.steps import MAX_PLACES
from engine.progress import Progress
from engine.project.project import Project
from engine.refusal import Refusal

_NO_CURVE = "This view is of a fit along one number. Add one, or click on one in the table."
_NO_MODEL = "Add a fit, or choose columns under Columns."


def present(project: Project, result: RegressionResult) -> Finding:
    """The models side by side, with the tab on show."""
    settings = project.settings(RegressionSettings)
    models = result.models
    if settings.tab is RegressionTab.WAVE:
        return error_surfaces.wave_surface(settings.wave)
    listings: tuple[Table, ...] = ()
    if settings.tab is RegressionTab.COLUMNS and is_sandbox(project):
        listings = (regression_tables.points_table(project),)
    elif settings.tab is RegressionTab.COLUMNS:
        listings = (regression_tables.columns_table(settings, result.columns),)
    if isinstance(models, Refusal):
        actions = (Action.OPEN_EXAMPLE,) if settings.target is None else ()
        return Finding(tables=listings, invitation=EmptyState(str(models), actions))
    cases = models.cases
    regressors = models.regressors(settings.fits)
    if not regressors:
        return Finding(tables=listings, notes=cases.notes, invitation=EmptyState(_NO_MODEL, ()))
    place = current_place(project, regressors)
    finding = _verdict(result, models, regressors, [regressors[place]])
    tables = (
        regression_tables.summary_table(models, regressors, inks_of(project, cases), place),
        regression_tables.errors_table("errors", [regressors[place]]),
    )
    finding = replace(finding, tables=(*tables, *finding.tables, *listings))
    if settings.tab is RegressionTab.SURFACE:
        surface = error_surfaces.line_surface(cases, settings.line, is_sandbox(project))
        return replace(finding, charts=surface.charts, asides=surface.asides)
    chart = _chart(project, models, regressors, settings.tab)
    lacks_chart = chart is None and settings.tab is not RegressionTab.COLUMNS
    return replace(
        finding,
        charts=(chart,) if chart else (),
        asides=tuple(filter(None, [equation(cases, regressors[place])])),
        invitation=EmptyState(_NO_CURVE, ()) if lacks_chart else None,
    )


def for_report(project: Project, progress: Progress) -> Finding:
    """The section of the report."""
    return every_model(project, ANALYSIS.result(project, progress))


def every_model(project: Project, result: RegressionResult) -> Finding:
    """Every model's figures and the plots that judge them, and the surface that is on screen."""
    settings = project.settings(RegressionSettings)
    models = result.models
    shown = (
        present(project, result) if settings.tab in (RegressionTab.SURFACE, RegressionTab.WAVE) else Finding()
    )
    if isinstance(models, Refusal):
        return replace(shown, sentences=(str(models),))
    cases = models.cases
    regressors = models.regressors(settings.fits)
    if not regressors:
        return shown
    finding = _verdict(result, models, regressors, regressors)
    tables: list[Table] = [
        regression_tables.summary_table(models, regressors, inks_of(project, cases), None),
        regression_tables.errors_table("errors", regressors),
        regression_tables.equations_table(cases, regressors),
        *finding.tables,
    ]
    charts = [chart for tab in RegressionTab if (chart := _chart(project, models, regressors, tab))]
    return replace(
        finding,
        tables=tuple(each for each in tables if each.row_count),
        charts=(*charts, *shown.charts),
        asides=shown.asides,
    )


def _chart(
    project: Project, models: Regressions, regressors: list[Regressor], tab: RegressionTab
) -> Chart | None:
    cases = models.cases
    place = current_place(project, regressors)
    inks = inks_of(project, cases)
    match tab:
        case RegressionTab.FITS if cases.x is not None:
            return regression_plots.fits_chart(cases, regressors, inks, place, is_sandbox(project))
        case RegressionTab.COMPLEXITY if fit := regressors[place].fit:
            return regression_plots.complexity_chart(models, fit, inks[place])
        case RegressionTab.RESIDUALS | RegressionTab.ACTUAL:
            return regression_plots.residuals_chart(
                cases, regressors, inks, place, of_actual=tab is RegressionTab.ACTUAL
            )
    return None


def _verdict(
    result: RegressionResult, models: Regressions, regressors: list[Regressor], described: list[Regressor]
) -> Finding:
    sentences = [fault[1] for each in described if (fault := regression_tables.fault_of(models, each))]
    tables = []
    if isinstance(result.large_errors, Refusal):
        sentences.append(str(result.large_errors))
    elif result.large_errors:
        task, outcome = result.large_errors
        if outcome.found:
            sentences.append(in_words(task, outcome.found[0]))
            tables.append(
                subgroups_table("large errors", "Where the errors are large", task, outcome.found, None, None)
            )
        else:
            sentences.append(f"In no subgroup is the {task.subject} larger than chance would give.")
    return Finding(
        _headline(models.cases, regressors),
        tuple(sentences),
        _notes(models.cases, regressors),
        tables=tuple(tables),
    )


def _headline(cases: RegressionCases, regressors: list[Regressor]) -> str:
    best = regression_tables.best_of(regressors)
    target = truncate(cases.y_name)
    if best is None or best.validation is None:
        return (
            f"With {plural(len(cases.y), 'point')}, "
            f"no model of {target} can be judged on points that it has not seen."
        )
    if best.validation.r2 is None:
        return f"There is nothing to predict, since {target} does not vary."
    name = f"{best.name} on {truncate(cases.x_name)}" if best.fit else truncate(best.name)
    figures = (
        f"RMSE {format_number(best.validation.rmse)} and R² "
        f"{fixed(best.validation.r2)}{', cross-validated' if best.model else ''}"
    )
    if best.validation.r2 <= 0:
        return f"No model here predicts {target} better than its mean does. The closest is {name}: {figures}."
    return f"The {'best ' if len(regressors) > 1 else ''}model of {target} is {name}: {figures}."


def _notes(cases: RegressionCases, regressors: list[Regressor]) -> tuple[str, ...]:
    notes = list(cases.notes)
    size = len(cases.y)
    if len(cases.drawn) < size:
        notes.append(
            f"The plots show {len(cases.drawn):,} of the {size:,} points. Fits, errors and means use all."
        )
    if size > MAX_PLACES and any(each.fit and each.fit.form is Form.STEPS for each in regressors):
        notes.append(
            f"A step can end at up to {MAX_PLACES:,} places, spread evenly over the distinct values."
        )
    return tuple(notes)


def _is_used(project: Project) -> bool:
    settings = project.settings(RegressionSettings)
    if is_sandbox(project):
        return replace(settings, tab=RegressionTab.FITS) != RegressionSettings()
    return settings.target is not None


ANALYSIS: Analysis[RegressionInputs, RegressionResult] = Analysis(
    key="regression",
    title="Regression",
    inputs=regression_inputs,
    compute=compute_regressions,
    present=present,
    respond=respond,
    is_quick=lambda inputs: isinstance(inputs.cases, tuple),
    settings=(RegressionSettings,),
    in_report=_is_used,
    suits_the_data=lambda project: project.settings(RegressionSettings).target is not None,
    for_report=for_report,
)
