"""The options and the figures of `evaluate` and `train` that are about a rule in use."""

import re
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from engine.analyses.decision.current_rule import keeps_current
from engine.analyses.decision.uncertainty import Uncertainty
from engine.analyses.in_use import over_time, review, segments
from engine.analyses.in_use.figures import columns_of, is_small
from engine.analyses.in_use.over_time import Periods
from engine.analyses.in_use.segment_slices import Disparity, Segments
from engine.analyses.in_use.settings import SegmentSettings
from engine.commands.options import apply_options, chosen, pair, parsed, parsed_if_given, spelled
from engine.commands.result import Json
from engine.data.dataset import Dataset
from engine.data.feature_columns import has
from engine.data.roles import Roles
from engine.data.rows.partitions import Period
from engine.data.slices import Assessment
from engine.evaluation.bands import Bands
from engine.evaluation.contingency import Outcome
from engine.findings import Finding
from engine.project import edits, use_edits
from engine.project.candidates import Candidate
from engine.project.cost_columns import parse_error_cost
from engine.project.decision import Decision
from engine.project.project import Project
from engine.project.settings.decision import CriterionSettings
from engine.project.settings.use import (
    CurrentRuleSettings,
    PeriodSettings,
    ReviewSettings,
    Rule,
    VolumeSettings,
    parse_currency,
    parse_volume,
)
from engine.refusal import Refusal, accepted
from engine.typed import parse_threshold

_PERIODS = {each.value: each for each in Period}


@dataclass(frozen=True, eq=False)
class InUse:
    """A project's rule in each set of segments, and over time."""

    project: Project
    parted: list[tuple[Project, Segments]]
    periods: Periods | None

    @classmethod
    def of(cls, project: Project, by: Sequence[tuple[str, ...]]) -> "InUse":
        """`by` has the columns of each set of segments. With none, the project's own are taken."""
        views = [
            SegmentSettings.columns.set(project, each)
            for each in by or filter(None, [SegmentSettings.columns.get(project)])
        ]
        parted = [(view, found) for view in views if (found := segments.ANALYSIS.result(view))]
        return cls(project, parted, over_time.ANALYSIS.result(project))

    def findings(self, uncertainty: Uncertainty) -> list[Finding]:
        """Those of the review, the periods and the segments that there are."""
        project = self.project
        return [
            *([review.present(project, uncertainty)] if review.ANALYSIS.in_report(project) else []),
            *([over_time.present(project, self.periods)] if self.periods else []),
            *(segments.present(*each) for each in self.parted),
        ]

    def figures(self) -> tuple[Json, list[Json]]:
        """Of the segments, and of the periods."""
        by_segment = {" × ".join(found.columns): _segment_figures(view, found) for view, found in self.parted}
        return by_segment, _period_figures(self.project, self.periods)


def use_given(project: Project, given: Namespace) -> Project:
    """With the options that can be checked before the file is read."""
    if given.max_reviewed is not None and given.cost_review is None:
        raise Refusal("--max-reviewed caps the reviews. Give --cost-review too.")
    project = apply_options(project, given, cost_review=ReviewSettings.cost)
    project = VolumeSettings.currency.set(project, parsed_if_given(given, "currency", parse_currency) or "")
    project = use_edits.set_volume(project, parsed_if_given(given, "volume", parse_volume))
    for keyword, setting in (
        ("max_flagged", CriterionSettings.max_flagged),
        ("max_reviewed", ReviewSettings.max_reviewed),
    ):
        project = use_edits.set_cap(
            setting, project, parsed_if_given(given, keyword, partial(use_edits.parse_cap, project))
        )
    return PeriodSettings.period.set(
        project, chosen(_PERIODS, given.period, "period") if given.period else None
    )


def costs_given(project: Project, roles: Roles, dataset: Dataset, given: Namespace) -> tuple[Project, Roles]:
    """With the two costs, either of which may name a column."""
    miss, alarm = (
        parsed_if_given(given, each, partial(parse_error_cost, dataset)) for each in ("cost_fn", "cost_fp")
    )
    project = edits.set_miss_cost(project, miss.factor) if miss else project
    project = edits.set_false_alarm_cost(project, alarm.factor) if alarm else project
    if given.period and roles.time is None:
        raise Refusal("--period takes a column of dates. Name it with --time.")
    return project, replace(
        roles, miss_cost=miss.column if miss else None, false_alarm_cost=alarm.column if alarm else None
    )


