"""What lies on the canvas, layer by layer."""

import math
from dataclasses import dataclass, field

from engine.analyses.common import wording
from engine.analyses.common.actions import ModelAction, TypedTableAction
from engine.analyses.common.many_models import MAX_PLOTTED, drawn_models
from engine.analyses.curves import keys, marks
from engine.analyses.curves.envelopes import BenefitFrame, EnvelopeFrame
from engine.analyses.curves.frames import Frame, RateFrame, RocFrame
from engine.analyses.curves.keys import PartialEnd
from engine.analyses.curves.sentences import auc_interval
from engine.analyses.curves.settings import OverlaySettings
from engine.analyses.curves.spaces import is_by_amount
from engine.analyses.decision.current_rule import current_point
from engine.analyses.decision.threshold_line import NEARLY_AS_CHEAP, as_typed_point
from engine.analyses.decision.uncertainty import Uncertainty
from engine.charts import (
    Glyph,
    Handle,
    LegendEntry,
    Line,
    LineHandle,
    Mark,
    PointHandle,
    RegionHandle,
    Viewport,
    VLineHandle,
)
from engine.evaluation.areas import partial_auc
from engine.evaluation.contingency import Contingency
from engine.formatting import fixed, format_number, percent, truncate, typed_share
from engine.palette import Ink, Tone
from engine.project.candidates import Candidate
from engine.project.decision import Decision, OperatingPoint
from engine.project.project import Project
from engine.project.settings.curves import CurveSettings, Space
from engine.project.settings.decision import CostSettings
from engine.project.settings.setting import Setting
from engine.terms import term


