"""The Review panel: pass, review or flag, by two thresholds."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from engine.analyses.common import wording
from engine.analyses.common.analysis import Analysis, needs_scores
from engine.analyses.common.changes import changes_text
from engine.analyses.common.parts import part_name
from engine.analyses.decision import threshold_line
from engine.analyses.decision.money import Money, money_of
from engine.analyses.decision.score_axis import score_axis
from engine.analyses.decision.scores import score_histograms
from engine.analyses.decision.standing import reviewers_of
from engine.analyses.decision.uncertainty import (
    RESAMPLING,
    Uncertainty,
    estimate_uncertainty,
    outdated,
    uncertainty_inputs,
)
from engine.charts import Chart, LegendEntry, RegionHandle, Viewport, VLineHandle
from engine.evaluation.bands import Bands, dearest_useful_review
from engine.evaluation.costs import Costs, cheapest_at_stake
from engine.evaluation.curve import Point
from engine.findings import Action, Cell, EmptyState, Finding, Header, KeyFigure, Table, number_cell
from engine.formatting import case_count, format_number, percent, shortest, truncate, typed_share
from engine.gestures import Drag, Gesture, Nudge
from engine.palette import Tone
from engine.project.candidates import Candidate
from engine.project.project import Project
from engine.project.settings.use import ManualBands, ReviewSettings
from engine.terms import term

REVIEW, FLAG = "review threshold", "flag threshold"


@dataclass(frozen=True)
class ShownBands:
    """The bands on show, on the rows that choose, with each threshold as it is worded."""

    model: Candidate
    bands: Bands
    best: Bands | None
    """That model's. None while it is being worked out."""

    def best_point(self, which: str) -> Point | None:
        """Where the best bands have one of the two thresholds."""
        if self.best is None:
            return None
        return self.best.review if which == REVIEW else self.best.flag


def shown_bands(project: Project, uncertainty: Uncertainty) -> ShownBands | None:
    """The user's own, or the best of the model that they look at, or else the cheapest of all."""
    decision = project.on_validation_rows.decision
    settings = project.settings(ReviewSettings)
    if decision is None or settings.cost is None:
        return None
    found = uncertainty.standing.bands
    manual = settings.manual
    picked = manual or project.manual_threshold
    model = next((each for each in decision.candidates if picked and each.name == picked.model), None)
    if model and manual:
        return ShownBands(
            model, Bands.at(model.curve, manual.review_from, manual.flag_from), found.get(model.name)
        )
    if model is None and (cheapest := uncertainty.standing.cheapest_bands(decision, settings.cost)):
        model = cheapest[0]
    if model is None or (best := found.get(model.name)) is None:
        return None
    return ShownBands(
        model, Bands.at(model.curve, _rounded(model, best.review), _rounded(model, best.flag)), best
    )


def set_threshold(which: str, shown: ShownBands, project: Project, threshold: float | None) -> Project:
    """Moves one threshold, which pushes the other before it. Back on the best, it follows the best again."""
    curve = shown.model.curve
    review, flag = shown.bands.review.threshold, shown.bands.flag.threshold
    bands = Bands.at(curve, *((threshold, flag) if which == REVIEW else (review, threshold)))
    if bands.reviewed < 0:
        bands = Bands.at(curve, threshold, threshold)
    is_best = shown.best and (bands.review.table, bands.flag.table) == (
        shown.best.review.table,
        shown.best.flag.table,
    )
    manual = ManualBands(shown.model.name, bands.review.threshold, bands.flag.threshold)
    is_as_worded = (best := shown.best_point(which)) and threshold == _rounded(shown.model, best)
    return ReviewSettings.manual.set(project, None if is_best and is_as_worded else manual)


