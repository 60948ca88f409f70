"""The Decision panel: the verdict, its assumptions, and where each model wins."""

import math
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from engine.analyses.common import wording
from engine.analyses.common.actions import ModelAction
from engine.analyses.common.analysis import Analysis, needs_scores
from engine.analyses.common.many_models import ROWS_IN_SIGHT, as_listed, lazy_table
from engine.analyses.decision import caveats, new_cases, verdict
from engine.analyses.decision.assumptions import assumptions
from engine.analyses.decision.current_rule import (
    SwitchSelection,
    current_point,
    saving_sentence,
    switch_of,
    switch_table,
)
from engine.analyses.decision.headline import headline, instruction
from engine.analyses.decision.key_figures import figures_of, key_figures
from engine.analyses.decision.money import money_of
from engine.analyses.decision.trust import runner_up_warning, trust_line
from engine.analyses.decision.uncertainty import (
    RESAMPLING,
    Uncertainty,
    estimate_uncertainty,
    outdated,
    uncertainty_inputs,
)
from engine.evaluation.bands import Bands
from engine.evaluation.costs import OperatingRange, operating_ranges
from engine.evaluation.hull import Hull, joint_hull
from engine.findings import Cell, Finding, Header, Table, number_cell
from engine.formatting import fixed, join_words, percent, shortest, truncate
from engine.gestures import CellClick, Gesture
from engine.progress import Progress
from engine.project import edits
from engine.project.candidates import Candidate
from engine.project.checking import last_check_of
from engine.project.decision import Decision, OperatingPoint
from engine.project.project import Project
from engine.project.settings.use import ReviewSettings
from engine.project.use_edits import rule_of

COST_FORMULA = (
    "prevalence · cost of a miss · miss rate + (1 − prevalence) · cost of a false alarm · false alarm rate"
)
_AUC_FORMULA = (
    "The area under the ROC curve: the chance that a positive outranks a negative, with a tie as half."
)
_RATIO = "The mean cost of a miss divided by that of a false alarm"


def present(project: Project, uncertainty: Uncertainty) -> Finding:
    """The verdict, how sure it is, and the tables that it rests on."""
    project = project.on_validation_rows
    decision = project.decision
    if decision is None:
        return needs_scores(project, "to see which model and threshold to use", or_table=True)
    tested = project.on_test_rows.decision if project.has_test_rows else None
    money = money_of(project, uncertainty)
    tables = [
        _models(project, decision, tested),
        assumptions(project.on_test_rows, tested or decision, money),
    ]
    if (switch := switch_of(project, uncertainty)) and not switch.changes_nothing:
        tables.insert(1, switch_table(project, switch))
    if decision.hull and decision.criterion.is_plain_cost:
        tables.append(_winners(decision))
    sentences = (
        *verdict.consequences(project, decision),
        new_cases.unseen_groups_sentence(project),
        saving_sentence(project, switch, money) if switch else "",
    )
    warning = runner_up_warning(decision, uncertainty, in_full=True)
    return Finding(
        headline(project, decision, uncertainty),
        tuple(filter(None, sentences)),
        (*filter(None, [warning]), *caveats.immediate_caveats(decision), *verdict.notes(project, decision)),
        tables=tuple(tables),
        out_of_bag=new_cases.expectation(project, decision, uncertainty),
        caveats=tuple(caveats.resampling_caveats(decision, uncertainty)),
        is_stale=not uncertainty.is_current,
        asides=(
            *verdict.exploration(project, decision),
            *_with_review(project, decision, uncertainty),
        ),
        subhead=trust_line(project, decision, uncertainty),
        key_figures=key_figures(project, uncertainty),
        evidence=_evidence(project, decision, uncertainty),
    )


def _evidence(project: Project, decision: Decision, uncertainty: Uncertainty) -> str:
    check = last_check_of(project, rule_of(decision.best)) if decision.best and decision.models else None
    if check and not check.holds:
        return "check"
    return "over time" if uncertainty.standing.latest_of(decision) else ""


def respond(project: Project, uncertainty: Uncertainty | None, gesture: Gesture) -> Project:
    """A click on a model looks at it, and one on a count of cases selects their rows."""
    match gesture:
        case CellClick(ModelAction(name)):
            return edits.choose_model(project, name)
        case CellClick(SwitchSelection() as selection):
            return edits.switch_selection(project, selection)
    return project


def _with_review(project: Project, decision: Decision, uncertainty: Uncertainty) -> list[str]:
    review = ReviewSettings.cost.get(project)
    found = None if review is None else uncertainty.standing.cheapest_bands(decision, review)
    if review is None or found is None or not found[1].reviewed:
        return []
    model, bands = found
    tested = project.on_test_rows.decision or decision
    own = next(each for each in tested.models if each.name == model.name)
    cost = Bands.at(own.curve, bands.review.threshold, bands.flag.threshold).cost(tested.costs, review)
    # Both costs are of the same rows, whereas the verdict's is out of bag.
    without = tested.best.cost if tested.best else None
    if not without or cost >= without:
        return []
    return [f"Reviewers would cut the cost by {percent(1 - cost / without)}: see Review."]


