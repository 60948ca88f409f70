"""The Decision panel: the verdict, its assumptions, and where each model wins."""

import math
from fractions import Fraction
from functools import lru_cache

from engine.analyses.common import wording
from engine.analyses.common.analysis import Analysis, needs_scores
from engine.analyses.decision import caveats as doubts
from engine.analyses.decision import targets, verdict
from engine.data.roles import Role
from engine.evaluation.costs import Reign, reigns
from engine.evaluation.hull import Hull, joint_hull
from engine.findings import Cell, Finding, Header, Table, number_cell
from engine.formatting import as_typed, clipped, fixed, listed, percent, plural, typed_share
from engine.gestures import CellClick, Gesture
from engine.project import edits
from engine.project.decision import Decision
from engine.project.project import Project

COST_FORMULA = (
    "prevalence · cost of a miss · miss rate + (1 − prevalence) · cost of a false alarm · false alarm rate"
)
_AUC_FORMULA = (
    "The area under the ROC curve: the chance that a positive outranks a negative, with a tie as half."
)
_RATIO = "The cost of a miss divided by the cost of a false alarm"
_DIRECTIONS = {
    Role.HIGHER: "Higher is positive",
    Role.LOWER: "Lower is positive",
    Role.PREDICTION: "Predicted class",
}


def analyse(project: Project) -> Finding:
    decision = project.decision
    if decision is None:
        return needs_scores(project, "to see which model and threshold to use", or_table=True)
    tables = [_assumptions(project, decision), _models(decision)]
    if decision.hull and decision.goal.is_plain_cost:
        tables.append(_winners(decision))
    return Finding(
        verdict.headline(project, decision),
        tuple(verdict.consequences(decision)),
        (*doubts.caveats(decision), *verdict.notes(project, decision)),
        tables=tuple(tables),
        outlook=doubts.expectation(project, decision),
        doubts=tuple(doubts.doubts(project, decision)),
        is_stale=not project.is_answered,
        asides=tuple(verdict.exploration(project, decision)),
    )


def respond(project: Project, gesture: Gesture) -> Project:
    return edits.choose_model(project, gesture.action) if isinstance(gesture, CellClick) else project


def default_prevalence(project: Project) -> str:
    """What the prevalence is while the user gives none."""
    if project.decision is None:
        return ""
    totals = project.decision.totals
    return f"{percent(Fraction(totals.pos, totals.total))}, as in the {'data' if project.sample else 'table'}"


def reading(project: Project) -> str:
    """The positive class and the scores' directions, which are always on screen."""
    if project.sample is None:
        return ""
    sample = project.sample
    positive = f"Positive: {clipped(sample.roles.label or '')} = {clipped(sample.positive_class)}."
    directions = _directions(project)
    if len(directions) == 1:
        return f"{positive} {next(iter(directions))}."
    return " ".join([positive, *(f"{direction}: {names}." for direction, names in directions.items())])


def _directions(project: Project) -> dict[str, str]:
    models = project.sample.models if project.sample else ()
    return {
        direction: listed(names)
        for role, direction in _DIRECTIONS.items()
        if (names := [clipped(model.name) for model in models if model.role is role])
    }


def _assumptions(project: Project, decision: Decision) -> Table:
    stakes, totals, sample = project.stakes, decision.totals, project.sample
    live = typed_share(stakes.prevalence) if stakes.prevalence else default_prevalence(project)
    rows = [
        [Cell("A miss costs"), Cell(as_typed(stakes.miss), float(stakes.miss))],
        [Cell("A false alarm costs"), Cell(as_typed(stakes.false_alarm), float(stakes.false_alarm))],
        [Cell("Live prevalence"), Cell(live, float(decision.prices.prevalence))],
    ]
    if not decision.goal.is_plain_cost:
        rows.insert(0, [Cell("Chosen for"), Cell(targets.criterion(decision.goal))])
    if sample:
        negatives = listed([clipped(name) for name in sample.negative_classes]) or "none in the data"
        positive = f"{sample.roles.label} = {sample.positive_class}"
        texts = {
            "Positive class": f"{positive} ({plural(totals.pos, 'case')})",
            "Negative class": f"{negatives} ({plural(totals.neg, 'case')})",
            **_directions(project),
            **({"Cases in each row": sample.roles.count} if sample.roles.count else {}),
            **({"Trained models' scores": wording.validation(project)} if project.made else {}),
        }
        rows += [[Cell(name), Cell(text)] for name, text in texts.items()]
    return Table.of("assumptions", "Assumptions", [Header("Assumption"), Header("Value")], rows)


def _models(decision: Decision) -> Table:
    rows = []
    lacking = "it cannot meet the targets" if decision.totals.has_both_classes else "a class has no cases"
    for each in decision.models or decision.tables:
        best = decision.best_of(each)
        wins = best is not None and best == decision.best and decision.beats_trivial
        name = Cell(
            each.name,
            hint="Click to look at this model." if each.scored else "",
            caption="hidden" if each.hidden else "",
            swatch=each.colour,
            strong=wins,
            muted=each.hidden,
            action=each.name if each.scored else "",
        )
        rows.append(
            [
                name,
                number_cell(each.curve.auc, fixed, undefined_when="a class has no cases", strong=wins),
                Cell(wording.condition(each, best.point), strong=wins) if best else Cell("none", muted=True),
                number_cell(best.cost if best else None, undefined_when=lacking, strong=wins),
            ]
        )
    headers = [
        Header("Model" if decision.models else "Table"),
        Header("AUC", True, _AUC_FORMULA),
        Header("Flag", True, "The best threshold for this model"),
        Header("Cost", True, f"Per case: {COST_FORMULA}"),
    ]
    return Table.of("models", f"Each {headers[0].text.lower()} at its best", headers, rows)


@lru_cache(maxsize=8)
def _reigns(hulls: tuple[Hull, ...], prevalence: Fraction) -> list[Reign]:
    return reigns(joint_hull(hulls), prevalence)


def _winners(decision: Decision) -> Table:
    prices = decision.prices
    ratio = float(prices.miss / prices.false_alarm) if prices.false_alarm else math.inf
    found = _reigns(tuple(rival.curve.hull for rival in decision.rivals), prices.prevalence)
    now = next((reign for reign in found if ratio <= reign.high * (1 + 1e-12)), None)

    def cell(row: int, column: int) -> Cell:
        reign = found[row]
        if column:
            return number_cell(reign.low if column == 1 else reign.high, strong=reign is now)
        owners = [decision.rivals[owner] for owner in reign.owners]
        trivial = "Flag everybody" if reign.flags_everybody else "Flag nobody"
        name = listed([owner.name for owner in owners], joint="or") or trivial
        return Cell(name, swatch=owners[0].colour if owners else None, strong=reign is now)

    headers = (Header("Cheapest"), Header("Miss ÷ alarm, from", True, _RATIO), Header("to", True, _RATIO))
    return Table("winners", "Who wins at each cost ratio", headers, len(found), cell)


ANALYSIS = Analysis("decision", "Decision", analyse, respond)
