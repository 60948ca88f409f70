"""What the Data panel shows of the clusters: each row's, and the rows of one."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from engine.analyses.clustering.clusters import row_labels
from engine.analyses.clustering.computation import (
    ClusterInputs,
    cluster_inputs,
    gathered,
    of_lines,
    partition_rows,
)
from engine.analyses.clustering.features import CLUSTER, CLUSTER_NAME
from engine.analyses.clustering.settings import ClusterSettings
from engine.analyses.common.analysis import AddedColumns
from engine.arrays import frozen
from engine.computation import Computation
from engine.data.dataset import Column, Dataset, NumberColumn, TextColumn, unused_name
from engine.learning.clustering.partitions import RowLabels
from engine.progress import Progress
from engine.project.project import Project
from engine.project.settings.rows import RowSelection, SelectedRows
from engine.refusal import Refusal


@dataclass(frozen=True)
class ClusterSelection(RowSelection):
    """The rows in one cluster, counted from 1."""

    KEY = "cluster"
    number: int

    def computation(self, project: Project) -> Computation[SelectedRows | None]:
        """The work that clusters the rows and finds them."""
        return Computation(_rows_in_cluster, (cluster_inputs(project, ()), self.number))


def cluster_column(project: Project) -> Computation[AddedColumns] | None:
    """The work that gives each row's cluster, if that is to be shown."""
    is_shown = project.settings(ClusterSettings).adds_column or isinstance(
        project.selection, ClusterSelection
    )
    return Computation(_column, cluster_inputs(project, ())) if is_shown else None


def with_clusters(dataset: Dataset, labels: RowLabels, names: Sequence[str] = ()) -> Dataset:
    """The data set, after a column of each row's cluster and, if those have names, one of its name."""
    numbers = frozen(np.where(labels < 0, np.nan, labels + 1))
    added: list[Column] = [NumberColumn(unused_name(CLUSTER, dataset), numbers)]
    if names:
        places = pa.array(labels, mask=labels < 0)
        added.append(
            TextColumn(unused_name(CLUSTER_NAME, dataset), pa.chunked_array([pa.array(names).take(places)]))
        )
    return replace(dataset, columns=(*added, *dataset.columns))


def _labels(inputs: ClusterInputs, progress: Progress) -> RowLabels | None:
    with suppress(Refusal):
        own, customers = gathered(inputs)
        return of_lines(row_labels(*partition_rows(own, progress)), customers)
    return None


def _column(inputs: ClusterInputs, progress: Progress) -> AddedColumns:
    if (labels := _labels(inputs, progress)) is None:
        return AddedColumns()
    return AddedColumns(with_clusters(inputs.dataset, labels).columns[:1])


def _rows_in_cluster(inputs: tuple[ClusterInputs, int], progress: Progress) -> SelectedRows | None:
    clustered, number = inputs
    if (labels := _labels(clustered, progress)) is None:
        return None
    return SelectedRows(np.flatnonzero(labels == number - 1), f"cluster {number}")
