"""The decision in sentences."""

from fractions import Fraction

from engine.analyses.common import wording
from engine.analyses.decision import caveats as doubts
from engine.analyses.decision import targets
from engine.evaluation.contingency import Outcome
from engine.evaluation.criteria import Aim
from engine.evaluation.measures import precision_at
from engine.formatting import amount, clipped, fixed, listed, percent
from engine.project.decision import Choice, Decision
from engine.project.project import Project


def headline(project: Project, decision: Decision) -> str:
    best, noun = decision.best, "model" if decision.models else "table"
    positive, negative = wording.class_names(project.sample)
    if not decision.rivals:
        return f"Every {noun} is hidden. Show one in the legend of the curves."
    if not decision.totals.has_both_classes:
        absent = negative if decision.totals.pos else positive
        return f"No model can be judged: no case is {absent}."
    if best is None:
        return f"No {noun} meets the targets."
    if decision.is_by_cost and not decision.prices.miss and not decision.prices.false_alarm:
        return "Both errors cost nothing, so every decision is as good as any other."
    if not decision.beats_trivial:
        where = "at these costs" if decision.goal.is_plain_cost else "here"
        return f"No {noun} beats flagging {_trivial_rule(decision)} {where}."
    if whom := doubts.safer_rule(project):
        rule = wording.rule(best.contender, best.point)
        return f"Flagging {whom} is safer. Only on these rows is {rule} cheaper."
    name = clipped(best.contender.name)
    if best.contender.typed:
        return f"Use {name}."
    if not wording.has_thresholds(best.contender):
        return f"Use {name}: flag a case as {positive} when it predicts so."
    return f"Use {name}: flag a case as {positive} when {wording.rule(best.contender, best.point)}."


def _trivial_rule(decision: Decision) -> str:
    goal, nobody = decision.goal, decision.totals
    rules = {"nobody": nobody, "everybody": nobody.with_flagged(nobody.pos, nobody.neg)}
    return min(rules, key=lambda whom: (not goal.allows(rules[whom]), goal.loss_of(rules[whom])))


def consequences(decision: Decision) -> list[str]:
    """What the best achieves, and what happens to 1,000 live cases."""
    best, goal = decision.best, decision.goal
    if not decision.rivals:
        return []
    if best is None or best.cost is None:
        if decision.totals.has_both_classes:
            return [f"You asked for {targets.asked_for(goal.targets)}.", targets.why_impossible(decision)]
        return ["That takes cases of both classes."]
    saving = [_saving(decision, best.cost)] if decision.is_by_cost else []
    chosen = [] if goal.is_plain_cost else [f"It has {targets.criterion(goal)}: {_rates(decision, best)}."]
    first, *more = (*saving, *chosen)
    return [first, per_thousand(best, decision.prices.prevalence), *more]


def _rates(decision: Decision, choice: Choice) -> str:
    table, goal = choice.point.table, decision.goal
    fpr, tpr = table.rates
    totals = decision.totals
    live = "live " * (goal.aim is Aim.F1 and goal.prices.prevalence * totals.total != totals.pos)
    facts = [f"recall {percent(tpr)}", f"false alarm rate {percent(fpr)}"]
    if goal.targets.min_precision is not None or goal.aim is Aim.F1:
        facts.append(f"{live}precision {percent(precision_at(table, goal.prices.prevalence))}")
    if goal.targets.max_flagged is not None:
        facts.append(f"{percent(goal.prices.prevalence * tpr + (1 - goal.prices.prevalence) * fpr)} flagged")
    if goal.aim in (Aim.F1, Aim.YOUDEN):
        facts.insert(0, f"{live}{'F1' if goal.aim is Aim.F1 else 'index'} {fixed(1 - goal.loss_of(table))}")
    return ", ".join(facts)


def _saving(decision: Decision, cost: Fraction) -> str:
    (least, whom), (most, others) = wording.trivial_rules(decision.prices)
    if cost < least:
        return (
            f"It costs {amount(cost)} a case, which saves {amount(least - cost)} "
            f"({percent(1 - cost / least)}) over flagging {whom}, at {amount(least)}. "
            f"Flagging {others} costs {amount(most)}."
        )
    own = f"It costs {amount(cost)} a case. " if decision.beats_trivial else ""
    return f"{own}Flagging {whom} costs {amount(least)} a case, and flagging {others} costs {amount(most)}."


