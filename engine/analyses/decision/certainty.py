"""The Certainty panel: the decision resampled, intervals for the areas, and tests between the models."""

from engine.analyses.common.analysis import Analysis, needs_scores
from engine.analyses.decision import caveats
from engine.analyses.decision.certainty_tables import FEW, WINS, certainty_tables
from engine.analyses.decision.interval_plot import interval_plot
from engine.analyses.decision.uncertainty import (
    RESAMPLING,
    Uncertainty,
    estimate_uncertainty,
    outdated,
    uncertainty_inputs,
)
from engine.evaluation.criteria import Objective
from engine.findings import Finding, KeyFigure
from engine.formatting import fixed, percent, plural, span, truncate, typed_share
from engine.project.decision import Decision
from engine.project.project import Project
from engine.project.settings.curves import CurveSettings
from engine.project.settings.decision import ResamplingSettings
from engine.terms import term


def present(project: Project, uncertainty: Uncertainty) -> Finding:
    """The tables of the bootstrap, of the areas and of the tests, as far as they are known."""
    project = project.on_validation_rows
    decision = project.decision
    if decision is None or project.evaluation_set is None:
        return needs_scores(project, "to see how sure the decision is")
    tested = project.on_test_rows.decision or decision
    chart = interval_plot(project, tested, uncertainty)
    is_updating = uncertainty.bootstrap_result and not uncertainty.is_current
    return Finding(
        _headline(project, uncertainty),
        notes=tuple(_notes(project, decision)),
        charts=(chart,) if chart else (),
        tables=tuple(certainty_tables(project, decision, tested, uncertainty)),
        is_stale=not uncertainty.is_current,
        key_figures=_key_figures(decision, tested, uncertainty),
        subhead="Updating for your last change…" if is_updating else "",
    )


def _headline(project: Project, uncertainty: Uncertainty) -> str:
    if not (project.evaluation_set and project.evaluation_set.has_intervals):
        return f"There are no intervals or tests, since {FEW}."
    if (result := uncertainty.bootstrap_result) is None:
        return "Resampling the rows…"
    if result.winner is None:
        return "No model meets the targets, so these are the AUCs."
    if not (result.bootstrap or result.on_test_rows):
        return "Resampling is off, so these are the AUCs."
    if verdict := caveats.against_the_others(result) or caveats.doubt_of_saving(result):
        return verdict
    own = result.of(result.winner)
    figures = result.on_test_rows.get(result.winner) or (own and own.out_of_bag)
    name = truncate(result.winner)
    if figures and result.request.criterion.objective is Objective.COST:
        return f"On new cases, {name} should cost {span(figures.cost_interval)} per case."
    if figures and figures.recall_interval:
        return (
            "On new cases, "
            f"{name} should have a {term('recall')} of {span(figures.recall_interval, percent)}."
        )
    return f"Too few resamples of {name} meet the targets to give an interval."


def _key_figures(decision: Decision, tested: Decision, uncertainty: Uncertainty) -> tuple[KeyFigure, ...]:
    """The winner's."""
    result = uncertainty.bootstrap_result
    names = [model.name for model in decision.models]
    if not (result and uncertainty.ranking and result.winner in names):
        return ()
    position = names.index(result.winner)
    intervals = uncertainty.ranking.auc_intervals[position]
    auc = KeyFigure(
        fixed(tested.models[position].curve.auc),
        "AUC",
        span(intervals.logit, fixed) if intervals and intervals.logit else "",
        f"Of {truncate(result.winner)}, with its 95% interval",
    )
    if (own := result.of(result.winner)) is None or len(result.entrants) < 2:
        return (auc,)
    return KeyFigure(percent(own.wins), "of resamples won", hint=WINS), auc


def _notes(project: Project, decision: Decision) -> list[str]:
    resampling = project.settings(ResamplingSettings)
    roles = project.roles
    judged = project.data.evaluation_set
    if not (judged and project.evaluation_set and project.evaluation_set.has_intervals):
        return []
    has_rivals = len(decision.candidates) > 1
    notes = []
    if resampling.resamples:
        drawn = "of whole groups" if roles.group else "drawn within each class"
        shared = ", and the same for every model" if has_rivals else ""
        notes.append(
            f"{plural(resampling.resamples, 'resample')} with the seed {resampling.seed}, {drawn}{shared}."
        )
    if roles.group and judged.design:
        notes.append(
            f"The intervals take each {truncate(roles.group)}, and not each row, as independent: "
            f"{plural(judged.design.group_count, 'group')} in {plural(judged.rows, 'row')}."
        )
    else:
        notes.append("The intervals take the cases to be independent.")
    if roles.weight:
        notes.append(f"{truncate(roles.weight)} weighs each row in every figure, but adds no certainty.")
    if resampling.resamples and has_rivals and not project.has_test_rows:
        notes.append(
            "The verdict's out-of-bag cost also lets each resample choose the model, so it can differ."
        )
    if judged.counted and has_rivals:
        notes.append("The figures are of every row. How the models' errors go together is from a sample.")
    if project.settings(CurveSettings).partial_auc:
        low, high = map(typed_share, sorted(project.settings(CurveSettings).specificities))
        notes.append(f"The partial AUC runs from a specificity of {low} to {high}.")
    return notes


ANALYSIS = Analysis(
    key="certainty",
    title="Certainty",
    takes_counts=True,
    inputs=uncertainty_inputs,
    compute=estimate_uncertainty,
    present=present,
    present_early=lambda project, last: present(project, outdated(project, last)),
    activity=RESAMPLING,
)
