"""The decision in sentences."""

from fractions import Fraction

from engine.analyses import wording
from engine.evaluation.contingency import Outcome
from engine.formatting import amount, clipped, listed, percent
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
    if not decision.prices.miss and not decision.prices.false_alarm:
        return "Both errors cost nothing, so every decision is as good as any other."
    if best is None or not decision.beats_trivial:
        prices = decision.prices
        whom = "nobody" if prices.of_nobody <= prices.of_everybody else "everybody"
        return f"No {noun} beats flagging {whom} at these costs."
    name = clipped(best.contender.name)
    if best.contender.typed:
        return f"Use {name}."
    if not wording.has_thresholds(best.contender):
        return f"Use {name}: flag a case as {positive} when it predicts so."
    return f"Use {name}: flag a case as {positive} when {wording.rule(best.contender, best.point)}."


def consequences(decision: Decision) -> list[str]:
    """What the best costs and saves, and what happens to 1,000 live cases."""
    best = decision.best
    if best is None or best.cost is None:
        return ["Costs at a live prevalence are undefined without both classes."] if decision.rivals else []
    prices = decision.prices
    trivial = sorted([(prices.of_nobody, "nobody"), (prices.of_everybody, "everybody")], key=lambda t: t[0])
    (least, whom), (most, others) = trivial
    if decision.beats_trivial:
        cost = (
            f"It costs {amount(best.cost)} a case, which saves {amount(least - best.cost)} "
            f"({percent(1 - best.cost / least)}) over flagging {whom}, at {amount(least)}. "
            f"Flagging {others} costs {amount(most)}."
        )
    else:
        cost = f"Flagging {whom} costs {amount(least)} a case, and flagging {others} costs {amount(most)}."
    return [cost, per_thousand(best, prices.prevalence)]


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
        standing = (
            "is the best" if decision.is_at_best else wording.excess(float(current.cost), float(best.cost))
        )
        cost = "" if decision.is_at_best else f"costs {amount(current.cost)} a case: "
        sentences.append(f"Your point, {wording.current_rule(project, current)}, {cost}{standing}.")
    if compared is not None:
        reach = ", which nothing here reaches" if compared < best.cost else ""
        standing = wording.excess(float(compared), float(best.cost))
        sentences.append(f"The dashed line costs {amount(compared)} a case: {standing}{reach}.")
    return sentences


def notes(project: Project, decision: Decision) -> list[str]:
    found = [*(project.sample.notes if project.sample else ()), *_ties(decision)]
    field = decision.models or decision.tables
    if decision.rivals and (hidden := [clipped(each.name) for each in field if each.hidden]):
        found.append(f"Hidden, and so not considered: {listed(hidden)}.")
    backwards = [
        f"{clipped(model.name)} (AUC {amount(model.curve.auc)})"
        for model in decision.models
        if not model.hidden and model.curve.auc is not None and model.curve.auc < 0.5
    ]
    if backwards:
        found.append(
            f"Worse than chance: {listed(backwards)}. Check the score's direction and the positive class."
        )
    prevalences = {Fraction(table.typed.pos, table.typed.total) for table in decision.tables if table.typed}
    if not decision.models and project.stakes.prevalence is None and len(prevalences) > 1:
        found.append(
            f"The tables differ in prevalence, so all are costed at that of {clipped(field[0].name)}."
        )
    if decision.models and decision.optima and decision.best and decision.best.cost is not None:
        cheaper = [
            clipped(table.name)
            for table in decision.tables
            if table.typed and not table.hidden and decision.prices.cost(table.typed) < decision.best.cost
        ]
        if cheaper:
            found.append(f"Cheaper still, but typed rather than measured on these rows: {listed(cheaper)}.")
    return found


def _ties(decision: Decision) -> list[str]:
    best = decision.best
    if best is None or not decision.totals.has_both_classes or decision.prices.slope is None:
        return []
    rules: dict[str, None] = {}
    has_more = False
    for rival in decision.rivals:
        optimum = decision.optima[rival]
        if decision.prices.cost(optimum.point.table) == best.cost:
            rules |= dict.fromkeys(wording.rule(rival, point) for point in (optimum.point, *optimum.ties))
            has_more |= optimum.has_more_ties
    chosen = wording.rule(best.contender, best.point)
    others = [rule for rule in rules if rule != chosen]
    if not others:
        return []
    named = listed([*others[:8], "more"] if has_more or len(others) > 8 else others, most=9)
    return [f"Equally cheap: {named}. None has fewer false alarms than {chosen}."]