@dataclass
class Layers:
    """Each method adds one layer on top. The legend's first part names the models and tables."""

    project: Project
    decision: Decision
    frame: Frame
    viewport: Viewport | None
    uncertainty: Uncertainty
    marks: list[Mark] = field(default_factory=list)
    handles: list[Handle] = field(default_factory=list)
    names: list[LegendEntry] = field(default_factory=list)
    baselines: list[LegendEntry] = field(default_factory=list)
    results: list[LegendEntry] = field(default_factory=list)
    options: list[LegendEntry] = field(default_factory=list)

    @property
    def is_by_amount(self) -> bool:
        return is_by_amount(self.project)

    def _offer(self, name: str, ink: Ink, glyph: Glyph, switch: Setting[bool], detail: str = "") -> bool:
        """Lists an overlay that can be switched, and says whether it is on."""
        is_shown = switch.get(self.project)
        self.options.append(LegendEntry(name, ink, glyph, detail, switch, is_shown))
        return is_shown

    def add_targets(self) -> None:
        """Shades where the targets are met."""
        if isinstance(self.frame, RateFrame) and (bounds := self.decision.criterion.bounds):
            self.marks.append(marks.region_mark(tuple(bounds), self.frame))
            self.results.append(LegendEntry("Meets the targets", Tone.MUTED, "shade"))

    def add_band(self) -> None:
        """It does not depend on the costs, so it is never stale."""
        current = self.decision.current
        bootstrap_result = self.uncertainty.bootstrap_result
        if (
            self.decision.is_fixed
            or self.is_by_amount
            or not (isinstance(self.frame, RateFrame) and current and self.decision.models)
        ):
            return
        model = current.candidate
        resampled = bootstrap_result.of(current.candidate.name) if bootstrap_result else None
        if self.frame.shows_as_point(model.curve) or (resampled is None and self.uncertainty.is_current):
            return
        if self._offer("95% band", model.colour, "shade", CurveSettings.band) and resampled:
            self.marks.append(marks.band_mark(resampled, model.colour, self.frame))

    def add_guides(self) -> None:
        """Adds the baselines, the hull and the optional isometrics."""
        frame = self.frame
        totals = self.decision.totals
        candidates = self.decision.candidates
        baselines = marks.baselines(frame)
        self.marks += baselines
        if not (isinstance(frame, BenefitFrame) and (frame.probabilities or frame.chosen_on)):
            name = "Envelope of all models" if isinstance(frame, EnvelopeFrame) else "Convex hull"
            is_shown = self._offer(name, Tone.FAINT, "bar", CurveSettings.hull)
            if is_shown and candidates and isinstance(frame, RateFrame | EnvelopeFrame):
                self.marks.append(marks.hull_mark(tuple(each.curve.hull for each in candidates), frame))
        if not isinstance(frame, RocFrame):
            self.baselines += [LegendEntry(line.key, Tone.FAINT, line.dash) for line in baselines]
            return
        if frame.space is Space.ROC and any(self.project.roles.cost_columns):
            self._offer("Weighed by cost", Tone.TEXT, "solid", CurveSettings.by_amount)
        if self.is_by_amount:
            return
        if self._offer("Equal accuracy", Tone.FAINT, "dashed", CurveSettings.accuracy_lines):
            self.marks += marks.isometrics(frame, totals.pos / totals.total, "dashed", labels_at_top=True)
        name = f"Equal {term('average recall')}"
        if self._offer(name, Tone.FAINT, "dotted", CurveSettings.average_recall_lines):
            self.marks += marks.isometrics(frame, 0.5, "dotted", labels_at_top=False)

    def add_plateau(self) -> None:
        """Marks the thresholds that cost nearly the same as the best."""
        found = None if self.is_by_amount else self.decision.plateau
        best = self.decision.best
        if not (found and best and isinstance(self.frame, RateFrame)):
            return
        if self._offer(NEARLY_AS_CHEAP, Tone.HIGHLIGHT, "shade", OverlaySettings.plateau):
            curve = best.candidate.curve
            self.marks.append(marks.stretch_mark(curve, found.strictest, found.loosest, self.frame))

    def add_selection(self) -> None:
        """Lights up the stretch of curve that the selected rows make, if they make one."""
        selection = None if self.is_by_amount else self.project.selection
        if (
            selection
            and isinstance(self.frame, RateFrame)
            and (segment := selection.roc_segment(self.project))
        ):
            name, fpr, tpr = segment
            self.marks.append(Line("selection", *self.frame.along(fpr, tpr), Tone.ACCENT, 10, opacity=0.45))
            self.results.append(LegendEntry(name, Tone.ACCENT, "shade"))

    def add_curves(self) -> None:
        """Adds the models' curves and their legend entries. A hidden model keeps its entry."""
        models = self.decision.models
        drawn = drawn_models(self.decision)
        for model in models if len(models) <= MAX_PLOTTED else (*drawn, *(m for m in models if m.hidden)):
            if not model.hidden:
                self.marks += marks.curve_marks(model.curve, model.colour, self.frame, self.viewport)
            glyph: Glyph = "square" if self.frame.shows_as_point(model.curve) else marks.dash_of(model.colour)
            area = self._area(model)
            self.names.append(
                LegendEntry(model.name, model.colour, glyph, area, ModelAction(model.name), not model.hidden)
            )

    def _area(self, model: Candidate) -> str:
        project = self.project
        shown = project.settings(CurveSettings)
        if self.frame.space is Space.PRECISION:
            result = self.uncertainty.bootstrap_result
            # It is known only for the rows that judge.
            name = "test AP" if project.has_test_rows and not project.is_on_test_rows else "AP"
            if not (result and result.request.live_prevalence == project.settings(CostSettings).prevalence):
                return f"{name} …"
            return f"{name} {fixed(result.live_average_precisions[self.decision.models.index(model)])}"
        if not isinstance(self.frame, RocFrame):
            return ""
        if (
            shown.partial_auc
            and not self.is_by_amount
            and (part := partial_auc(model.curve, *shown.false_alarm_rates))
        ):
            return f"pAUC {format_number(part.raw)}"
        if self.is_by_amount:
            return fixed(model.curve.auc)
        if OverlaySettings.auc_intervals.get(project) and (
            ends := auc_interval(project, self.uncertainty, model)
        ):
            return f"AUC {fixed(model.curve.auc)}, {ends}"
        return f"AUC {fixed(model.curve.auc)}"

    def add_partial_range(self) -> None:
        """Adds the range of the partial AUC, with a handle at each end."""
        frame = self.frame
        shown = self.project.settings(CurveSettings)
        if not isinstance(frame, RocFrame) or not self.decision.models or self.is_by_amount:
            return
        if self._offer("Partial AUC", Tone.MUTED, "shade", CurveSettings.partial_auc):
            low, high = (float(rate) * frame.width for rate in shown.false_alarm_rates)
            self.handles.append(RegionHandle("partial", low, high, Tone.MUTED))
            for end, specificity in enumerate(shown.specificities):
                hint = f"Specificity {typed_share(specificity)}. Drag to move this end of the partial AUC."
                self.handles.append(
                    VLineHandle(
                        PartialEnd(end),
                        "partial AUC's end",
                        hint,
                        float(1 - specificity) * frame.width,
                        Tone.MUTED,
                    )
                )

    def add_costs(self) -> None:
        """Adds the cost line, and the one that it is compared with."""
        frame = self.frame
        best = self.decision.best
        costs = self.decision.costs
        # Unless the rows are weighed by their costs, points of equal cost lie on no line.
        if not self.decision.is_by_cost or costs.slope is None or self.decision.has_amounts:
            return
        if isinstance(frame, EnvelopeFrame):
            hint = "Your costs and prevalence. Drag to change the cost ratio."
            if self._offer("Your costs", Tone.TEXT, "solid", OverlaySettings.cost_line):
                self.handles.append(
                    VLineHandle(keys.COST_RULE, "cost ratio", hint, frame.position(costs.slope), Tone.TEXT)
                )
        if not isinstance(frame, RocFrame) or best is None or best.cost is None:
            return
        name = "Cost" if self.decision.is_fixed else "Least cost"
        if not self._offer(name, Tone.TEXT, "solid", OverlaySettings.cost_line, format_number(best.cost)):
            return
        across = math.cos(angle := math.atan(costs.slope))
        up = math.sin(angle)
        direction = (across * frame.width, up * frame.height)
        x, y = frame.place_of(best.point.table)
        slide = "Slide to see what a parallel line costs."
        turn = "Turn to change the cost ratio. The arrow keys do it too."
        if (compared := self.project.settings(CurveSettings).compared_cost) is not None:
            distance = float(compared - best.cost) / math.hypot(costs.of_nobody, costs.of_everybody)
            distance = max(-2.0, min(2.0, distance))
            place = x + distance * up * frame.width, y - distance * across * frame.height
            self.handles.append(
                LineHandle(keys.COMPARED_LINE, "dashed line", slide, *place, *direction, Tone.MUTED, "dashed")
            )
            self.results.append(LegendEntry("Compared cost", Tone.MUTED, "dashed", format_number(compared)))
        self.handles.append(
            LineHandle(keys.COST_LINE, "cost line", slide, x, y, *direction, Tone.TEXT, turn_hint=turn)
        )

    def add_typed_tables(self) -> None:
        """Adds each typed table, to be dragged."""
        frame = self.frame
        for table in self.decision.tables:
            key = TypedTableAction(table.name)
            is_dominated = bool(self.decision.dominators(table))
            if table.typed and not table.hidden and isinstance(frame, RateFrame):
                about = f"{truncate(table.name)}: {described(self.decision, table.typed)}"
                hint = f"{about} Drag to change its counts." if isinstance(frame, RocFrame) else ""
                place = frame.place_of(table.typed)
                self.handles.append(
                    PointHandle(
                        key, "typed table", hint, *place, table.colour, "diamond", is_dominated, size=15
                    )
                )
            elif not table.hidden:
                self.marks += marks.curve_marks(table.curve, table.colour, frame, self.viewport)
            symbol: Glyph = "hollow diamond" if is_dominated else "diamond"
            glyph = symbol if isinstance(frame, RateFrame) else marks.dash_of(table.colour)
            self.names.append(
                LegendEntry(
                    table.name,
                    table.colour,
                    glyph,
                    "dominated" if is_dominated else "",
                    key,
                    not table.hidden,
                )
            )

    def add_points(self) -> None:
        """Adds the best and the current operating point."""
        decision = self.decision
        best = self.decision.best
        current = self.decision.current
        if current is None or not decision.models:
            return
        if today := current_point(self.project, decision):
            ink = today.candidate.colour
            self.handles.append(
                PointHandle("current", "current rule", "", *self._place(today), ink, "square", True)
            )
            self.names.append(LegendEntry("Current rule", ink, "hollow square", format_number(today.cost)))
        rule = wording.current_rule(self.project, current)
        colour = current.candidate.colour
        standing = ""
        best_is = "chosen" if decision.is_fixed else "best"
        if decision.is_at_best:
            standing = best_is
        elif best:
            self.handles.append(
                PointHandle("best", "best point", "", *self._place(best), best.candidate.colour, hollow=True)
            )
            self.names.append(
                LegendEntry(
                    wording.rule(best.candidate, best.point), best.candidate.colour, "hollow circle", best_is
                )
            )
            more = (current.cost or 0) - (best.cost or 0)
            standing = f"{'+' if more >= 0 else ''}{format_number(more)}" if decision.is_by_cost else ""
        hint = f"{rule}: {described(decision, current.point.table)} Drag it along the curve."
        self.handles.append(
            PointHandle(keys.OPERATING_POINT, "operating point", hint, *self._place(current), colour)
        )
        self.names.append(LegendEntry(rule, colour, "circle", standing))

    def _place(self, choice: OperatingPoint) -> tuple[float, float]:
        """Kept within the plot, so that the point can always be taken hold of."""
        point = as_typed_point(self.project, choice) if choice is self.decision.current else choice.point
        x, y = self.frame.place(choice.candidate.curve, point, self.decision.costs.slope or 0)
        _, up = self.frame.axes("", "")
        return x, min(max(y, up.low), up.high)


def described(decision: Decision, table: Contingency) -> str:
    """A table's cases caught, false alarms and cost, for the read-out."""
    fpr, tpr = table.rates
    caught, alarms = wording.flagged_counts(table)
    return (
        f"caught {caught} ({percent(tpr)}), false alarms {alarms} ({percent(fpr)}), "
        f"cost {format_number(decision.costs.cost(table))}."
    )
