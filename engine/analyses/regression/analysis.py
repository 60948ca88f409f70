"""The Regression panel: fits side by side, imported predictions, and where they go wrong."""

from dataclasses import replace

from engine.analyses.common.analysis import Analysis
from engine.analyses.regression import charts as regression_plots
from engine.analyses.regression import error_surfaces, listings
from engine.analyses.regression import tables as regression_tables
from engine.analyses.regression.cases import RegressionCases
from engine.analyses.regression.computation import (
    RegressionInputs,
    RegressionResult,
    Regressions,
    compute_regressions,
    current_place,
    inks_of,
    regression_inputs,
)
from engine.analyses.regression.equations import equation
from engine.analyses.regression.faults import fault_of
from engine.analyses.regression.gestures import respond, tab_of
from engine.analyses.regression.regressors import Regressor
from engine.analyses.regression.settings import RegressionSettings, RegressionTab
from engine.analyses.regression.verdict import key_figures, verdict_of
from engine.analyses.regression.worst_rows import WorstRows, worst_rows_table
from engine.analyses.subgroups.tables import in_words, subgroups_table
from engine.charts import Chart
from engine.findings import Action, EmptyState, Finding
from engine.learning.regression.curve_fits import Form
from engine.learning.regression.steps import MAX_PLACES
from engine.progress import Progress
from engine.project.project import Project
from engine.refusal import Refusal

_NO_CURVE = "Only a fit along one column has a complexity. Click on one in the table."
_NO_MODEL = "Add a fit, or tick a column of predictions under Columns."
_WORST_REPORTED = 10


def present(project: Project, result: RegressionResult) -> Finding:
    """The models side by side, with the tab on show."""
    settings = project.settings(RegressionSettings)
    models = result.models
    tab = tab_of(project, result)
    if tab is RegressionTab.WAVE:
        return error_surfaces.wave_surface(settings.wave)
    editors = (listings.columns_table(settings, result.columns),) if tab is RegressionTab.COLUMNS else ()
    if isinstance(models, Refusal):
        actions = (Action.OPEN_EXAMPLE,) if settings.target is None else ()
        return Finding(tables=editors, invitation=EmptyState(str(models), actions))
    cases = models.cases
    if tab is RegressionTab.SURFACE:
        return error_surfaces.line_surface(cases, settings.line)
    if cases.is_sandbox:
        editors = (listings.points_table(project),)
    regressors = models.regressors(settings.fits)
    if not regressors:
        return Finding(tables=editors, notes=cases.notes, invitation=EmptyState(_NO_MODEL, ()))
    finding = _verdict(project, result, models, regressors, is_on_screen=True)
    chart = _chart(project, models, regressors, tab)
    lacks_chart = chart is None and tab is not RegressionTab.COLUMNS
    return replace(
        finding,
        charts=(chart,) if chart else (),
        tables=(*finding.tables, *editors),
        asides=tuple(filter(None, [equation(cases, regressors[current_place(project, regressors)])])),
        invitation=EmptyState(_NO_CURVE, ()) if lacks_chart else None,
    )


def on_own_data(project: Project) -> Project:
    """The project as it is reported: beside data, the sandbox is only for playing."""
    return project if project.dataset is None else RegressionSettings.in_sandbox.set(project, False)


def for_report(project: Project, progress: Progress) -> Finding:
    """The section of the report."""
    project = on_own_data(project)
    return every_model(project, ANALYSIS.result(project, progress))


def every_model(project: Project, result: RegressionResult) -> Finding:
    """Every model's figures and the plots that judge them, and the surface that is on screen."""
    models = result.models
    if isinstance(models, Refusal):
        return Finding(sentences=(str(models),))
    is_surface = tab_of(project, result) in (RegressionTab.SURFACE, RegressionTab.WAVE)
    shown = present(project, result) if is_surface else Finding()
    regressors = models.regressors(project.settings(RegressionSettings).fits)
    if not regressors:
        return shown
    finding = _verdict(project, result, models, regressors, is_on_screen=False)
    equations = regression_tables.equations_table(models.cases, regressors)
    charts = [chart for tab in RegressionTab if (chart := _chart(project, models, regressors, tab))]
    return replace(
        finding,
        tables=(*finding.tables, *([equations] if equations.row_count else [])),
        charts=(*charts, *shown.charts),
        asides=tuple(filter(None, (shown.headline, shown.subhead))),
    )


