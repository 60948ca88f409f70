"""The Calibration panel: whether probabilities can be taken at their word, and the threshold that follows."""

from collections.abc import Hashable
from dataclasses import replace
from fractions import Fraction

from engine.analyses.common import wording
from engine.analyses.common.analysis import Analysis, needs_scores
from engine.analyses.decision import threshold_line
from engine.analyses.scoring import calculator
from engine.analyses.scoring.reliability import Style, diagram
from engine.analyses.scoring.score_types import MODEL, every_meaning, meaning_for, model_cell
from engine.analyses.scoring.settings import Calculator, Diagram
from engine.analyses.training import edits as learn_edits
from engine.charts import Handle, LegendEntry, Lever, Rule
from engine.evaluation.calibration import Scorecard, scorecard
from engine.evaluation.estimates import bayes_threshold
from engine.evaluation.score_scales import Meaning, could_be_probabilities, score_range
from engine.findings import Cell, Finding, Header, Need, Table, number_cell
from engine.formatting import amount, clipped, percent, plural, shortest
from engine.gestures import CellClick, Drag, Gesture
from engine.learning.classification.learners import Learner
from engine.palette import Tone
from engine.project import edits
from engine.project.decision import Contender, Decision
from engine.project.project import Project
from engine.project.settings.decision import Pick

METHOD_NAMES = {Learner.ISOTONIC: "Isotonic", Learner.PLATT: "Logistic"}

_BAYES, _BEST = "bayes", "best"
_NOT_PROBABILITIES = "these scores are not probabilities"
_SPLIT = (
    Header("Squared error", True, "The mean of (probability − outcome)², or Brier score"),
    Header("Miscalibration", True, "What the isotonic fit would take off the squared error. Less is better."),
    Header(
        "Discrimination", True, "What the isotonic fit gains over one probability for all. More is better."
    ),
    Header("Uncertainty", True, "The squared error of one probability for all: pos · neg"),
    Header("Log loss", True, "The mean of −ln(probability of the true class)"),
)


def analyse(project: Project) -> Finding:
    view, model, decision = project.calibration, project.current_model, project.decision
    if view.diagram is Diagram.CALCULATOR:
        return calculator.analyse(view.calculator)
    if model is None or decision is None:
        lacking = (
            needs_scores(project, "to see how well its probabilities hold")
            if not project.sample
            else threshold_line.ALL_HIDDEN
        )
        return Finding(invitation=lacking.need)
    meaning = meaning_for(project, model)
    if not meaning.is_probability:
        return Finding(tables=(scores_table(project),), invitation=Need(_why_not(model), ()))
    card, totals, positive = (
        scorecard(model.curve, meaning),
        decision.totals,
        wording.class_names(project.sample)[0],
    )
    style = Style(meaning, view.bins if view.diagram is Diagram.BINNED else None, project.resampling.seed)
    thresholds = _thresholds(project, decision, model, meaning)
    return Finding(
        f"{clipped(model.name)} predicts {percent(card.mean_probability)} {positive} on average, and "
        f"{percent(Fraction(totals.pos, totals.total))} are. {_miscalibration(card)}",
        notes=tuple(_notes(project, model, meaning)),
        charts=(diagram(model, style, positive, *_lines(project, decision, model, meaning)),),
        tables=(scores_table(project), *([thresholds] if thresholds else [])),
    )


def other_views(project: Project) -> Finding:
    view = project.calibration
    if view.diagram is Diagram.CALCULATOR:
        return analyse(learn_edits.set_calibration("diagram", project, Diagram.ISOTONIC))
    return Finding() if view.calculator == Calculator() else calculator.analyse(view.calculator)


def summary(project: Project) -> Finding:
    """The figures alone, which take no resampling."""
    has_any = any(each.is_probability for each in every_meaning(project).values())
    return Finding(tables=(scores_table(project),) if has_any else ())


def respond(project: Project, gesture: Gesture) -> Project:
    model, decision = project.current_model, project.decision
    if model is None or decision is None:
        return project
    meaning = meaning_for(project, model)
    match gesture:
        case CellClick(action) if action.startswith(MODEL):
            return edits.choose_model(project, action.removeprefix(MODEL))
        case CellClick(action) if action == _BAYES:
            return replace(project, pick=Pick(model.name, bayes_cut(decision, meaning)))
        case CellClick():
            best = decision.best_of(model)
            return edits.move_to(project, model, best.point) if best else project
        case Drag() if meaning.sign < 0:
            return threshold_line.respond(
                project, replace(gesture, now=replace(gesture.now, x=1 - gesture.now.x))
            )
    return threshold_line.respond(project, gesture)


def groundwork(project: Project) -> Hashable:
    """The band takes a moment at any size."""
    view, model = project.calibration, project.current_model
    if model is None or view.diagram is Diagram.CALCULATOR:
        return None
    return project.sample, project.declared, model.name, view.diagram, view.bins, project.resampling.seed


def bayes_cut(decision: Decision, meaning: Meaning) -> float | None:
    """The Bayes threshold on the model's own scale."""
    totals = decision.totals
    threshold = bayes_threshold(decision.prices, Fraction(totals.pos, totals.total))
    return None if threshold is None else float(threshold if meaning.sign > 0 else 1 - threshold)


