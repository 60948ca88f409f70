"""Picks out the rows of a subgroup."""

from dataclasses import dataclass

import numpy as np

from engine.computation import Computation, has_few_rows
from engine.data.conditions import Condition
from engine.data.rows.row_filters import matching_rows
from engine.progress import Progress
from engine.project.data import Data
from engine.project.project import Project
from engine.project.settings.rows import RowSelection, SelectedRows
from engine.refusal import Refusal


@dataclass(frozen=True)
class SubgroupSelection(RowSelection):
    """The rows that meet some conditions, or a typed filter."""

    KEY = "subgroup"
    description: str
    conditions: tuple[Condition, ...] = ()
    typed: str = ""
    of_class: bool | None = None
    """Only the positives, or only the negatives."""

    def computation(self, project: Project) -> Computation[SelectedRows | None]:
        """The pass over the rows that finds them."""
        return Computation(_rows_in_subgroup, (project.data, self), has_few_rows(project.data.rows))


def _rows_in_subgroup(inputs: tuple[Data, SubgroupSelection], progress: Progress) -> SelectedRows | None:
    data, subgroup = inputs
    dataset = data.own_dataset
    assert dataset is not None
    try:
        met = [each.rows_in(dataset, data.roles.ignore_case) for each in subgroup.conditions]
        met.append(matching_rows(subgroup.typed, dataset))
    except Refusal:
        return None  # The data no longer have what it names.
    if data.evaluation_set and subgroup.of_class is not None:
        met.append(data.evaluation_set.positive if subgroup.of_class else data.evaluation_set.negative)
    return SelectedRows(np.flatnonzero(np.logical_and.reduce(met)), subgroup.description)
