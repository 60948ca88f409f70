"""The Over time panel: one rule in each period, and whether it has changed."""

import re
from dataclasses import dataclass, replace

import numpy as np

from engine.analyses.common import wording
from engine.analyses.common.analysis import Analysis, needs_scores, on_a_sample
from engine.analyses.common.changes import changes_text
from engine.analyses.common.forest_plot import value_axis
from engine.analyses.decision import threshold_line
from engine.analyses.in_use.figures import (
    SliceMeasure,
    columns_of,
    joint_name,
    psi_text,
    rate,
    reading,
    series_of,
    slice_table,
)
from engine.analyses.in_use.segment_slices import resting_rule
from engine.analyses.in_use.settings import Figure, FigureSettings
from engine.charts import Axis, Chart, Handle, LegendEntry, Line, Pointer, PointHandle, Readout, RegionHandle
from engine.computation import Computation
from engine.data.evaluation_set import EvaluationSet
from engine.data.rows.partitions import Period
from engine.evaluation.uncertainty.sampled_table import SampledTable
from engine.findings import Action, Cell, EmptyState, Finding, Header, KeyFigure, Table, number_cell
from engine.formatting import fixed, join_words, percent, plural
from engine.gestures import CellClick, Click, Gesture
from engine.palette import Tone
from engine.progress import Progress
from engine.project import edits
from engine.project.periods import History, Timeline, partition_by_time, timeline_for
from engine.project.project import Project
from engine.project.settings.rows import RowSelection, SelectedRows
from engine.project.settings.use import PeriodSettings, Rule
from engine.project.use_edits import operating_rule
from engine.refusal import Refusal
from engine.terms import term

_MAX_WHISKERS = 60
_MAX_EXPLAINED = 5
_PSI = "The population stability index of the scores, against the earlier periods. From 0.1 it matters."

PeriodInputs = tuple[EvaluationSet, Rule, Period | None] | None


@dataclass(frozen=True, eq=False)
class Periods:
    """One model's periods, or why there are none."""

    judged: EvaluationSet
    model: str
    asked: Period | None
    timeline: Timeline | Refusal
    sampled: tuple[SampledTable, ...] = ()
    """Where the cases are not equal and independent: each period at the last threshold that rested."""


@dataclass(frozen=True)
class PeriodSelection(RowSelection):
    """The scored rows of one period."""

    KEY = "period"
    period: Period | None
    name: str

    def computation(self, project: Project) -> Computation[SelectedRows | None]:
        """The pass over the rows that finds them."""
        model = project.current_model
        return Computation(_period_rows, (project.data.evaluation_set, model.name if model else None, self))


def period_inputs(project: Project) -> PeriodInputs:
    """None without a model or a time."""
    rule, judged = resting_rule(project), project.data.evaluation_set
    return (
        (judged, rule, PeriodSettings.period.get(project)) if rule and judged and judged.roles.time else None
    )


def compute_periods(inputs: PeriodInputs, progress: Progress) -> Periods | None:
    """Sorts each period's scores."""
    if inputs is None:
        return None
    judged, rule, period = inputs
    try:
        timeline = timeline_for(judged, rule, period, progress)
    except Refusal as refusal:
        return Periods(judged, rule.model, period, refusal)
    sampled = tuple(
        each.sampled(rule.threshold) for each in timeline.slices if judged.design or judged.source.costs
    )
    return Periods(judged, rule.model, period, timeline, sampled)


