"""The Scores panel: each class's distribution of scores, with the threshold as a line."""

from functools import partial

from engine.analyses.common import wording
from engine.analyses.common.analysis import Analysis, needs_scores
from engine.analyses.decision import threshold_line
from engine.cache import kept_with_owner
from engine.charts import Axis, Bars, Chart, LegendEntry, Scale, Viewport
from engine.evaluation.curve import Curve
from engine.evaluation.histogram import cases_outside, histogram
from engine.findings import Finding
from engine.formatting import clipped, plural
from engine.palette import Tone
from engine.project.decision import Choice, Decision
from engine.project.project import Project


def analyse(project: Project) -> Finding:
    decision = project.decision
    if decision is None or project.sample is None:
        return needs_scores(project, "to see how each class scores")
    if decision.current is None:
        return threshold_line.ALL_HIDDEN
    chart = _chart(project, decision, decision.current, None)
    outside = cases_outside(decision.current.contender.curve, *chart.x.limits)
    notes = (f"Beyond the plot, but counted in every result: {plural(outside, 'case')}.",) if outside else ()
    return Finding(notes=notes, charts=(chart,))


@kept_with_owner(size=3)
def _bars(curve: Curve, colour: int, span: tuple[float, float]) -> tuple[Bars, Bars]:
    bars = histogram(curve, *span)
    return (
        Bars("positives", bars.starts, bars.ends, bars.positives, colour),
        Bars("negatives", bars.starts, bars.ends, -bars.negatives, Tone.FAINT),
    )


def _chart(project: Project, decision: Decision, current: Choice, viewport: Viewport | None) -> Chart:
    model, curve = current.contender, current.contender.curve
    positive, negative = wording.class_names(project.sample)
    x = threshold_line.score_axis(project, model)
    above, below = _bars(curve, model.colour, viewport.x if viewport else x.limits)
    top, bottom = above.heights.max(initial=0), below.heights.min(initial=0)
    handles, line_legend = threshold_line.handles(project, decision, current)
    return Chart(
        "scores",
        f"Scores of {clipped(model.name)}",
        x,
        Axis("Share of class", float(bottom), float(top or -bottom or 1), Scale.SHARE, zooms=False),
        marks=(above, below),
        handles=handles,
        legend=(
            LegendEntry(positive, model.colour, "bar", f"{decision.totals.pos:,}"),
            LegendEntry(negative, Tone.FAINT, "bar", f"{decision.totals.neg:,}"),
            *line_legend,
        ),
        hint="Drag the line to move the threshold. The shaded side is flagged.",
        zoomed=partial(_chart, project, decision, current),
        readout=partial(threshold_line.readout, decision, current),
    )


ANALYSIS = Analysis("scores", "Scores", analyse, threshold_line.respond)
