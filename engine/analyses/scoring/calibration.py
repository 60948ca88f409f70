"""The Calibration panel: whether probabilities can be taken at their word, and the threshold that follows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from engine.analyses.common import wording
from engine.analyses.common.actions import ModelAction
from engine.analyses.common.analysis import Analysis, needs_scores
from engine.analyses.common.many_models import (
    lazy_table,
)
from engine.analyses.common.parts import on_test_rows
from engine.analyses.common.wording import cases_in
from engine.analyses.decision import threshold_line
from engine.analyses.scoring import calculator
from engine.analyses.scoring.reliability import Reliability, diagram, reliability_of
from engine.analyses.scoring.score_types import every_scale, model_cell, scale_for
from engine.analyses.scoring.settings import CalculatorSettings, CalibrationSettings, Diagram
from engine.analyses.scoring.thresholds import BAYES, threshold_lines, thresholds_table
from engine.cache import weak_lru_cache
from engine.data.evaluation_set import ModelScores
from engine.evaluation.calibration import BrierDecomposition, brier_decomposition
from engine.evaluation.calibration_line import CalibrationLine, Estimate, calibration_line
from engine.evaluation.curve import Curve
from engine.evaluation.estimates import bayes_threshold
from engine.evaluation.score_scales import ScoreScale, could_be_probabilities, score_range
from engine.evaluation.uncertainty.design import Design
from engine.findings import Cell, EmptyState, Finding, Header, KeyFigure, Table, interval_cell, number_cell
from engine.formatting import UNDEFINED, fixed, format_number, percent, span, truncate
from engine.gestures import CellClick, Drag, Gesture
from engine.learning.classification.learners import Learner
from engine.progress import Progress, no_progress, part
from engine.project import edits
from engine.project.candidates import Candidate
from engine.project.project import Project
from engine.project.settings.decision import CostSettings

METHOD_NAMES = {Learner.ISOTONIC: "Isotonic", Learner.PLATT: "Logistic"}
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
    Header("Brier score", True, "The squared error: the mean of (probability − outcome)²"),
    Header("Miscalibration", True, "What the isotonic fit would take off the Brier score. Less is better."),
    Header(
        "Discrimination", True, "What the isotonic fit gains over one probability for all. More is better."
    ),
    Header("Uncertainty", True, "The Brier score of one probability for all: pos · neg"),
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


def _on_probabilities(project: Project) -> Project:
    """An expected loss is no probability, so the model that it was made from stands in for it."""
    model = project.current_model
    return (
        edits.choose_model(project, model.scored.base)
        if model and model.scored and model.scored.base
        else project
    )


def inputs(project: Project) -> CalibrationInputs | None:
    """What the panel's figures take. None while it shows the calculator, or no model."""
    project = _on_probabilities(project)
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
        progress(0.8 * done / len(inputs.models))
        decompositions[model.curve] = brier_decomposition(model.curve, scale)
        progress(0.8 * (done + 0.5) / len(inputs.models))
        lines[model.curve] = line_of(model, inputs.design)
    rest = part(progress, 0.8, 1)
    return CalibrationResult(
        decompositions,
        lines,
        inputs.drawn and reliability_of(*inputs.drawn, inputs.bins, inputs.seed, progress=rest),
    )


