"""The Segments panel: one rule's figures in each segment, and whether they differ by more than chance."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from statistics import NormalDist

from engine.analyses.common import wording
from engine.analyses.common.analysis import Analysis, needs_scores, on_a_sample
from engine.analyses.common.forest_plot import forest_plot, row_at, value_axis
from engine.analyses.decision import threshold_line
from engine.analyses.in_use.figures import (
    FEW_CASES,
    SliceMeasure,
    columns_of,
    is_small,
    joint_name,
    reading,
    series_of,
    slice_table,
)
from engine.analyses.in_use.segment_slices import (
    Disparity,
    Segments,
    SegmentSelection,
    compute_segments,
    segment_inputs,
)
from engine.analyses.in_use.settings import Figure, FigureSettings, SegmentSettings
from engine.charts import Chart, Pointer, Readout
from engine.data.slices import Assessment
from engine.evaluation.uncertainty.intervals import Interval, Proportion, Z, newcombe, wilson
from engine.findings import Cell, Finding, KeyFigure
from engine.formatting import fixed, join_words, p_value, percent, truncate
from engine.gestures import CellClick, Click, Gesture
from engine.project import edits
from engine.project.project import Project
from engine.project.use_edits import operating_rule
from engine.terms import term

_MAX_PLOTTED = 24


def present(project: Project, segments: Segments | None) -> Finding:
    """The segments at the operating point, which it follows through a drag."""
    rule = operating_rule(project)
    if project.evaluation_set is None:
        return needs_scores(project, "to see whether a rule treats segments alike")
    if rule is None:
        return threshold_line.ALL_HIDDEN
    wanted = project.data.evaluation_set, rule.model, SegmentSettings.columns.get(project)
    if segments is None or (segments.judged, segments.model, segments.asked) != wanted:
        return Finding("Parting the rows into segments…", is_stale=True)
    if segments.refusal or not segments.slices:
        return Finding(str(segments.refusal or "Choose a column that parts the rows into segments."))
    assessed = segments.at(rule.threshold)
    found = Disparity.among(assessed)
    columns = columns_of(project, rule.model)
    by = " and ".join(map(truncate, segments.columns))
    at = f"at {wording.fixed_rule(project, rule)}"
    if project.has_test_rows:
        at += ", on the test rows"
    small = [truncate(each.slice.name, 24) for each in assessed if is_small(each)]
    large = [each for each in assessed if not is_small(each)]
    # Chance alone would set the extremes of the fairness measures in the smallest segments.
    fairness = Disparity.among(large) if small and len(large) > 1 else None
    headline, gap = _headline(by, assessed, found)

    def name_cell(row: int) -> Cell:
        selection = SegmentSelection(segments.columns, assessed[row].slice.name)
        return Cell(
            selection.name,
            hint="Click to see its rows.",
            action=selection,
            strong=project.selection == selection,
        )

    finding = Finding(
        headline,
        sentences=(gap,) if gap else (),
        notes=(_with_small_segments(found),) if fairness else (),
        charts=(_chart(project, f"By {by}, {at}", assessed, columns),),
        tables=(slice_table("segments", f"Segments by {by}, {at}", "Segment", assessed, columns, name_cell),),
        key_figures=_key_figures(replace(fairness, p=found.p) if fairness else found),
        subhead=f"Too small to tell: {join_words(small, most=3)}." if small else "",
    )
    return finding if segments.slices[0].model.curve.binning else on_a_sample(project, finding)


def respond(project: Project, segments: Segments | None, gesture: Gesture) -> Project:
    """A click on a segment selects its rows."""
    match gesture:
        case CellClick(SegmentSelection() as selection):
            return edits.switch_selection(project, selection)
        case Click(pointer) if segments:
            names = [each.slice.name for each in _plotted(segments.at(None))]
            if (row := row_at(names, pointer)) is not None:
                return edits.switch_selection(project, SegmentSelection(segments.columns, names[row]))
    return project


def set_column(place: int, shown: tuple[str, ...], project: Project, name: str | None) -> Project:
    """Sets the column that parts the rows (0), or the one that it is crossed with (1)."""
    columns = [*shown[:place], name, *shown[place + 1 :]]
    return SegmentSettings.columns.set(project, tuple(dict.fromkeys(filter(None, columns))))


def _headline(by: str, segments: Sequence[Assessment], found: Disparity) -> tuple[str, str]:
    """With a sentence on the interval of the gap that it names."""
    if len(segments) < 2:
        return f"Every row has the same {by}, so there is nothing to compare.", ""
    if found.p is None:
        return f"There are too few cases or errors to compare the rule by {by}.", ""
    if not found.differs:
        return f"The rule's error rates show no clear difference by {by}.", ""
    rates = {
        term("recall"): [(each.slice.name, each.recall) for each in segments],
        term("false alarm rate"): [(each.slice.name, each.fpr) for each in segments],
    }
    gaps = [
        (widest_gap_interval(high[1], low[1], len(segments)), measure, high, low)
        for measure, own in rates.items()
        if len(defined := [each for each in own if each[1][1]]) > 1
        for high, low in [_surest_extremes(defined)]
    ]
    (least, most), measure, (first, high), (second, low) = max(gaps, key=lambda each: each[0][0])
    first, second = truncate(first, 30), truncate(second, 30)
    return (
        f"The rule differs by {by}: its {measure} is {percent(high[0] / high[1])} for {first}, "
        f"and {percent(low[0] / low[1])} for {second}.",
        f"That gap has a 95% interval from {100 * least:.1f} to {100 * most:.1f} points, "
        "which allows for its being the clearest of all.",
    )


def widest_gap_interval(high: Proportion, low: Proportion, segments: int) -> Interval:
    """Newcombe's, with the 5% shared among both rates of every pair of segments (Bonferroni)."""
    z = NormalDist().inv_cdf(1 - 0.025 / (segments * (segments - 1)))
    # Wilson's interval at a larger z is the usual one on fewer cases.
    shrink = (Z / z) ** 2
    return newcombe((shrink * high[0], shrink * high[1]), (shrink * low[0], shrink * low[1]))