def _chart(
    project: Project, models: Regressions, regressors: list[Regressor], tab: RegressionTab
) -> Chart | None:
    cases = models.cases
    place = current_place(project, regressors)
    inks = inks_of(project, cases)
    match tab:
        case RegressionTab.FITS if cases.x is not None:
            return regression_plots.fits_chart(cases, regressors, inks, place)
        case RegressionTab.COMPLEXITY if fit := regressors[place].fit:
            return regression_plots.complexity_chart(models, fit, inks[place])
        case RegressionTab.RESIDUALS | RegressionTab.ACTUAL:
            return regression_plots.residuals_chart(
                cases, regressors, inks, place, of_actual=tab is RegressionTab.ACTUAL
            )
    return None


def _verdict(
    project: Project,
    result: RegressionResult,
    models: Regressions,
    regressors: list[Regressor],
    *,
    is_on_screen: bool,
) -> Finding:
    """On screen, the lesser figures are those of the picked model. On paper they are every model's."""
    cases = models.cases
    place = current_place(project, regressors)
    picked = regressors[place]
    described = [picked] if is_on_screen else regressors
    standings = models.standings(regressors)
    headline, subhead = verdict_of(cases, standings)
    sentences = [fault[1] for each in described if (fault := fault_of(models, each))]
    if fault := fault_of(models, picked):
        sentences = [each for each in (subhead, *sentences) if each and each != fault[1]]
        # Points placed by hand are for seeing how a fit behaves, rather than for choosing one.
        headline, subhead = (fault[1], headline) if cases.is_sandbox else (headline, fault[1])
    inks = inks_of(project, cases)
    tables = [
        regression_tables.summary_table(models, regressors, standings, inks, place if is_on_screen else None),
        regression_tables.comparisons_table(standings),
    ]
    if is_on_screen or cases.choosing is not None or any(each.model for each in regressors):
        tables.append(regression_tables.errors_table(cases, described))
    is_on_curves = is_on_screen and tab_of(project, result) in (RegressionTab.FITS, RegressionTab.COMPLEXITY)
    dataset = None if cases.is_sandbox or is_on_curves else result.dataset
    if dataset and (worst := worst_rows_table(dataset, result.columns, cases, picked)):
        tables.append(
            worst if is_on_screen else replace(worst, row_count=min(worst.row_count, _WORST_REPORTED))
        )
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
        headline,
        tuple(sentences),
        _notes(cases, regressors),
        tables=tuple(filter(None, tables)),
        key_figures=key_figures(
            cases, picked, is_leader=standings is not None and picked is standings.leader
        ),
        subhead=subhead,
    )


def _notes(cases: RegressionCases, regressors: list[Regressor]) -> tuple[str, ...]:
    notes = list(cases.notes)
    size = len(cases.y)
    if len(cases.drawn) < cases.judged.size:
        notes.append(
            f"The plots show {len(cases.drawn):,} of the {cases.judged.size:,} points. "
            "Fits, errors and means use all."
        )
    if size > MAX_PLACES and any(each.fit and each.fit.form is Form.STEPS for each in regressors):
        notes.append(
            f"A step can end at up to {MAX_PLACES:,} places, spread evenly over the distinct values."
        )
    return tuple(notes)


def _is_used(project: Project) -> bool:
    settings = project.settings(RegressionSettings)
    if project.dataset is None:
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
    selections=(WorstRows,),
    in_report=_is_used,
    suits_the_data=lambda project: project.settings(RegressionSettings).target is not None,
    for_report=for_report,
)