def present(project: Project, result: CalibrationResult) -> Finding:
    """The reliability diagram with the two thresholds, or the calculator."""
    project = _on_probabilities(project)
    model = project.current_model
    decision = project.decision
    if project.settings(CalibrationSettings).diagram is Diagram.CALCULATOR:
        return calculator.present(project.settings(CalculatorSettings))
    if project.evaluation_set is None:
        return Finding(invitation=needs_scores(project, "to see how well its probabilities hold").empty_state)
    if model is None or decision is None:
        return Finding(invitation=threshold_line.ALL_HIDDEN.empty_state)
    if result.reliability is None:
        return Finding(
            f"{truncate(model.name)} gives no probabilities to check.",
            tables=(scores_table(project, result),),
            invitation=EmptyState(_why_not(model), ()),
        )
    scale = result.reliability.scale
    card = result.decompositions[model.curve]
    line = result.lines[model.curve]
    observed = decision.totals.pos / decision.totals.total
    positive = wording.class_names(project.evaluation_set)[0]
    bayes = bayes_cut(project, scale)
    thresholds = thresholds_table(decision, model, bayes)
    verdict = _verdict(line, positive)
    chart = diagram(model, result.reliability, positive, *threshold_lines(project, decision, scale, bayes))
    caption = (
        f"The observed share of {positive} against the risk that {truncate(model.name)} predicts; "
        f"a calibrated model stays mostly within the band. {verdict}"
    )
    return Finding(
        f"{truncate(model.name)}: {_risks(card.mean_probability, observed)}.",
        (_miscalibration(card),),
        subhead=verdict,
        key_figures=(
            _estimate_figure(line.slope, _LINE[0]),
            _estimate_figure(line.intercept, _LINE[1]),
            KeyFigure(
                format_number(card.squared_error),
                "Brier score",
                f"no model {format_number(card.uncertainty)}",
                "The mean of (probability − outcome)². The small print is for one probability for all.",
            ),
        ),
        notes=tuple(_notes(project, card, scale)),
        charts=(replace(chart, caption=caption.strip()),),
        tables=(
            lines_table(project, result),
            scores_table(project, result),
            *([thresholds] if thresholds else []),
        ),
    )


def for_report(project: Project, progress: Progress) -> Finding:
    """The diagram of a model that gives probabilities, whichever is on show. Without one, the calculator."""
    names = [model.name for model, _ in _with_probabilities(project)]
    if not names:
        return _calculations(project)
    if project.settings(CalibrationSettings).diagram is Diagram.CALCULATOR:
        project = CalibrationSettings.diagram.set(project, Diagram.ISOTONIC)
    project = _on_probabilities(project)
    if project.current_model is None or project.current_model.name not in names:
        project = edits.choose_model(project, names[0])
    return ANALYSIS.run(project, progress)


def other_views(project: Project, progress: Progress) -> Finding:
    """The calculator, if it has been used and the report has a diagram."""
    return _calculations(project) if _with_probabilities(project) else Finding()


def summary(project: Project) -> Finding:
    """The figures alone, which take no resampling."""
    if not (models := _with_probabilities(project)):
        return Finding()
    design = project.evaluation_set.design if project.evaluation_set else None
    result = compute(CalibrationInputs(models, design), no_progress)
    return Finding(tables=(scores_table(project, result), lines_table(project, result)))


def respond(project: Project, result: CalibrationResult, gesture: Gesture) -> Project:
    """Moves the threshold, or chooses a model or one of the two thresholds."""
    project = _on_probabilities(project)
    model = project.current_model
    decision = project.decision
    if model is None or decision is None:
        return project
    scale = scale_for(project, model)
    match gesture:
        case CellClick(ModelAction(name)):
            return edits.choose_model(project, name)
        case CellClick(action) if action == BAYES:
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
    if model.counted:
        return line_of(model.counted.model, model.counted.cases.design)
    return calibration_line(model.curve, model.scores, design)


def lines_table(project: Project, result: CalibrationResult) -> Table:
    """Each model's slope, intercept, and observed over expected, with their intervals."""

    def row(model: Candidate) -> list[Cell]:
        line = result.lines[model.curve]
        cells = [model_cell(project, model)]
        for each in (line.slope, line.intercept, line.observed_over_expected):
            cells.append(number_cell(each.value if each else None, undefined_when=_NO_LINE))
            cells.append(interval_cell(each.interval if each else None))
        return cells

    models = [each for each in _listed(project) if each.curve in result.lines]
    headers = [Header("Model"), *(each for header in _LINE for each in (header, Header("95%", True)))]
    title = "Calibration slope, intercept, and observed over expected"
    return lazy_table("calibration line", title, headers, models, row)