def _with_small_segments(found: Disparity) -> str:
    return (
        "The two measures of fairness leave out the segments that are too small to tell. With them, as "
        f"Fairlearn has it, the parity ratio is {fixed(found.parity_ratio, 2)} and the equalised odds gap "
        f"{fixed(found.equalised_odds_difference, 2)}."
    )


def _surest_extremes(
    rates: list[tuple[str, Proportion]],
) -> tuple[tuple[str, Proportion], tuple[str, Proportion]]:
    """The segment whose interval starts highest, and another whose interval ends lowest."""
    high = max(rates, key=lambda each: (wilson(*each[1]) or (0, 1))[0])
    return high, min(
        (each for each in rates if each is not high), key=lambda each: (wilson(*each[1]) or (0, 1))[1]
    )


def _key_figures(found: Disparity) -> tuple[KeyFigure, ...]:
    figures = (
        (found.p, p_value, "p", "The chance of error rates this unlike, if the segments had the same ones"),
        (
            found.parity_ratio,
            partial(fixed, places=2),
            "parity ratio",
            "The least share flagged over the greatest. 1 is demographic parity.",
        ),
        (
            found.equalised_odds_difference,
            partial(fixed, places=2),
            "equalised odds gap",
            "The widest gap in the true or the false positive rate. 0 is equalised odds.",
        ),
    )
    return tuple(
        KeyFigure(write(value), name, hint=hint) for value, write, name, hint in figures if value is not None
    )


def _plotted(segments: Sequence[Assessment]) -> list[Assessment]:
    """The largest, in their own order."""
    largest = sorted(segments, key=lambda each: -each.slice.mass)[:_MAX_PLOTTED]
    return [each for each in segments if each in largest]


def _chart(
    project: Project, title: str, segments: Sequence[Assessment], columns: dict[Figure, list[SliceMeasure]]
) -> Chart:
    shown = _plotted(segments)
    own = columns[FigureSettings.by_segment.get(project)] or columns[Figure.ERROR_RATES]
    names = [each.slice.name for each in shown]
    series = series_of(own, shown)
    label = joint_name(own)

    def readout(pointer: Pointer) -> Readout:
        row = row_at(names, pointer)
        if row is None:
            return Readout("")
        return Readout(f"{reading(own, shown[row])} Click for its rows.", is_clickable=True)

    words = f"Lines are 95% intervals, and a hollow point rests on fewer than {FEW_CASES} cases."
    if len(shown) < len(segments):
        words += f" These are the largest {len(shown)} of {len(segments)} segments."
    chart = forest_plot("segment plot", title, names, value_axis(label, own[0].scale, series), series)
    return replace(
        chart, hint=words, readout=readout, caption=f"{label} in each segment, under the one rule. {words}"
    )


ANALYSIS = Analysis(
    key="segments",
    title="Segments",
    takes_counts=True,
    inputs=segment_inputs,
    compute=compute_segments,
    present=present,
    respond=respond,
    present_early=present,
    settings=(SegmentSettings, FigureSettings),
    selections=(SegmentSelection,),
    in_report=lambda project: project.evaluation_set is not None and project.has_changed(SegmentSettings),
)