def present(project: Project, uncertainty: Uncertainty) -> Finding:
    """The bands, what they cost, and what they save over one threshold."""
    project = project.on_validation_rows
    decision, tested = project.decision, project.on_test_rows.decision
    settings = project.settings(ReviewSettings)
    if decision is None or tested is None or not decision.models:
        return needs_scores(project, "to see which cases a reviewer should get")
    if not (decision.totals.has_both_classes and tested.totals.has_both_classes):
        return Finding(
            empty_state=EmptyState("Review takes cases of both classes.", (Action.CHOOSE_COLUMNS,))
        )
    if not decision.candidates:
        return threshold_line.ALL_HIDDEN
    if settings.cost is None:
        return Finding("Type what a review costs, to see which cases should get one.")
    if (shown := shown_bands(project, uncertainty)) is None:
        return Finding("Finding the best two thresholds…", is_stale=True)
    judge = next(each for each in tested.models if each.name == shown.model.name)
    measured = Bands.at(judge.curve, shown.bands.review.threshold, shown.bands.flag.threshold)
    money = money_of(project, uncertainty)
    single = min(
        (
            tested.costs.cost(
                own.curve.at(cheapest_at_stake(each.curve, decision.costs).point.threshold).table
            )
            for each, own in zip(decision.models, tested.models, strict=True)
            if not each.hidden
        ),
    )
    return Finding(
        _headline(shown, decision.costs, settings.cost, has_amounts=decision.has_amounts),
        notes=("A review is taken to be always right.", *_cap_note(project)),
        charts=(_chart(project, shown, None),),
        tables=(_table(project, shown, measured, tested.costs, settings.cost, money),),
        is_stale=not uncertainty.is_current,
        key_figures=_key_figures(measured, tested.costs, settings.cost, single, money),
        subhead=_change_warning(shown, uncertainty) or _subhead(project, shown, decision.costs, money),
    )


def respond(project: Project, uncertainty: Uncertainty | None, gesture: Gesture) -> Project:
    """Moves either threshold."""
    shown = shown_bands(project, uncertainty) if uncertainty else None
    if shown is None or not isinstance(gesture, Drag | Nudge) or gesture.key not in (REVIEW, FLAG):
        return project
    curve = shown.model.curve
    which = REVIEW if gesture.key == REVIEW else FLAG
    if isinstance(gesture, Drag):
        best = shown.best_point(which)
        point = threshold_line.point_under(score_axis(project, shown.model), curve, gesture.now, best)
    else:
        point = curve.at((shown.bands.review if which == REVIEW else shown.bands.flag).threshold)
        steps = curve.sign * (gesture.right + gesture.up)
        for _ in range(abs(steps)):
            point = (curve.stricter if steps > 0 else curve.looser)(point) or point
    return set_threshold(which, shown, project, _rounded(shown.model, point))


def _rounded(model: Candidate, point: Point) -> float | None:
    return None if point.threshold is None else model.rounded(point.threshold)


def _from(model: Candidate, point: Point) -> str:
    return "nobody" if point.threshold is None else f"{wording.comparison(model)} {shortest(point.threshold)}"


def _headline(shown: ShownBands, costs: Costs, review: Fraction, *, has_amounts: bool) -> str:
    model, bands = shown.model, shown.bands
    score = (model.scored and model.scored.expression) or truncate(model.name)
    flag = "flag nobody" if bands.flag.threshold is None else f"flag it when {_from(model, bands.flag)}"
    if bands.reviewed:
        return f"Review a case when {score} {_from(model, bands.review)}, and {flag}."
    limit = dearest_useful_review(costs)
    if review >= limit and not has_amounts:
        return f"No case is worth a review, unless one costs less than {format_number(limit)}."
    return f"Review no case: {flag.replace('it when', f'a case when {score}')}."


def _change_warning(shown: ShownBands, uncertainty: Uncertainty) -> str:
    for latest in filter(None, (uncertainty.standing.latest, uncertainty.standing.runner_up)):
        if latest.model == shown.model.name:
            change = changes_text(latest.changes, most=1)
            return f"Do not count on these averages. In {latest.name}, with one threshold, {change}."
    return ""


def _subhead(project: Project, shown: ShownBands, costs: Costs, money: Money) -> str:
    settings = project.settings(ReviewSettings)
    if not (settings.manual and shown.best and settings.cost is not None):
        return (
            "The figures are from the "
            f"{part_name(project.on_test_rows) or 'rows that chose these thresholds'}."
        )
    excess = shown.bands.cost(costs, settings.cost) - shown.best.cost(costs, settings.cost)
    is_over = (
        settings.max_reviewed is not None
        and shown.bands.share_reviewed(costs.prevalence) > settings.max_reviewed
    )
    standing = (
        f"Your thresholds cost {money.of(abs(excess))} {'more' if excess >= 0 else 'less'} than the best."
    )
    return f"{standing} They exceed the cap on reviews." if is_over else standing


def _cap_note(project: Project) -> list[str]:
    reviewers = reviewers_of(project)
    if not (reviewers and reviewers.cap is not None and reviewers.confidence):
        return []
    return [
        f"The cap of {typed_share(reviewers.cap)} holds on new cases with "
        f"{typed_share(reviewers.confidence)} confidence, so fewer are reviewed here."
    ]