def scores_table(project: Project, result: CalibrationResult) -> Table:
    """Each model's Brier score and its parts."""

    def row(model: Candidate) -> list[Cell]:
        values: Sequence[float | None] = [None] * len(_SPLIT)
        if scale_for(project, model).is_probability:
            own = result.decompositions[model.curve]
            values = own.squared_error, own.miscalibration, own.discrimination, own.uncertainty, own.log_loss
        cells = (number_cell(each, undefined_when=NOT_PROBABILITIES) for each in values)
        return [model_cell(project, model), *cells]

    title = "Brier score = miscalibration − discrimination + uncertainty"
    return lazy_table("calibration", title, [Header("Model"), *_SPLIT], _listed(project), row)


def _listed(project: Project) -> list[Candidate]:
    """A ranking by expected loss has no probabilities of its own."""
    models = project.decision.models if project.decision else ()
    return [each for each in models if not (each.scored and each.scored.base)]


def _with_probabilities(project: Project) -> tuple[tuple[ModelScores, ScoreScale], ...]:
    return tuple(
        (model.scored, scale)
        for model, scale in every_scale(project).items()
        if model.scored and scale.is_probability
    )


def _calculations(project: Project) -> Finding:
    is_used = project.has_changed(CalculatorSettings)
    return calculator.present(project.settings(CalculatorSettings)) if is_used else Finding()


def _risks(predicted: float, observed: float) -> str:
    """
    >>> _risks(0.4904, 0.179), _risks(0.18, 0.0213)
    ('mean predicted risk 49%; observed 18%', 'mean predicted risk 18.0%; observed 2.1%')
    """
    are_middling = all(0.1 <= each <= 0.9 for each in (predicted, observed))
    first, second = (f"{each:.0%}" if are_middling else percent(each) for each in (predicted, observed))
    return f"mean predicted risk {first}; observed {second}"


def _estimate_figure(estimate: Estimate | None, header: Header) -> KeyFigure:
    if estimate is None:
        return KeyFigure(UNDEFINED, header.text.lower(), hint=f"Undefined, because {_NO_LINE}.")
    write = partial(fixed, places=2) if abs(estimate.value) < 1e4 else format_number
    detail = span(estimate.interval, lambda end: f"{float(end):.2f}") if estimate.interval else ""
    return KeyFigure(write(round(estimate.value, 2) + 0.0), header.text.lower(), detail, header.hint)


def _verdict(line: CalibrationLine, positive: str) -> str:
    """A fault is named only where the interval leaves out the ideal value."""
    faults = []
    tested = []
    for estimate, ideal, below, above in (
        (line.intercept, 0, "too high", "too low"),
        (line.slope, 1, "too extreme", "too moderate"),
    ):
        if estimate and estimate.interval:
            low, high = estimate.interval
            tested.append(estimate)
            if not low <= ideal <= high:
                faults.append(below if high < ideal else above)
    if faults:
        return f"Its probabilities of {positive} are {' and '.join(faults)}."
    return "Slope and intercept show no clear miscalibration." if len(tested) == 2 else ""


def _miscalibration(card: BrierDecomposition) -> str:
    share = card.miscalibration / card.squared_error if card.squared_error else 0
    return f"Miscalibration is {percent(share)} of its Brier score of {format_number(card.squared_error)}."


def _why_not(model: Candidate) -> str:
    scores = f"The scores of {truncate(model.name)}"
    low, high = map(format_number, score_range(model.curve))
    if could_be_probabilities(model.curve):
        return (
            f"{scores} are not taken as probabilities. Say so under Details if they are, or recalibrate them."
        )
    return f"{scores} run from {low} to {high}, so they are not probabilities. Recalibrate them to get some."


def _notes(project: Project, card: BrierDecomposition, scale: ScoreScale) -> list[str]:
    notes = ["These figures are those of the test rows."] if project.has_test_rows else []
    notes += wording.bins_note(project)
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
        takes_counts=True,
        inputs=inputs,
        compute=compute,
        present=present,
        respond=respond,
        settings=(CalibrationSettings, CalculatorSettings),
        in_report=_is_reported,
        suits_the_data=lambda project: project.evaluation_set is not None,
        for_report=for_report,
        other_views=other_views,
    )
)