def current_given(project: Project, given: Namespace) -> Project:
    """With the rule in production, if one was given."""
    if given.current is None or project.evaluation_set is None:
        return project
    name, text = pair("--current", given.current, "MODEL=THRESHOLD")
    names = [each.name for each in project.evaluation_set.models]
    rule = Rule(spelled(names, name, "model"), parsed("--current", text, parse_threshold))
    return CurrentRuleSettings.rule.set(project, rule)


def columns_given(dataset: Dataset, text: str) -> tuple[str, ...]:
    """The column of one --by, or the two that it crosses."""
    names = [text] if has(dataset, text) else re.split(r"\s*[,;*×]\s*", text, maxsplit=1)
    return tuple(dict.fromkeys(dataset.column(name).name for name in names))


def bands_figures(
    project: Project, uncertainty: Uncertainty, tested: Decision, model: Candidate
) -> Json | None:
    """A model's best bands, on the rows that judge."""
    review, best = ReviewSettings.cost.get(project), uncertainty.standing.bands.get(model.name)
    if review is None or best is None:
        return None
    bands = Bands.at(model.curve, best.review.threshold, best.flag.threshold)
    return {
        "review_from": bands.review.threshold,
        "flag_from": bands.flag.threshold,
        "reviewed": bands.flag.table.cases(bands.reviewed),
        "share_reviewed": bands.share_reviewed(tested.costs.prevalence),
        "cost": bands.cost(tested.costs, review),
    }


def switch_figures(project: Project, uncertainty: Uncertainty) -> Json:
    """What moving from the current rule to the recommended one would do."""
    switch, judged = uncertainty.standing.switch, project.data.evaluation_set
    if switch is None or judged is None:
        return dict.fromkeys(
            ("saving", "saving_ci", "saving_on_rows", "newly_flagged", "no_longer_flagged", "keep")
        )
    newly, no_longer = (
        dict(zip(("positives", "negatives"), map(judged.totals.cases, each), strict=True))
        for each in (switch.newly_flagged, switch.no_longer_flagged)
    )
    return {
        "saving": switch.saving,
        "saving_ci": switch.interval,
        "saving_on_rows": switch.saving_on_rows,
        "newly_flagged": newly,
        "no_longer_flagged": no_longer,
        "keep": keeps_current(project, uncertainty),
    }


def _segment_figures(project: Project, parted: Segments) -> Json:
    """The segments of one --by, at the operating point."""
    if parted.refusal:
        raise parted.refusal
    rule = use_edits.operating_rule(project)
    assert rule is not None
    assessed = parted.at(rule.threshold)
    found = Disparity.among(assessed)
    return {
        "model": rule.model,
        "threshold": rule.threshold,
        "differs": found.differs,
        **vars(found),
        "groups": {each.slice.name: _slice_figures(project, rule, each) for each in assessed},
    }


def _period_figures(project: Project, periods: Periods | None) -> list[Json]:
    """Each period at the operating point. Unusable times are refused only if a period was asked for."""
    rule = use_edits.operating_rule(project)
    if periods is None or rule is None or (isinstance(periods.timeline, Refusal) and periods.asked is None):
        return []
    timeline = accepted(periods.timeline)
    history = timeline.at(rule.threshold, periods.sampled)
    return [
        {
            "start": start,
            "changed": bool(drift.changes),
            "changes": [each.signal.name.lower() for each in drift.changes],
            "psi": drift.psi,
            **_slice_figures(project, rule, each),
        }
        for start, each, drift in zip(timeline.starts, history.periods, history.drifts, strict=True)
    ]


def _slice_figures(project: Project, rule: Rule, each: Assessment) -> Json:
    columns = [column for own in columns_of(project, rule.model).values() for column in own]
    found = {column.key: column.of(each) for column in columns}
    return {
        "cases": each.table.cases(each.slice.mass),
        **{outcome.value: each.table.cases(each.table[outcome]) for outcome in Outcome},
        **{key: estimate and estimate.value for key, estimate in found.items()},
        "intervals": {key: estimate and estimate.interval for key, estimate in found.items()},
        "too_small": is_small(each),
    }