def _key_figures(
    bands: Bands, costs: Costs, review: Fraction, single: Fraction, money: Money
) -> tuple[KeyFigure, ...]:
    cost = bands.cost(costs, review)
    share = bands.share_reviewed(costs.prevalence)
    a_month = f"{case_count(round(share * money.cases_a_month))} a month" if money.cases_a_month else ""
    return (
        KeyFigure(
            money.amount(cost),
            f"cost {money.per}",
            hint="The misses that pass, the false alarms and the reviews",
        ),
        KeyFigure(
            percent(1 - cost / single) if cost < single else "none",
            "saved",
            hint=f"Against the {money.of(single)} of the cheapest single threshold",
        ),
        KeyFigure(percent(share), "reviewed", a_month, "The share of live cases that go to a reviewer"),
        KeyFigure(
            percent(bands.review.table.rates[1]),
            term("recall"),
            hint="The share of positives that are reviewed or flagged",
        ),
    )


def _chart(project: Project, shown: ShownBands, viewport: Viewport | None) -> Chart:
    model, bands = shown.model, shown.bands
    chart = score_histograms(project, model, viewport)
    review, flag = (
        threshold_line.line_at(chart.x, model.curve, each.threshold) for each in (bands.review, bands.flag)
    )
    return replace(
        chart,
        key="bands",
        title=f"The three bands of {truncate(model.name)}",
        handles=(
            RegionHandle("reviewed", min(review, flag), max(review, flag), Tone.HIGHLIGHT),
            VLineHandle(
                FLAG,
                FLAG,
                f"Flag: {_from(model, bands.flag)}. Drag to move it.",
                flag,
                Tone.TEXT,
                "right" if model.curve.sign > 0 else "left",
            ),
            VLineHandle(
                REVIEW, REVIEW, f"Review: {_from(model, bands.review)}. Drag to move it.", review, Tone.TEXT
            ),
        ),
        legend=(
            *chart.legend,
            LegendEntry("Reviewed", Tone.HIGHLIGHT, "shade"),
            LegendEntry("Flagged", Tone.FAINT, "shade"),
        ),
        hint="Drag either line. The cases between them go to a reviewer.",
        zoomed=partial(_chart, project, shown),
        caption=f"{chart.caption} The cases between the two lines go to a reviewer.",
    )


def _table(
    project: Project, shown: ShownBands, bands: Bands, costs: Costs, review: Fraction, money: Money
) -> Table:
    loose, strict = bands.review.table, bands.flag.table
    missed, alarms = 1 - loose.at_stake.rates[1], strict.at_stake.rates[0]
    rows = []
    for name, scores, positives, negatives, cost in (
        ("Pass (approve)", "the rest", loose.fn, loose.tn, costs.of_nobody * missed),
        (
            "Review",
            _from(shown.model, bands.review),
            loose.tp - strict.tp,
            loose.fp - strict.fp,
            review * bands.share_reviewed(costs.prevalence),
        ),
        ("Flag (decline)", _from(shown.model, bands.flag), strict.tp, strict.fp, costs.of_everybody * alarms),
    ):
        share = costs.prevalence * positives / loose.pos + (1 - costs.prevalence) * negatives / loose.neg
        counts = (number_cell(loose.cases(each), case_count) for each in (positives, negatives))
        amount = Cell(money.amount(cost), float(cost) * (money.cases_a_month or 1))
        rows.append([Cell(name), Cell(scores), number_cell(share, percent), *counts, amount])
    headers = [
        Header("Band"),
        Header("Score", True),
        Header("Share", True, "Of live cases"),
        *(Header(name, True) for name in wording.class_names(project.evaluation_set)),
        Header(f"Cost {money.per}", True),
    ]
    title = "The three bands, on the test rows" if project.has_test_rows else "The three bands"
    return Table.of("band table", title, headers, rows)


ANALYSIS = Analysis(
    key="review",
    title="Review",
    takes_counts=True,
    inputs=uncertainty_inputs,
    compute=estimate_uncertainty,
    present=present,
    respond=respond,
    present_early=lambda project, last: present(project, outdated(project, last)),
    activity=RESAMPLING,
    in_report=lambda project: (
        project.evaluation_set is not None and ReviewSettings.cost.get(project) is not None
    ),
)
