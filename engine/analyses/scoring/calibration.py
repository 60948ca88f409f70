"""The Calibration panel: whether probabilities can be taken at their word, and the threshold that follows."""

from dataclasses import dataclass, replace
from fractions import Fraction

from engine.analyses.common import wording
from engine.analyses.common.actions import ModelAction
from engine.analyses.common.analysis import Analysis, needs_scores
from engine.analyses.common.parts import on_test_rows
from engine.analyses.common.wording import cases_in
from engine.analyses.decision import threshold_line
from engine.analyses.scoring import calculator
from engine.analyses.scoring.reliability import Reliability, diagram, reliability_of
from engine.analyses.scoring.score_types import every_scale, model_cell, scale_for
from engine.analyses.scoring.settings import CalculatorSettings, CalibrationSettings, Diagram
from engine.cache import weak_lru_cache
from engine.charts import Handle, LegendEntry, LineHandle, VLineHandle
from engine.data.evaluation_set import ModelScores
from engine.evaluation.calibration import BrierDecomposition, brier_decomposition
from engine.evaluation.calibration_line import CalibrationLine, calibration_line
from engine.evaluation.curve import Curve
from engine.evaluation.estimates import bayes_threshold
from engine.evaluation.score_scales import ScoreScale, could_be_probabilities, score_range
from engine.evaluation.uncertainty.design import Design
from engine.findings import Cell, EmptyState, Finding, Header, Table, interval_cell, number_cell
from engine.formatting import case_count, format_number, percent, shortest, truncate
from engine.gestures import CellClick, Drag, Gesture
from engine.learning.classification.learners import Learner
from engine.palette import Tone
from engine.progress import Progress, no_progress
from engine.project import edits
from engine.project.candidates import Candidate
from engine.project.decision import Decision
from engine.project.project import Project
from engine.project.settings.decision import CostSettings

METHOD_NAMES = {Learner.ISOTONIC: "Isotonic", Learner.PLATT: "Logistic"}
_BAYES = "bayes"
_BEST = "best"
NOT_PROBABILITIES = "these scores are not probabilities"
_NO_LINE = "the classes do not overlap, or every probability is 0 or 1"
_LINE = (
    Header(
        "Slope",
        True,
        "Of the class on logit p. It should be 1; below that, the probabilities are too extreme.",
    ),
    Header("Intercept", True, "With logit p as an offset. It should be 0; below that, they are too high."),
    Header("O/E", True, "The positives observed, over the sum of the probabilities. It should be 1."),
)
_SPLIT = (
    Header("Squared error", True, "The mean of (probability − outcome)², or Brier score"),
    Header("Miscalibration", True, "What the isotonic fit would take off the squared error. Less is better."),
    Header(
        "Discrimination", True, "What the isotonic fit gains over one probability for all. More is better."
    ),
    Header("Uncertainty", True, "The squared error of one probability for all: pos · neg"),
    Header("Log loss", True, "The mean of −ln(probability of the true class)"),
)


@dataclass(frozen=True)
class CalibrationInputs:
    """The curves of the models that give probabilities, and the one whose diagram is drawn."""

    models: tuple[tuple[ModelScores, ScoreScale], ...]
    design: Design | None
    drawn: tuple[Curve, ScoreScale] | None = None
    bins: int | None = None
    seed: int = 0


@dataclass(frozen=True, eq=False)
class CalibrationResult:
    """Each of those models' squared error in its parts, and the diagram's figures."""

    decompositions: dict[Curve, BrierDecomposition]
    lines: dict[Curve, CalibrationLine]
    reliability: Reliability | None


def inputs(project: Project) -> CalibrationInputs | None:
    """What the panel's figures take. None while it shows the calculator, or no model."""
    settings = project.settings(CalibrationSettings)
    model = project.current_model
    if model is None or settings.diagram is Diagram.CALCULATOR:
        return None
    scale = scale_for(project, model)
    return CalibrationInputs(
        _with_probabilities(project),
        project.evaluation_set.design if project.evaluation_set else None,
        drawn=(model.curve, scale) if scale.is_probability else None,
        bins=settings.bins if settings.diagram is Diagram.BINNED else None,
        seed=project.seed,
    )


def compute(inputs: CalibrationInputs | None, progress: Progress) -> CalibrationResult:
    """Decomposes each squared error, and resamples the diagram's band."""
    if inputs is None:
        return CalibrationResult({}, {}, None)
    decompositions = {}
    lines = {}
    for done, (model, scale) in enumerate(inputs.models):
        progress(done / (len(inputs.models) + 1))
        decompositions[model.curve] = brier_decomposition(model.curve, scale)
        lines[model.curve] = line_of(model, inputs.design)
    return CalibrationResult(
        decompositions, lines, inputs.drawn and reliability_of(*inputs.drawn, inputs.bins, inputs.seed)
    )