def per_thousand(choice: Choice, prevalence: Fraction) -> str:
    shares = choice.point.table.shares(prevalence) or dict.fromkeys(Outcome, Fraction(0))
    caught, missed, alarms = (amount(1000 * shares[cell]) for cell in (Outcome.TP, Outcome.FN, Outcome.FP))
    return f"Per 1,000 live cases: {caught} caught, {missed} missed and {alarms} falsely flagged."


def exploration(project: Project, decision: Decision) -> list[str]:
    """How the user's own point and line stand to the best."""
    best, current, compared = decision.best, decision.current, project.canvas.compared_cost
    if best is None or best.cost is None:
        return []
    sentences = []
    if current and current.cost is not None and project.pick and current.contender.name == project.pick.model:
        if decision.is_at_best:
            standing = "is the best"
        elif decision.is_by_cost:
            excess = wording.excess(float(current.cost), float(best.cost))
            standing = f"costs {amount(current.cost)} a case: {excess}"
        else:
            standing = f"has {_rates(decision, current)}"
        misses = "" if decision.goal.allows(current.point.table) else " It misses the targets."
        sentences.append(f"Your point, {wording.current_rule(project, current)}, {standing}.{misses}")
    if compared is not None and decision.is_by_cost:
        reach = ", which nothing here reaches" if compared < best.cost and decision.goal.is_plain_cost else ""
        standing = wording.excess(float(compared), float(best.cost))
        sentences.append(f"The dashed line costs {amount(compared)} a case: {standing}{reach}.")
    return sentences


def notes(project: Project, decision: Decision) -> list[str]:
    found = [*(project.sample.notes if project.sample else ()), *_ties(decision)]
    found += dict.fromkeys(note for made in project.made for note in made.notes)
    field = decision.models or decision.tables
    if decision.rivals and (hidden := [clipped(each.name) for each in field if each.hidden]):
        found.append(f"Hidden, and so not considered: {listed(hidden)}.")
    if decision.best and (
        unable := [clipped(rival.name) for rival in decision.rivals if rival not in decision.optima]
    ):
        found.append(f"Unable to meet the targets: {listed(unable)}.")
    if project.wish.aim is Aim.TARGET and not project.wish.targets:
        found.append("There is no target yet, so this goes by cost.")
    below = [m for m in decision.models if not m.hidden and m.curve.auc is not None and m.curve.auc < 0.5]
    backwards, empty = (
        [
            f"{clipped(m.name)} (AUC {amount(m.curve.auc)})"
            for m in below
            if (m.name in project.own_roles.model_columns) == is_imported
        ]
        for is_imported in (True, False)
    )
    if empty:
        found.append(f"No signal was found by {listed(empty)}. Look for wild values, or try other features.")
    if backwards:
        found.append(
            f"Worse than chance: {listed(backwards)}. Check the positive class, and whether lower is "
            "positive or the column holds predicted classes."
        )
    prevalences = {Fraction(table.typed.pos, table.typed.total) for table in decision.tables if table.typed}
    if not decision.models and project.stakes.prevalence is None and len(prevalences) > 1:
        found.append(
            f"The tables differ in prevalence, so all are costed at that of {clipped(field[0].name)}."
        )
    goal = decision.goal
    if decision.models and decision.best and decision.totals.has_both_classes:
        least = goal.loss_of(decision.best.point.table)
        better = [
            clipped(table.name)
            for table in decision.tables
            if table.typed
            and not table.hidden
            and goal.allows(table.typed)
            and goal.loss_of(table.typed) < least
        ]
        if better:
            found.append(f"Better still, but typed rather than measured on these rows: {listed(better)}.")
    return found


def _ties(decision: Decision) -> list[str]:
    best = decision.best
    goal = decision.goal
    if best is None or not decision.totals.has_both_classes or not any(goal.error_weights):
        return []
    rules: dict[str, None] = {}
    has_more = False
    for rival, optimum in decision.optima.items():
        if not rival.hidden and goal.loss_of(optimum.point.table) == goal.loss_of(best.point.table):
            rules |= dict.fromkeys(wording.rule(rival, point) for point in (optimum.point, *optimum.ties))
            has_more |= optimum.has_more_ties
    chosen = wording.rule(best.contender, best.point)
    others = [rule for rule in rules if rule != chosen]
    if not others:
        return []
    named = listed([*others[:8], "more"] if has_more or len(others) > 8 else others, most=9)
    level = "cheap" if decision.is_by_cost else "good"
    return [f"Equally {level}: {named}. None has fewer false alarms than {chosen}."]