def for_report(project: Project, progress: Progress) -> Finding:
    """The rest of a report audits the operating point, so one that is not the best is stated first."""
    uncertainty = ANALYSIS.result(project, progress)
    finding = present(project, uncertainty)
    tested = project.on_test_rows.decision
    decision = project.on_validation_rows.decision
    if (
        not (decision and decision.models and decision.current and project.manual_threshold)
        or not (tested and tested.current and tested.totals.has_both_classes)
        or decision.is_at_best
    ):
        return finding
    rule = instruction(project, decision.current, wording.current_rule(project, decision.current))
    return replace(
        finding,
        headline=f"This report is on your own rule for {truncate(decision.current.candidate.name)}: {rule}.",
        sentences=(
            *finding.asides,
            f"Isoline's own verdict: {finding.headline}",
            finding.out_of_bag,
            *finding.sentences,
        ),
        out_of_bag="",
        asides=(),
        subhead="",
        key_figures=figures_of(project, tested.current, money_of(project, uncertainty)),
    )


def _models(project: Project, decision: Decision, tested: Decision | None) -> Table:
    lacking = "it cannot meet the targets" if decision.totals.has_both_classes else "a class has no cases"

    def row(each: Candidate | OperatingPoint) -> list[Cell]:
        if isinstance(each, OperatingPoint):
            return _current_row(each)
        best = decision.best_of(each)
        judged = tested.models[decision.models.index(each)] if tested else each
        measured = tested.best_of(judged) if tested else best
        wins = best is not None and best == decision.best and decision.beats_trivial
        name = Cell(
            each.name,
            hint="Click to look at this model." if each.scored else "",
            caption="hidden" if each.hidden else "",
            swatch=each.colour,
            strong=wins,
            muted=each.hidden,
            action=ModelAction(each.name) if each.scored else None,
        )
        return [
            name,
            number_cell(judged.curve.auc, fixed, undefined_when="a class has no cases", strong=wins),
            Cell(wording.condition(each, best.point), strong=wins) if best else Cell("none", muted=True),
            number_cell(measured.cost if measured else None, undefined_when=lacking, strong=wins),
        ]

    listed: list[Candidate | OperatingPoint] = list(as_listed(decision) or decision.tables)
    if current := current_point(project, tested or decision):
        listed.insert(ROWS_IN_SIGHT - 1, current)
    headers = [
        Header("Model" if decision.models else "Table"),
        Header("AUC", True, _AUC_FORMULA),
        Header("Threshold", True, "The best threshold for this model"),
        Header("Cost", True, f"Per case: {COST_FORMULA}"),
    ]
    if tested:
        title = "Each model's chosen rule, on the test rows"
    else:
        title = "Each model at its best, on these rows" if decision.models else "Each table at its best"
    return lazy_table("models", title, headers, listed, row)


def _current_row(current: OperatingPoint) -> list[Cell]:
    model, threshold = current.candidate, current.point.threshold
    condition = wording.condition(model, current.point, "" if threshold is None else shortest(threshold))
    name = Cell(
        "Current rule", hint=truncate(model.name), caption=truncate(model.name, 20), swatch=model.colour
    )
    return [name, Cell(""), Cell(condition), number_cell(current.cost)]


@lru_cache(maxsize=8)
def _operating_ranges(hulls: tuple[Hull, ...], prevalence: Fraction) -> list[OperatingRange]:
    return operating_ranges(joint_hull(hulls), prevalence)


def _winners(decision: Decision) -> Table:
    costs = decision.costs
    mean_miss, mean_alarm = costs.miss * costs.mean_amounts[0], costs.false_alarm * costs.mean_amounts[1]
    ratio = float(mean_miss / mean_alarm) if mean_alarm else math.inf
    hulls = tuple((each.curve.stakes or each.curve).hull for each in decision.candidates)
    found = _operating_ranges(hulls, costs.prevalence)
    now = next(
        (operating_range for operating_range in found if ratio <= operating_range.high * (1 + 1e-12)), None
    )

    def cell(row: int, column: int) -> Cell:
        operating_range = found[row]
        if column:
            return number_cell(
                operating_range.low if column == 1 else operating_range.high, strong=operating_range is now
            )
        owners = [decision.candidates[owner] for owner in operating_range.owners]
        trivial = "Flag everybody" if operating_range.flags_everybody else "Flag nobody"
        name = join_words([owner.name for owner in owners], joint="or") or trivial
        return Cell(name, swatch=owners[0].colour if owners else None, strong=operating_range is now)

    headers = (Header("Cheapest"), Header("Cost ratio from", True, _RATIO), Header("to", True, _RATIO))
    rows = ", on the validation rows" if decision.models and decision.models[0].other_curve else ""
    return Table("winners", f"The cheapest model at each cost ratio{rows}", headers, len(found), cell)


ANALYSIS = Analysis(
    key="decision",
    title="Decision",
    takes_counts=True,
    inputs=uncertainty_inputs,
    compute=estimate_uncertainty,
    present=present,
    for_report=for_report,
    respond=respond,
    present_early=lambda project, last: present(project, outdated(project, last)),
    activity=RESAMPLING,
    selections=(SwitchSelection,),
)