def present(project: Project, periods: Periods | None) -> Finding:
    """The periods at the operating point, which it follows through a drag."""
    rule = operating_rule(project)
    if project.evaluation_set is None:
        return needs_scores(project, "to see whether a rule still holds")
    if project.evaluation_set.roles.time is None:
        text = "Give a column of dates the role of time, to see whether the rule still holds."
        return Finding(empty_state=EmptyState(text, (Action.CHOOSE_COLUMNS, Action.OPEN_EXAMPLE)))
    if rule is None:
        return threshold_line.ALL_HIDDEN
    wanted = project.data.evaluation_set, rule.model, PeriodSettings.period.get(project)
    if periods is None or (periods.judged, periods.model, periods.asked) != wanted:
        return Finding("Parting the rows into periods…", is_stale=True)
    if isinstance(timeline := periods.timeline, Refusal):
        return Finding(str(timeline))
    history = timeline.at(rule.threshold, periods.sampled)
    columns = columns_of(project, rule.model)
    title = (
        f"By {timeline.period.value if timeline.period else 'period'}, at {wording.fixed_rule(project, rule)}"
    )
    headline, subhead = _headline(timeline, history)
    finding = Finding(
        headline,
        sentences=_earlier_changes(history),
        notes=("Each period is compared with all the earlier ones that had not changed.",),
        charts=(_chart(project, title, timeline, history, columns),),
        tables=(_table(project, title, timeline, history, columns),),
        key_figures=_key_figures(history),
        subhead=subhead,
    )
    return finding if timeline.slices[0].model.curve.binning else on_a_sample(project, finding)


def respond(project: Project, periods: Periods | None, gesture: Gesture) -> Project:
    """A click on a period selects its rows."""
    match gesture:
        case CellClick(PeriodSelection() as selection):
            return edits.switch_selection(project, selection)
        case Click(pointer) if periods and isinstance(timeline := periods.timeline, Timeline):
            if 0 <= pointer.x < len(timeline.slices):
                return edits.switch_selection(
                    project, PeriodSelection(timeline.period, timeline.slices[int(pointer.x)].name)
                )
    return project


def _headline(timeline: Timeline, history: History) -> tuple[str, str]:
    """With a subhead."""
    noun = timeline.period.value if timeline.period else "period"
    names = [each.name for each in timeline.slices]
    latest = history.periods[history.latest]
    waiting = ""
    if not latest.table.total:
        waiting = f"{names[history.latest]} has no labels yet, so only its scores are compared."
    if len(names) < 2:
        return f"All the rows lie in {names[0]}, so there is nothing to compare.", ""
    if changes := history.drifts[history.latest].changes:
        first = history.latest
        while history.drifts[first - 1].changes:
            first -= 1
        since = f"It has differed since {names[first]}." if first < history.latest else ""
        return f"In {names[history.latest]}, {changes_text(changes)}.", waiting or since
    if earlier := [name for name, drift in zip(names, history.drifts, strict=True) if drift.changes]:
        return (
            f"The rule holds in {names[history.latest]}, but differed in {join_words(earlier, most=3)}.",
            waiting,
        )
    return f"The rule has held steady over {plural(len(names), noun)}.", waiting


def _earlier_changes(history: History) -> tuple[str, ...]:
    """Why the other periods are shaded, which the plotted figure may not show."""
    return tuple(
        f"In {period.slice.name}, {changes_text(drift.changes)}."
        for period, drift in list(zip(history.periods, history.drifts, strict=True))[: history.latest]
        if drift.changes
    )[-_MAX_EXPLAINED:]


def _key_figures(history: History) -> tuple[KeyFigure, ...]:
    """The latest period's."""
    latest = history.periods[history.latest]
    when = latest.slice.name.removeprefix("the ")
    rates = {term("recall"): latest.recall, term("false alarm rate"): latest.fpr, "flagged": latest.flagged}
    figures = [
        KeyFigure(percent(found.value), name, when, f"In {latest.slice.name}")
        for name, proportion in rates.items()
        if (found := rate(proportion))
    ]
    if (psi := history.drifts[history.latest].psi) is not None:
        figures.append(KeyFigure(psi_text(psi), "PSI", when, _PSI))
    return tuple(figures)


