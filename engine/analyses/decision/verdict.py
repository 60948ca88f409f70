"""What follows from the decision, in sentences."""

import math
from fractions import Fraction

from engine.analyses.common import wording
from engine.analyses.common.parts import part_name
from engine.analyses.decision import targets
from engine.evaluation.contingency import Outcome
from engine.evaluation.criteria import Objective
from engine.evaluation.measures import precision_at
from engine.evaluation.uncertainty.intervals import Z
from engine.formatting import fixed, format_number, join_words, percent, rounded_up, truncate, typed_share
from engine.project.candidates import Candidate
from engine.project.decision import Decision, OperatingPoint
from engine.project.project import Project
from engine.project.refining import is_connected, needs_refining
from engine.project.settings.curves import CurveSettings
from engine.project.settings.decision import CostSettings, CriterionSettings
from engine.terms import term


def consequences(project: Project, decision: Decision) -> list[str]:
    """What the best achieves, and what happens to 1,000 live cases."""
    best = decision.best
    criterion = decision.criterion
    if not decision.candidates:
        return []
    if best is None or best.cost is None:
        if decision.totals.has_both_classes:
            return [
                f"You asked for {targets.asked_for(criterion.constraints)}.",
                targets.why_impossible(decision),
            ]
        return ["That takes cases of both classes."]
    if decision.is_unproven:
        rule = wording.rule(best.candidate, best.point)
        return [
            f"The best on these rows alone is {rule}: {_rates(decision, best)}.",
            targets.why_unproven(decision),
        ]
    here = f"On the {part_name(project)}" if project.has_test_rows else "On these rows"
    found = (
        [_saving(decision, best.cost, f"{here} it" if decision.models else "It")]
        if decision.is_by_cost
        else []
    )
    if decision.confidence:
        found.append(
            f"With {typed_share(decision.confidence)} confidence, "
            f"it has {targets.asked_for(criterion.constraints)} "
            f"on new cases. {here}: {_rates(decision, best)}."
        )
    elif not criterion.is_plain_cost:
        lead = f"{here} it" if decision.models else "It"
        found.append(f"{lead} has {targets.criterion_text(criterion)}: {_rates(decision, best)}.")
    tested = project.on_test_rows.decision or decision
    if project.has_test_rows and criterion.constraints and tested.best:
        is_met = tested.criterion.allows(tested.best.point.table)
        found.append(
            f"On the test rows it {'meets' if is_met else 'misses'} the targets: "
            f"{_rates(tested, tested.best)}."
        )
    return [found[0], per_thousand(tested.best or best, tested.costs.prevalence), *found[1:]]


def per_thousand(choice: OperatingPoint, prevalence: Fraction) -> str:
    """The cases caught, missed and falsely flagged in 1,000 at a prevalence."""
    shares = choice.point.table.shares(prevalence) or dict.fromkeys(Outcome, Fraction(0))
    caught, missed, alarms = (
        format_number(1000 * shares[cell]) for cell in (Outcome.TP, Outcome.FN, Outcome.FP)
    )
    return f"Per 1,000 live cases: {caught} caught, {missed} missed and {alarms} falsely flagged."


def exploration(project: Project, decision: Decision) -> list[str]:
    """How the user's own point and line stand to the best."""
    best = decision.best
    current = decision.current
    compared = project.settings(CurveSettings).compared_cost
    if best is None or best.cost is None:
        return []
    sentences = []
    if (
        current
        and current.cost is not None
        and project.manual_threshold
        and current.candidate.name == project.manual_threshold.model
    ):
        if decision.is_at_best:
            standing = "is the best"
        elif decision.is_by_cost:
            excess = wording.excess(float(current.cost), float(best.cost))
            standing = f"costs {format_number(current.cost)} per case: {excess}"
        else:
            standing = f"has {_rates(decision, current)}"
        misses = "" if decision.criterion.allows(current.point.table) else " It misses the targets."
        sentences.append(f"Your rule, {wording.current_rule(project, current)}, {standing}.{misses}")
        tested = project.on_test_rows.decision
        if project.has_test_rows and tested and tested.current and not decision.is_at_best:
            cost = f"costs {format_number(tested.current.cost)} per case"
            sentences.append(
                "On the test rows it "
                f"{cost if tested.is_by_cost else f'has {_rates(tested, tested.current)}'}."
            )
    if compared is not None and decision.is_by_cost:
        reach = (
            ", which nothing here reaches"
            if compared < best.cost and decision.criterion.is_plain_cost
            else ""
        )
        standing = wording.excess(float(compared), float(best.cost))
        sentences.append(f"The dashed line costs {format_number(compared)} per case: {standing}{reach}.")
    return sentences