def present(project: Project, result: CalibrationResult) -> Finding:
    """The reliability diagram with the two thresholds, or the calculator."""
    model = project.current_model
    decision = project.decision
    if project.settings(CalibrationSettings).diagram is Diagram.CALCULATOR:
        return calculator.present(project.settings(CalculatorSettings))
    if project.evaluation_set is None:
        return Finding(invitation=needs_scores(project, "to see how well its probabilities hold").empty_state)
    if model is None or decision is None:
        return Finding(invitation=threshold_line.ALL_HIDDEN.empty_state)
    if result.reliability is None:
        return Finding(tables=(scores_table(project, result),), invitation=EmptyState(_why_not(model), ()))
    scale = result.reliability.scale
    card = result.decompositions[model.curve]
    totals = decision.totals
    positive = wording.class_names(project.evaluation_set)[0]
    thresholds = _thresholds(project, decision, model, scale)
    return Finding(
        f"{truncate(model.name)} predicts {percent(card.mean_probability)} {positive} on average, and "
        f"{percent(Fraction(totals.pos, totals.total))} are. {_miscalibration(card)}",
        notes=tuple(_notes(project, card, scale)),
        charts=(diagram(model, result.reliability, positive, *_lines(project, decision, model, scale)),),
        tables=(
            scores_table(project, result),
            *([thresholds] if thresholds else []),
            lines_table(project, result),
        ),
    )


def other_views(project: Project, progress: Progress) -> Finding:
    """The diagram if the calculator is on show, and otherwise the calculator if it has been used."""
    if project.settings(CalibrationSettings).diagram is Diagram.CALCULATOR:
        return ANALYSIS.run(CalibrationSettings.diagram.set(project, Diagram.ISOTONIC), progress)
    return (
        calculator.present(project.settings(CalculatorSettings))
        if project.has_changed(CalculatorSettings)
        else Finding()
    )


def summary(project: Project) -> Finding:
    """The figures alone, which take no resampling."""
    if not (models := _with_probabilities(project)):
        return Finding()
    design = project.evaluation_set.design if project.evaluation_set else None
    result = compute(CalibrationInputs(models, design), no_progress)
    return Finding(tables=(scores_table(project, result), lines_table(project, result)))


def respond(project: Project, result: CalibrationResult, gesture: Gesture) -> Project:
    """Moves the threshold, or chooses a model or one of the two thresholds."""
    model = project.current_model
    decision = project.decision
    if model is None or decision is None:
        return project
    scale = scale_for(project, model)
    match gesture:
        case CellClick(ModelAction(name)):
            return edits.choose_model(project, name)
        case CellClick(action) if action == _BAYES:
            return edits.set_threshold(project, bayes_cut(project.on_test_rows, scale))
        case CellClick():
            best = decision.best_of(model)
            return edits.move_to(project, model, best.point) if best else project
        case Drag() if scale.sign < 0:
            return threshold_line.respond(
                project, replace(gesture, now=replace(gesture.now, x=1 - gesture.now.x))
            )
    return threshold_line.respond(project, gesture)


def bayes_cut(project: Project, scale: ScoreScale) -> float | None:
    """The Bayes threshold on the model's own scale."""
    if project.decision is None or project.evaluation_set is None:
        return None
    threshold = bayes_threshold(project.decision.costs, project.evaluation_set.prevalence)
    return None if threshold is None else float(threshold if scale.sign > 0 else 1 - threshold)


@weak_lru_cache(size=1)
def line_of(model: ModelScores, design: Design | None) -> CalibrationLine:
    """A model's calibration slope, intercept, and observed over expected."""
    return calibration_line(model.curve, model.scores, design)


def lines_table(project: Project, result: CalibrationResult) -> Table:
    """Each model's slope, intercept, and observed over expected, with their intervals."""
    rows = []
    for model in every_scale(project):
        if line := result.lines.get(model.curve):
            row = [model_cell(project, model)]
            for each in (line.slope, line.intercept, line.observed_over_expected):
                row.append(number_cell(each.value if each else None, undefined_when=_NO_LINE))
                row.append(interval_cell(each.interval if each else None))
            rows.append(row)
    headers = [Header("Model"), *(each for header in _LINE for each in (header, Header("95%", True)))]
    return Table.of(
        "calibration line", "Calibration slope, intercept, and observed over expected", headers, rows
    )


def scores_table(project: Project, result: CalibrationResult) -> Table:
    """Each model's Brier score and its parts."""
    rows = []
    for model, scale in every_scale(project).items():
        card = result.decompositions[model.curve] if scale.is_probability else None
        values = (
            (card.squared_error, card.miscalibration, card.discrimination, card.uncertainty, card.log_loss)
            if card
            else [None] * 5
        )
        rows.append(
            [
                model_cell(project, model),
                *(number_cell(each, undefined_when=NOT_PROBABILITIES) for each in values),
            ]
        )
    title = "Squared error = miscalibration − discrimination + uncertainty"
    return Table.of("calibration", title, [Header("Model"), *_SPLIT], rows)