def scores_table(project: Project) -> Table:
    rows = []
    for model, meaning in every_meaning(project).items():
        card = scorecard(model.curve, meaning) if meaning.is_probability else None
        values = (
            (card.squared_error, card.miscalibration, card.discrimination, card.uncertainty, card.log_loss)
            if card
            else [None] * 5
        )
        rows.append(
            [
                model_cell(project, model),
                *(number_cell(each, undefined_when=_NOT_PROBABILITIES) for each in values),
            ]
        )
    title = "Squared error = miscalibration − discrimination + uncertainty"
    return Table.of("calibration", title, [Header("Model"), *_SPLIT], rows)


def _miscalibration(card: Scorecard) -> str:
    share = card.miscalibration / card.squared_error if card.squared_error else 0
    return f"Miscalibration is {percent(share)} of its squared error of {amount(card.squared_error)}."


def _why_not(model: Contender) -> str:
    scores, (low, high) = f"The scores of {clipped(model.name)}", map(amount, score_range(model.curve))
    if could_be_probabilities(model.curve):
        return f"{scores} are not taken as probabilities. Say so above if they are, or recalibrate them."
    return f"{scores} run from {low} to {high}, so they are not probabilities. Recalibrate them to get some."


def _lines(
    project: Project, decision: Decision, model: Contender, meaning: Meaning
) -> tuple[tuple[Handle, ...], tuple[LegendEntry, ...]]:
    assert decision.current is not None

    def drawn_at(score: float) -> float:
        return min(max(score if meaning.sign > 0 else 1 - score, -0.02), 1.02)

    pick, rule = project.pick, wording.current_rule(project, decision.current)
    own = (
        pick.threshold
        if pick and pick.model == model.name and pick.threshold is not None
        else decision.current.point.threshold
    )
    hint = f"{rule}. Drag to move the threshold. The arrow keys do it too."
    handles: list[Handle] = [
        Rule("threshold", "threshold", hint, 1.02 if own is None else drawn_at(own), Tone.TEXT)
    ]
    legend = [LegendEntry(rule, Tone.TEXT, "solid")]
    if (bayes := bayes_cut(decision, meaning)) is not None:
        handles.insert(0, Lever(_BAYES, "", "", drawn_at(bayes), 0.5, 0, 1, Tone.MUTED, "dashed"))
        legend.append(LegendEntry("Bayes threshold", Tone.MUTED, "dashed", amount(bayes)))
    return tuple(handles), tuple(legend)


def _thresholds(project: Project, decision: Decision, model: Contender, meaning: Meaning) -> Table | None:
    bayes, best = bayes_cut(decision, meaning), decision.best_of(model)
    if bayes is None or best is None:
        return None
    by_rule, comparison = decision.choice(model, model.curve.at(bayes)), wording.comparison(model)
    why = "Right for calibrated probabilities, at your costs and prevalence. Click to use it."
    rows = [
        [
            Cell(name, hint=hint, action=action, strong=choice == decision.current),
            threshold,
            number_cell(choice.point.table.tp),
            number_cell(choice.point.table.fp),
            number_cell(choice.cost),
        ]
        for name, hint, action, choice, threshold in (
            ("Bayes", why, _BAYES, by_rule, Cell(f"{comparison} {_exact_enough(model, bayes)}", bayes)),
            (
                "Empirical",
                "The best on these rows. Click to use it.",
                _BEST,
                best,
                Cell(wording.condition(model, best.point)),
            ),
        )
    ]
    headers = [
        Header("Threshold"),
        Header("Flag", True),
        Header("Caught", True),
        Header("False alarms", True),
        Header("Cost", True, "Per case"),
    ]
    return Table.of("thresholds", f"Two thresholds for {clipped(model.name)}", headers, rows)


def _exact_enough(model: Contender, threshold: float) -> str:
    """As few digits as flag the same cases."""
    point = model.curve.at(threshold)
    shorter = (float(f"{threshold:.{digits}g}") for digits in range(3, 17))
    return shortest(next((each for each in shorter if model.curve.at(each) == point), threshold))


def _notes(project: Project, model: Contender, meaning: Meaning) -> list[str]:
    notes, card = [], scorecard(model.curve, meaning)
    if card.certain_errors:
        cases = plural(card.certain_errors, "case")
        notes.append(f"The log loss is infinite: the true class has a probability of 0 in {cases}.")
    if meaning.sign < 0:
        notes.append("Lower is positive, so the probability drawn is 1 − the score.")
    if project.stakes.prevalence and project.decision:
        share = percent(Fraction(project.decision.totals.pos, project.decision.totals.total))
        notes.append(
            f"Calibration is judged at the data's prevalence of {share}. "
            "The Bayes threshold allows for the live one."
        )
    return notes


def _is_reported(project: Project) -> bool:
    return (
        any(each.is_probability for each in every_meaning(project).values())
        or project.calibration.calculator != Calculator()
    )


ANALYSIS = Analysis(
    "calibration",
    "Calibration",
    analyse,
    respond,
    groundwork=groundwork,
    in_report=_is_reported,
    suits_the_data=lambda project: project.sample is not None,
    uses_evidence=False,
    other_views=other_views,
)
