"""The rows that judge models of many classes, and those that choose among them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Floats, Ints
from engine.blocks import blocks
from engine.cache import weak_lru_cache
from engine.data.dataset import Dataset
from engine.data.multiclass_set import MulticlassSet
from engine.data.roles import Roles
from engine.data.rows.row_facts import groups_of, masses_of
from engine.data.rows.splits import rows_meeting, split_of
from engine.data.values.classes import classes_in
from engine.evaluation.class_scores import Codes
from engine.evaluation.uncertainty.means import Units
from engine.progress import Progress


@dataclass(frozen=True, eq=False)
class ClassRows:
    """Rows with a class and some mass. Every array but `rows` is by position among them."""

    rows: Ints
    truth: Codes
    masses: Ints | None
    counts: Ints | None
    groups: Ints | None
    is_weighted: bool

    @cached_property
    def units(self) -> Units:
        return Units.of(len(self.rows), self.masses, self.counts, self.groups)

    @property
    def cases(self) -> int:
        """How many cases the rows stand for, without their weights."""
        return len(self.rows) if self.counts is None else int(self.counts.sum())

    def take(self, places: Ints | slice) -> "ClassRows":
        """Some of the rows."""
        masses, counts, groups = (
            None if each is None else each[places] for each in (self.masses, self.counts, self.groups)
        )
        return ClassRows(self.rows[places], self.truth[places], masses, counts, groups, self.is_weighted)

    def collapsed(
        self, losses_of: Callable[["ClassRows"], list[Floats]], progress: Progress
    ) -> tuple[list[Floats], Units]:
        """Some losses, with independent cases that lose alike as one counted row, which makes tests quick."""
        if self.groups is not None or self.is_weighted:
            return losses_of(self), self.units
        pieces = []
        for block in blocks(len(self.rows)):
            progress(block.start / len(self.rows))
            own = self.take(block)
            pieces.append(_distinct(losses_of(own), own.counts))
        *losses, counts = (np.concatenate(each) for each in zip(*pieces, strict=True))
        return losses, Units.of(len(counts), counts=counts.astype(np.int64))


def _distinct(losses: list[Floats], counts: Ints | None) -> list[Floats]:
    """Each loss in each of their distinct combinations, and last how many cases have that."""
    patterns = np.zeros(len(losses[0]), dtype=np.int64)
    for each in losses:
        levels = np.unique(each)
        patterns = patterns * len(levels) + levels.searchsorted(each)
        if patterns.max() >= len(patterns):
            patterns = np.unique(patterns).searchsorted(patterns)
    sizes = np.bincount(patterns, counts).astype(np.float64)
    examples = np.empty(len(sizes), dtype=np.int64)
    examples[patterns] = np.arange(len(patterns))
    return [*(each[examples[sizes > 0]] for each in losses), sizes[sizes > 0]]


@weak_lru_cache(size=1)
def judged_rows(dataset: Dataset, roles: Roles, multiclass_set: MulticlassSet) -> ClassRows:
    """The rows that every figure is of."""
    return _rows(dataset, roles, multiclass_set.truth)


@weak_lru_cache(size=1)
def choosing_rows(dataset: Dataset, roles: Roles, multiclass_set: MulticlassSet) -> ClassRows | None:
    """The validation rows that every model predicts, if test rows do the judging."""
    split = split_of(dataset, roles)
    if split is None or not split.test.any():
        return None
    label = classes_in(dataset.column(roles.label or ""), roles.ignore_case)
    places = np.array([*map(multiclass_set.classes.index, label.names), -1], dtype=np.int16)
    usable = split.validation & rows_meeting(dataset, roles)
    for model in multiclass_set.models:
        usable &= model.choices.classes != -1
    found = _rows(dataset, roles, np.where(usable, places[label.codes], np.int16(-1)))
    return found if len(found.rows) else None


def _rows(dataset: Dataset, roles: Roles, truth: Codes) -> ClassRows:
    masses = masses_of(dataset, roles)
    rows = np.flatnonzero((truth >= 0) & (True if masses.values is None else masses.values > 0))
    values, counts, groups = (
        None if each is None else each[rows]
        for each in (masses.values, masses.counts, groups_of(dataset, roles.group))
    )
    return ClassRows(rows, truth[rows], values, counts, groups, masses.is_weighted)