def _chart(
    project: Project,
    title: str,
    timeline: Timeline,
    history: History,
    columns: dict[Figure, list[SliceMeasure]],
) -> Chart:
    own = columns[FigureSettings.by_period.get(project)] or columns[Figure.ERROR_RATES]
    series = series_of(own, history.periods)
    count = len(history.periods)
    changed = [
        RegionHandle(("changed", place), place, place + 1, Tone.ALERT)
        for place, each in enumerate(history.drifts)
        if each.changes
    ]
    handles: list[Handle] = [*changed]
    lines = []
    for ink, each in enumerate(series):
        found = [(place + 0.5, estimate) for place, estimate in enumerate(each.estimates) if estimate]
        x, y = np.array([(x, estimate.value) for x, estimate in found]).reshape(-1, 2).T
        lines.append(Line(each.name, x, y, ink))
        handles += [
            PointHandle(
                (ink, x),
                "",
                "",
                x,
                estimate.value,
                ink,
                each.symbol,
                estimate.is_rough,
                9,
                y_interval=estimate.interval,
            )
            for x, estimate in found
            if count <= _MAX_WHISKERS
        ]

    def readout(pointer: Pointer) -> Readout:
        if not 0 <= pointer.x < count:
            return Readout("")
        period, changes = history.periods[int(pointer.x)], history.drifts[int(pointer.x)].changes
        text = f"In {period.slice.name}, {changes_text(changes)}." if changes else reading(own, period)
        return Readout(f"{text} Click for its rows.", is_clickable=True)

    label = joint_name(own)
    names = tuple(_short(each.name) for each in timeline.slices)
    legend = [LegendEntry(each.name, ink, each.symbol) for ink, each in enumerate(series)]
    return Chart(
        "period plot",
        title,
        Axis(project.roles.time or "", 0, count, padding=0.01, zooms=False, names=names, name_length=16),
        value_axis(label, own[0].scale, series),
        tuple(lines),
        tuple(handles),
        (*legend, LegendEntry("Changed", Tone.ALERT, "shade", shown=bool(changed))),
        hint="Lines are 95% intervals. Click a period for its rows.",
        readout=readout,
        caption=f"{label} in each period, under the one rule. A shaded period differs from those before it.",
    )


def _short(name: str) -> str:
    """
    >>> _short("the week of 7 September 2026"), _short("Q3 2026")
    ('7 Sep 2026', 'Q3 2026')
    """
    return re.sub(r"([A-Z][a-z]{2})[a-z]+", r"\1", name.removeprefix("the week of "))


def _table(
    project: Project,
    title: str,
    timeline: Timeline,
    history: History,
    columns: dict[Figure, list[SliceMeasure]],
) -> Table:
    def name_cell(row: int) -> Cell:
        selection = PeriodSelection(timeline.period, timeline.slices[row].name)
        changes = history.drifts[row].changes
        hint = f"Changed: {changes_text(changes, most=5)}." if changes else "Click to see its rows."
        caption = "changed" if changes else ""
        return Cell(
            _short(selection.name),
            hint=hint,
            caption=caption,
            action=selection,
            strong=project.selection == selection,
        )

    table = slice_table("periods", title, "Period", history.periods, columns, name_cell)

    def cell(row: int, column: int) -> Cell:
        if column < len(table.headers):
            return table.cell(row, column)
        return number_cell(history.drifts[row].psi, fixed) if row else Cell("base", muted=True)

    return replace(table, headers=(*table.headers, Header("PSI", True, _PSI)), cell=cell)


def _period_rows(
    inputs: tuple[EvaluationSet | None, str | None, PeriodSelection], progress: Progress
) -> SelectedRows | None:
    judged, model, selection = inputs
    if not (judged and model and judged.roles.time):
        return None
    partition = partition_by_time(judged, model, selection.period)
    if selection.name not in partition.names:
        return None
    return SelectedRows(
        np.flatnonzero(partition.codes == partition.names.index(selection.name)), f"in {selection.name}"
    )


ANALYSIS = Analysis(
    key="over time",
    title="Over time",
    takes_counts=True,
    inputs=period_inputs,
    compute=compute_periods,
    present=present,
    respond=respond,
    present_early=present,
    selections=(PeriodSelection,),
    in_report=lambda project: project.evaluation_set is not None and project.roles.time is not None,
)
