"""The Scores panel: each class's distribution of scores, with the threshold as a line."""

from functools import partial

from engine.analyses.common import wording
from engine.analyses.common.analysis import Analysis, needs_scores, no_inputs, no_result
from engine.analyses.common.parts import naming_its_rows, plotted
from engine.analyses.common.wording import cases_in
from engine.analyses.decision import threshold_line
from engine.cache import weak_lru_cache
from engine.charts import Axis, Bars, Chart, LegendEntry, Scale, Viewport
from engine.evaluation.curve import Curve
from engine.evaluation.histogram import cases_outside, histogram
from engine.findings import Finding
from engine.formatting import case_count, truncate
from engine.gestures import Gesture
from engine.palette import Tone
from engine.project.decision import Decision, OperatingPoint
from engine.project.project import Project


def present(project: Project, result: None) -> Finding:
    """The histograms of the current model's scores."""
    project = plotted(project)
    decision = project.decision
    if decision is None or project.evaluation_set is None:
        return needs_scores(project, "to see how each class scores")
    if decision.current is None:
        return threshold_line.ALL_HIDDEN
    chart = _chart(project, decision, decision.current, None)
    curve = decision.current.candidate.curve
    outside = cases_outside(curve, *chart.x.limits)
    notes = (f"Beyond the plot, but counted in every result: {cases_in(curve, outside)}.",) if outside else ()
    return Finding(notes=notes, charts=(chart,))


def respond(project: Project, result: None, gesture: Gesture) -> Project:
    """Moves the threshold, unless the test rows are plotted."""
    return project if plotted(project).is_on_test_rows else threshold_line.respond(project, gesture)


@weak_lru_cache(size=3)
def _bars(curve: Curve, colour: int, span: tuple[float, float]) -> tuple[Bars, Bars]:
    bars = histogram(curve, *span)
    return (
        Bars("positives", bars.starts, bars.ends, bars.positives, colour),
        Bars("negatives", bars.starts, bars.ends, -bars.negatives, Tone.FAINT),
    )


def _chart(project: Project, decision: Decision, current: OperatingPoint, viewport: Viewport | None) -> Chart:
    model = current.candidate
    curve = current.candidate.curve
    positive, negative = wording.class_names(project.evaluation_set)
    x = threshold_line.score_axis(project, model)
    above, below = _bars(curve, model.colour, viewport.x if viewport else x.limits)
    top = above.heights.max(initial=0)
    bottom = below.heights.min(initial=0)
    handles, line_legend = threshold_line.handles(project, decision, current)
    chart = Chart(
        "scores",
        f"Scores of {truncate(model.name)}",
        x,
        Axis("Share of class", float(bottom), float(top or -bottom or 1), Scale.SHARE, zooms=False),
        marks=(above, below),
        handles=handles,
        legend=(
            LegendEntry(
                positive, model.colour, "bar", case_count(decision.totals.cases(decision.totals.pos))
            ),
            LegendEntry(negative, Tone.FAINT, "bar", case_count(decision.totals.cases(decision.totals.neg))),
            *line_legend,
        ),
        hint="Drag the line to move the threshold. The shaded side is flagged.",
        zoomed=partial(_chart, project, decision, current),
        readout=partial(threshold_line.readout, decision, current),
    )
    return naming_its_rows(chart, project)


ANALYSIS = Analysis(
    key="scores",
    title="Scores",
    inputs=no_inputs,
    compute=no_result,
    present=present,
    respond=respond,
)