def notes(project: Project, decision: Decision) -> list[str]:
    """What else bears on the decision, such as rows left out and ties."""
    found = [*(project.evaluation_set.notes if project.evaluation_set else ()), *_ties(decision)]
    found += dict.fromkeys(note for trained in project.data.binary_models for note in trained.notes)
    found += _counting_notes(project, decision)
    field = decision.models or decision.tables
    if decision.candidates and (hidden := [truncate(each.name) for each in field if each.hidden]):
        found.append(f"Hidden, and so not considered: {join_words(hidden)}.")
    if decision.best and (
        unable := [
            truncate(candidate.name) for candidate in decision.candidates if candidate not in decision.optima
        ]
    ):
        found.append(
            f"{'Not shown' if decision.tightened else 'Unable'} to meet the targets: {join_words(unable)}."
        )
    if (
        project.settings(CriterionSettings).objective is Objective.TARGET
        and not project.settings(CriterionSettings).constraints
    ):
        found.append("There is no target yet, so this goes by cost.")
    if empty := _with_aucs(_below_chance(project, decision, is_imported=False)):
        found.append(f"No signal was found by {empty}. Look for outliers, or try other features.")
    if backwards := backwards_models(project, decision):
        found.append(backwards)
    prevalences = {Fraction(table.typed.pos, table.typed.total) for table in decision.tables if table.typed}
    if not decision.models and project.settings(CostSettings).prevalence is None and len(prevalences) > 1:
        found.append(
            f"The tables differ in prevalence, so all are costed at that of {truncate(field[0].name)}."
        )
    criterion = decision.criterion
    if decision.models and decision.best and decision.totals.has_both_classes:
        least = criterion.loss_of(decision.best.point.table)
        better = [
            truncate(table.name)
            for table in decision.tables
            if table.typed
            and not table.hidden
            and criterion.allows(table.typed)
            and criterion.loss_of(table.typed) < least
        ]
        if better:
            found.append(f"Better still, but typed rather than measured on these rows: {join_words(better)}.")
    return found


def _counting_notes(project: Project, decision: Decision) -> list[str]:
    judged = project.data.evaluation_set
    if not (judged and judged.counted):
        return []
    bound = max(each.curve.auc_bound for each in judged.models)
    found = []
    if bound:
        found.append(
            "The scores were counted in bins. "
            f"Each table is exact, and each AUC is within {rounded_up(bound)}."
        )
    if not is_connected(project) and needs_refining(project):
        found.append(
            "The source is not connected, so only the edges of the saved bins can be thresholds. "
            "Reload to count again."
        )
    return found


def _rates(decision: Decision, choice: OperatingPoint) -> str:
    table = choice.point.table
    criterion = decision.criterion
    fpr, tpr = table.rates
    totals = decision.totals
    live = (
        "live "
        if criterion.objective is Objective.F1 and criterion.costs.prevalence * totals.total != totals.pos
        else ""
    )
    facts = [f"{term('recall')} {percent(tpr)}", f"{term('false alarm rate')} {percent(fpr)}"]
    if criterion.constraints.min_precision is not None or criterion.objective is Objective.F1:
        facts.append(f"{live}{term('precision')} {percent(precision_at(table, criterion.costs.prevalence))}")
    if criterion.constraints.max_flagged is not None:
        facts.append(f"{percent(wording.share_flagged(table, criterion.costs.prevalence))} flagged")
    if criterion.objective in (Objective.F1, Objective.YOUDEN):
        facts.insert(
            0,
            f"{live}{'F1' if criterion.objective is Objective.F1 else 'Youden index'} "
            f"{fixed(1 - criterion.loss_of(table))}",
        )
    return ", ".join(facts)


def _saving(decision: Decision, cost: Fraction, subject: str) -> str:
    (least, whom), (most, others) = wording.trivial_rules(decision.costs)
    if cost < least:
        return (
            f"{subject} costs {format_number(cost)} per case, which saves {format_number(least - cost)} "
            f"({percent(1 - cost / least)}) over flagging {whom}, at {format_number(least)}. "
            f"Flagging {others} costs {format_number(most)}."
        )
    own = f"{subject} costs {format_number(cost)} per case. " if decision.beats_trivial else ""
    return (
        f"{own}Flagging {whom} costs {format_number(least)} per case, "
        f"and flagging {others} costs {format_number(most)}."
    )


def backwards_models(project: Project, decision: Decision, *, only_clear: bool = False) -> str:
    """Says so if an imported model ranks the classes the wrong way round.

    `only_clear` passes over an AUC that chance could have put below ½, if there is a better model.
    """
    models = _below_chance(project, decision, is_imported=True)
    if only_clear and len(models) < len(decision.candidates):
        models = list(filter(_is_clearly_backwards, models))
    advice = "Check the positive class, and whether lower is positive or the column holds predicted classes."
    return f"Worse than chance: {_with_aucs(models)}. {advice}" if models else ""


def _below_chance(project: Project, decision: Decision, *, is_imported: bool) -> list[Candidate]:
    return [
        model
        for model in decision.models
        if not model.hidden
        and (auc := model.curve.auc) is not None
        and auc < 0.5
        and (model.name in project.data.own_roles.model_columns) == is_imported
    ]


def _is_clearly_backwards(model: Candidate) -> bool:
    """By Mann and Whitney's test."""
    pos, neg = model.curve.effective_cases
    return (model.curve.auc or 0) < 0.5 - Z * math.sqrt((pos + neg + 1) / (12 * pos * neg))


def _with_aucs(models: list[Candidate]) -> str:
    return join_words([f"{truncate(each.name)} (AUC {format_number(each.curve.auc)})" for each in models])


def _ties(decision: Decision) -> list[str]:
    best = decision.best
    criterion = decision.criterion
    if best is None or not decision.totals.has_both_classes or not any(criterion.error_weights):
        return []
    rules: dict[str, None] = {}
    has_more = False
    least = criterion.loss_of(best.point.table)
    for candidate, optimum in decision.optima.items():
        if not candidate.hidden and criterion.loss_of(optimum.point.table) == least:
            rules |= dict.fromkeys(wording.rule(candidate, point) for point in (optimum.point, *optimum.ties))
            has_more |= optimum.has_more_ties
    chosen = wording.rule(best.candidate, best.point)
    others = [rule for rule in rules if rule != chosen]
    if not others:
        return []
    named = join_words([*others[:8], "more"] if has_more or len(others) > 8 else others, most=9)
    level = "cheap" if decision.is_by_cost else "good"
    return [f"Equally {level}: {named}. None has fewer false alarms than {chosen}."]
