"""Parts the judged rows into segments, and compares a rule's rates in them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.analyses.in_use.settings import SegmentSettings
from engine.cache import weak_lru_cache
from engine.computation import Computation
from engine.data.dataset import NumberColumn
from engine.data.evaluation_set import EvaluationSet, other_columns
from engine.data.rows.partitions import Partition, segments_of
from engine.data.slices import Assessment, Slice, slices_of
from engine.data.sources.slices import counted_segments
from engine.evaluation import disparity
from engine.evaluation.uncertainty.sampled_table import SampledTable
from engine.progress import Progress, no_progress
from engine.project.project import Project
from engine.project.settings.rows import RowSelection, SelectedRows
from engine.project.settings.use import Rule
from engine.project.use_edits import operating_rule
from engine.refusal import Refusal

_FEW_VALUES = 12
_MAX_TRIED = 50
_SAMPLE = 5000

SegmentInputs = tuple[EvaluationSet, Rule, tuple[str, ...]] | None


@dataclass(frozen=True, eq=False)
class Segments:
    """One model's segments, or why there are none."""

    judged: EvaluationSet
    model: str
    asked: tuple[str, ...]
    columns: tuple[str, ...]
    slices: tuple[Slice, ...] = ()
    sampled: tuple[SampledTable, ...] = ()
    """Where the cases are not equal and independent: each segment at the last threshold that rested."""
    refusal: Refusal | None = None

    def at(self, threshold: float | None) -> list[Assessment]:
        """Each segment at a threshold."""
        return [
            each.at(threshold, self.sampled[place] if self.sampled else None)
            for place, each in enumerate(self.slices)
        ]


@dataclass(frozen=True)
class Disparity:
    """How unlike the segments are."""

    p: float | None
    parity_ratio: float | None
    equalised_odds_difference: float | None

    @classmethod
    def among(cls, segments: Sequence[Assessment]) -> "Disparity":
        """The test is of the recalls and the false alarm rates together."""
        recalls, fprs = [each.recall for each in segments], [each.fpr for each in segments]
        return cls(
            disparity.homogeneity_p(recalls, fprs),
            disparity.parity_ratio([each.flagged for each in segments]),
            disparity.equalised_odds_difference(recalls, fprs),
        )

    @property
    def differs(self) -> bool:
        return self.p is not None and self.p < disparity.LEVEL


def resting_rule(project: Project) -> Rule | None:
    """The operating rule, as far as the slow work depends on it. Independent cases need no threshold."""
    rule, judged = operating_rule(project), project.data.evaluation_set
    if rule is None or judged is None:
        return None
    return rule if judged.design or judged.source.costs or judged.counted else Rule(rule.model, None)


def segment_inputs(project: Project) -> SegmentInputs:
    """None without a model."""
    rule, judged = resting_rule(project), project.data.evaluation_set
    return (judged, rule, SegmentSettings.columns.get(project)) if rule and judged else None


def compute_segments(inputs: SegmentInputs, progress: Progress) -> Segments | None:
    """Sorts each segment's scores."""
    if inputs is None:
        return None
    judged, rule, asked = inputs
    columns = asked or _first_with_few_values(judged)
    try:
        slices: tuple[Slice, ...] = ()
        if columns:
            counted = counted_segments(judged, rule.model, columns, rule.threshold, progress)
            slices = counted or _slices(judged, rule.model, columns, progress=progress)
    except Refusal as refusal:
        return Segments(judged, rule.model, asked, columns, refusal=refusal)
    sampled = tuple(each.sampled(rule.threshold) for each in slices if judged.design or judged.source.costs)
    return Segments(judged, rule.model, asked, columns, slices, sampled)


def _partition(judged: EvaluationSet, columns: tuple[str, ...]) -> Partition:
    return segments_of(judged.dataset, columns, judged.positive | judged.negative, judged.roles.ignore_case)


@weak_lru_cache(size=1)
def _slices(
    judged: EvaluationSet, model: str, columns: tuple[str, ...], *, progress: Progress = no_progress
) -> tuple[Slice, ...]:
    partition = _partition(judged, columns)
    return slices_of(partition.names, partition.rows(), judged.cases, judged.model(model), progress)


def _first_with_few_values(judged: EvaluationSet) -> tuple[str, ...]:
    """Text comes first, since a column of 0 and 1 may well be a prediction."""
    columns = [judged.dataset.column(name) for name in other_columns(judged)[:_MAX_TRIED]]
    for column in sorted(columns, key=lambda each: isinstance(each, NumberColumn)):
        if 2 <= len(column.arrow(slice(_SAMPLE)).drop_null().unique()) <= _FEW_VALUES:
            return (column.name,)
    return ()


@dataclass(frozen=True)
class SegmentSelection(RowSelection):
    """The judged rows of one segment."""

    KEY = "segment"
    columns: tuple[str, ...]
    name: str

    def computation(self, project: Project) -> Computation[SelectedRows | None]:
        """The pass over the rows that finds them."""
        return Computation(_segment_rows, (project.data.evaluation_set, self))


def _segment_rows(
    inputs: tuple[EvaluationSet | None, SegmentSelection], progress: Progress
) -> SelectedRows | None:
    judged, selection = inputs
    if judged is None or not selection.columns or not set(selection.columns) <= set(judged.dataset.names):
        return None
    partition = _partition(judged, selection.columns)
    if selection.name not in partition.names:
        return None
    rows = np.flatnonzero(partition.codes == partition.names.index(selection.name))
    return SelectedRows(rows, f"{', '.join(selection.columns)}: {selection.name}")