def _with_probabilities(project: Project) -> tuple[tuple[ModelScores, ScoreScale], ...]:
    return tuple(
        (model.scored, scale)
        for model, scale in every_scale(project).items()
        if model.scored and scale.is_probability
    )


def _miscalibration(card: BrierDecomposition) -> str:
    share = card.miscalibration / card.squared_error if card.squared_error else 0
    return f"Miscalibration is {percent(share)} of its squared error of {format_number(card.squared_error)}."


def _why_not(model: Candidate) -> str:
    scores = f"The scores of {truncate(model.name)}"
    low, high = map(format_number, score_range(model.curve))
    if could_be_probabilities(model.curve):
        return f"{scores} are not taken as probabilities. Say so above if they are, or recalibrate them."
    return f"{scores} run from {low} to {high}, so they are not probabilities. Recalibrate them to get some."


def _lines(
    project: Project, decision: Decision, model: Candidate, scale: ScoreScale
) -> tuple[tuple[Handle, ...], tuple[LegendEntry, ...]]:
    assert decision.current is not None

    def drawn_at(score: float) -> float:
        return min(max(score if scale.sign > 0 else 1 - score, -0.02), 1.02)

    manual = project.manual_threshold
    rule = wording.current_rule(project, decision.current)
    own = (
        manual.threshold
        if manual and manual.model == model.name and manual.threshold is not None
        else decision.current.point.threshold
    )
    hint = f"{rule}. Drag to move the threshold. The arrow keys do it too."
    handles: list[Handle] = [
        VLineHandle("threshold", "threshold", hint, 1.02 if own is None else drawn_at(own), Tone.TEXT)
    ]
    legend = [LegendEntry(rule, Tone.TEXT, "solid")]
    if (bayes := bayes_cut(project, scale)) is not None:
        handles.insert(0, LineHandle(_BAYES, "", "", drawn_at(bayes), 0.5, 0, 1, Tone.MUTED, "dashed"))
        legend.append(LegendEntry("Bayes threshold", Tone.MUTED, "dashed", format_number(bayes)))
    return tuple(handles), tuple(legend)


def _thresholds(project: Project, decision: Decision, model: Candidate, scale: ScoreScale) -> Table | None:
    bayes = bayes_cut(project, scale)
    best = decision.best_of(model)
    if bayes is None or best is None:
        return None
    by_rule = decision.choice(model, model.curve.at(bayes))
    comparison = wording.comparison(model)
    why = "Right for calibrated probabilities, at your costs and prevalence. Click to use it."
    rows = [
        [
            Cell(name, hint=hint, action=action, strong=choice == decision.current),
            threshold,
            number_cell(choice.point.table.cases(choice.point.table.tp), case_count),
            number_cell(choice.point.table.cases(choice.point.table.fp), case_count),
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
    return Table.of("thresholds", f"Two thresholds for {truncate(model.name)}", headers, rows)


def _exact_enough(model: Candidate, threshold: float) -> str:
    """As few digits as flag the same cases."""
    point = model.curve.at(threshold)
    shorter = (float(f"{threshold:.{digits}g}") for digits in range(3, 17))
    return shortest(next((each for each in shorter if model.curve.at(each) == point), threshold))


def _notes(project: Project, card: BrierDecomposition, scale: ScoreScale) -> list[str]:
    notes = ["These figures are those of the test rows."] if project.has_test_rows else []
    if card.certain_errors and project.decision:
        cases = cases_in(project.decision.models[0].curve, card.certain_errors)
        notes.append(f"The log loss is infinite: the true class has a probability of 0 in {cases}.")
    if scale.sign < 0:
        notes.append("Lower is positive, so the probability drawn is 1 − the score.")
    if project.settings(CostSettings).prevalence and project.decision:
        share = percent(Fraction(project.decision.totals.pos, project.decision.totals.total))
        notes.append(
            f"Calibration is judged at the data's prevalence of {share}. "
            "The Bayes threshold allows for the live one."
        )
    return notes


def _is_reported(project: Project) -> bool:
    return bool(_with_probabilities(project)) or project.has_changed(CalculatorSettings)


ANALYSIS: Analysis[CalibrationInputs | None, CalibrationResult] = on_test_rows(
    Analysis(
        key="calibration",
        title="Calibration",
        inputs=inputs,
        compute=compute,
        present=present,
        respond=respond,
        settings=(CalibrationSettings, CalculatorSettings),
        in_report=_is_reported,
        suits_the_data=lambda project: project.evaluation_set is not None,
        other_views=other_views,
    )
)
