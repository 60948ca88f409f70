"""A rule period by period, and whether it has changed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.cache import weak_lru_cache
from engine.data.evaluation_set import EvaluationSet
from engine.data.rows.partitions import Partition, Period, periods_of
from engine.data.rows.splits import rows_meeting, split_of
from engine.data.slices import Assessment, Slice, slices_of
from engine.data.sources.slices import as_slices, counted_periods
from engine.evaluation.drift import Drift, decile_edges, drift_by_period
from engine.evaluation.uncertainty.sampled_table import SampledTable
from engine.progress import Progress, no_progress
from engine.project.settings.use import Rule
from engine.refusal import Refusal

_BASE_SHARE = 0.25
"""The first periods that hold this share of the rows set the bins of the scores."""
_STUB = 0.2
"""A last period with less than this share of the usual rows has only begun."""


@dataclass(frozen=True, eq=False)
class Timeline:
    """One model in each period."""

    slices: tuple[Slice, ...]
    starts: tuple[str, ...]
    period: Period | None
    """None if the time is a number."""
    edges: tuple[float, ...]

    def at(self, threshold: float | None, sampled: Sequence[SampledTable] | None) -> "History":
        """A threshold in each period. `sampled` says how sure each is, if the cases are not independent."""
        periods = [
            each.at(threshold, sampled[place] if sampled else None) for place, each in enumerate(self.slices)
        ]
        return History(periods, drift_by_period([each.observed(self.edges) for each in periods]))

    def exactly_at(self, threshold: float | None) -> "History":
        """The same, with a pass over the rows if that is needed."""
        return self.at(threshold, [each.sampled(threshold) for each in self.slices])


@dataclass(frozen=True, eq=False)
class History:
    """A rule in each period, and how each stands to those before it."""

    periods: list[Assessment]
    drifts: list[Drift]

    @property
    def latest(self) -> int:
        """The place of the last period, unless that has only begun and shows no change."""
        masses = [each.slice.mass for each in self.periods]
        last = len(masses) - 1
        is_stub = last > 0 and masses[-1] < _STUB * np.median(masses) and not self.drifts[-1].changes
        return last - 1 if is_stub else last


def partition_by_time(judged: EvaluationSet, model: str, period: Period | None) -> Partition:
    """Every scored row but the training rows, with or without a label."""
    dataset, roles = judged.dataset, judged.roles
    rows = rows_meeting(dataset, roles) & ~np.isnan(judged.model(model).scores)
    if split := split_of(dataset, roles):
        rows &= ~split.training
    return periods_of(dataset, roles.time or "", rows, period)


def timeline_for(judged: EvaluationSet, rule: Rule, period: Period | None, progress: Progress) -> Timeline:
    """That of a rule's model. Where an engine counts the rows, it is exact at the rule's threshold."""
    sampled = timeline_of(judged, rule.model, period, progress=progress)
    if judged.counted is None:
        return sampled
    partition = partition_by_time(judged, rule.model, period)
    if not (found := counted_periods(judged, rule.model, partition, rule.threshold, progress)):
        return sampled
    starts = tuple(each.start or each.name for each in found)
    return replace(sampled, slices=as_slices(found, judged, rule.model), starts=starts)


@weak_lru_cache(size=2)
def timeline_of(
    judged: EvaluationSet, model: str, period: Period | None, *, progress: Progress = no_progress
) -> Timeline:
    """The roles must have a time."""
    partition = partition_by_time(judged, model, period)
    parts = partition.rows()
    if not parts:
        raise Refusal("No row that is judged has a time.")
    scored = judged.model(model)
    cases = judged.source.cases_in((partition.codes >= 0) & judged.source.is_labelled)
    sizes = np.cumsum(list(map(len, parts)))
    base = np.concatenate(parts[: sizes.searchsorted(_BASE_SHARE * sizes[-1]) + 1])
    edges = decile_edges(scored.curve.sign * scored.scores[base])
    slices = slices_of(partition.names, parts, cases, scored, progress)
    return Timeline(slices, partition.starts or partition.names, partition.period, edges)
