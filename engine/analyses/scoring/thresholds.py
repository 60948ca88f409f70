"""The Bayes threshold of a model of probabilities, beside the one that is best on the rows."""

from engine.analyses.common import wording
from engine.analyses.decision.threshold_line import as_typed_point, legend_entry
from engine.charts import Handle, LegendEntry, LineHandle, VLineHandle
from engine.evaluation.score_scales import ScoreScale
from engine.findings import Cell, Header, Table, number_cell
from engine.formatting import case_count, format_number, shortest, truncate
from engine.palette import Tone
from engine.project.candidates import Candidate
from engine.project.decision import Decision
from engine.project.project import Project

BAYES = "bayes"
_BEST = "best"


def threshold_lines(
    project: Project, decision: Decision, scale: ScoreScale, bayes: float | None
) -> tuple[tuple[Handle, ...], tuple[LegendEntry, ...]]:
    """The threshold in use and the Bayes threshold, as lines on the diagram with their legend."""
    assert decision.current is not None

    def drawn_at(score: float) -> float:
        return min(max(score if scale.sign > 0 else 1 - score, -0.02), 1.02)

    rule = wording.current_rule(project, decision.current)
    own = as_typed_point(project, decision.current).threshold
    hint = f"{rule}. Drag to move the threshold. The arrow keys do it too."
    handles: list[Handle] = [
        VLineHandle("threshold", "threshold", hint, 1.02 if own is None else drawn_at(own), Tone.TEXT)
    ]
    legend = [legend_entry(project, decision.current)]
    if bayes is not None:
        handles.insert(0, LineHandle(BAYES, "", "", drawn_at(bayes), 0.5, 0, 1, Tone.MUTED, "dashed"))
        legend.append(LegendEntry("Bayes rule", Tone.MUTED, "dashed", format_number(bayes)))
    return tuple(handles), tuple(legend)


def thresholds_table(decision: Decision, model: Candidate, bayes: float | None) -> Table | None:
    """What each of the two thresholds catches and costs."""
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
            ("Bayes", why, BAYES, by_rule, Cell(f"{comparison} {_exact_enough(model, bayes)}", bayes)),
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
