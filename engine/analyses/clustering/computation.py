"""All that the Clusters panel works out: the clusters, how good they are, and what they are."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from engine.analyses.clustering.clusters import (
    ClusterSpec,
    ElbowPoint,
    elbow_points,
    hierarchy_in,
    initial_centres_in,
    partition_of,
    row_labels,
    silhouettes_of,
    with_k,
)
from engine.analyses.clustering.customers import Customers, customers_in
from engine.analyses.clustering.descriptions import (
    Description,
    LabelComparison,
    class_columns,
    compare_with_label,
    descriptions_of,
    label_of,
)
from engine.analyses.clustering.feature_space import FeatureSpace, space_of
from engine.analyses.clustering.features import SpaceInputs, profiles_of, space_inputs
from engine.analyses.clustering.projection import Projection, projection_of
from engine.analyses.clustering.settings import ClusterSettings, ClusterTab
from engine.analyses.clustering.traits import LabelRates, Trait, label_rates, traits_of
from engine.arrays import Floats
from engine.data.column_profiles import ColumnProfile, ExclusionReason
from engine.data.dataset import Dataset
from engine.data.numeric_columns import columns_of
from engine.data.roles import Roles
from engine.learning.clustering.gaps import touching_pair
from engine.learning.clustering.hierarchy import Hierarchy
from engine.learning.clustering.partitions import Partition, RowLabels
from engine.progress import Progress, part
from engine.project.project import Project
from engine.refusal import Refusal, attempt

MAX_NAMED = 24
"""The most points that a dendrogram names."""


@dataclass(frozen=True)
class ClusterInputs:
    """The features, the method, and which further figures are wanted."""

    dataset: Dataset
    space: SpaceInputs
    spec: ClusterSpec
    tries_k: bool = False
    compares: bool = False
    label: str | None = None


@dataclass(frozen=True, eq=False)
class Clusters:
    """A partition of the rows, with every figure that is shown of it."""

    space: FeatureSpace
    spec: ClusterSpec
    """With its k chosen."""
    projection: Projection
    partition: Partition
    hierarchy: Hierarchy | None
    leaf_names: tuple[str, ...]
    best: Partition | None
    """That of k-means alone, where the centres were placed by hand."""
    silhouettes: Floats | None
    touching: tuple[int, int] | None
    """Two clusters with no clear gap between them."""
    descriptions: tuple[Description | None, ...]
    traits: tuple[tuple[Trait, ...], ...]
    rates: LabelRates | None
    row_labels: RowLabels
    """In the table that was clustered."""
    elbow: tuple[ElbowPoint, ...]
    comparison: LabelComparison | Refusal | None


@dataclass(frozen=True, eq=False)
class ClusterResult:
    """The columns on offer, and the clusters or why there are none."""

    inputs: ClusterInputs
    profiles: list[ColumnProfile]
    class_columns: frozenset[str]
    found: Clusters | Refusal
    customers: Customers | None = None

    @property
    def table(self) -> Dataset:
        """The rows that were clustered."""
        return self.customers.table if self.customers else self.inputs.dataset


def cluster_inputs(project: Project, tabs: Collection[ClusterTab] | None = None) -> ClusterInputs | None:
    """What the tab on show takes, unless other tabs are named. None without data."""
    dataset = project.data.own_dataset
    settings = project.settings(ClusterSettings)
    if dataset is None:
        return None
    tabs = [settings.shown_tab] if tabs is None else tabs
    compares = ClusterTab.LABEL in tabs
    return ClusterInputs(
        dataset=dataset,
        space=space_inputs(project),
        spec=ClusterSpec.of(settings),
        tries_k=ClusterTab.CHOICE in tabs,
        compares=compares,
        label=label_of(project),
    )


def compute_clusters(inputs: ClusterInputs | None, progress: Progress) -> ClusterResult | None:
    """Clusters the rows, and judges and describes the clusters."""
    if inputs is None:
        return None
    both = attempt(partial(gathered, inputs))
    if isinstance(both, Refusal):
        return ClusterResult(inputs, [], frozenset(), both)
    own, customers = both
    columns_of(own.dataset, progress=part(progress, 0, 0.2))
    found = attempt(partial(_clusters, own, part(progress, 0.2, 1)))
    return ClusterResult(
        inputs, profiles_of(own.dataset, own.space), class_columns(own.dataset), found, customers
    )


def gathered(inputs: ClusterInputs) -> tuple[ClusterInputs, Customers | None]:
    """The inputs on the table that is clustered: for a till export, that of its customers."""
    if not inputs.space.by_customer:
        return inputs, None
    roles = inputs.space.roles
    customers = customers_in(inputs.dataset, roles)
    label = inputs.label if inputs.label in customers.table.names else None
    space = replace(
        inputs.space,
        roles=Roles(ignore_case=roles.ignore_case),
        predictions=(),
        by_customer=False,
        noun=customers.noun,
    )
    return replace(inputs, dataset=customers.table, space=space, label=label), customers


def of_lines(labels: RowLabels, customers: Customers | None) -> RowLabels:
    """The cluster of each of the file's rows, from those of the rows that were clustered."""
    return np.append(labels, np.int8(-1))[customers.of_rows] if customers else labels


def partition_rows(inputs: ClusterInputs, progress: Progress) -> tuple[FeatureSpace, Partition]:
    """The clusters of a gathered table alone, without their figures."""
    space = space_of(inputs.dataset, inputs.space, progress=part(progress, 0, 0.2))
    spec = with_k(space, inputs.spec, part(progress, 0.2, 0.6))
    return space, partition_of(space, spec, progress=part(progress, 0.6, 1))


def _clusters(inputs: ClusterInputs, progress: Progress) -> Clusters:
    dataset = inputs.dataset
    space, partition = partition_rows(inputs, part(progress, 0, 0.5))
    spec = with_k(space, inputs.spec)
    rates = None
    if inputs.label is not None:
        with suppress(Refusal):  # The tab that compares them says why.
            rates = label_rates(
                dataset, inputs.label, inputs.space.roles, space, partition, part(progress, 0.5, 0.5)
            )
    best = None
    if initial_centres_in(space, spec):
        best = partition_of(space, replace(spec, initial_centres=None), progress=part(progress, 0.5, 0.55))
    comparison = None
    if inputs.compares:
        ignore_case = inputs.space.roles.ignore_case
        comparison = attempt(
            partial(
                compare_with_label,
                dataset,
                inputs.label,
                ignore_case,
                space,
                partition,
                part(progress, 0.55, 0.55),
            )
        )
    return Clusters(
        space=space,
        spec=spec,
        projection=projection_of(space, progress=part(progress, 0.55, 0.55)),
        partition=partition,
        hierarchy=hierarchy_in(space, spec.linkage) if spec.linkage else None,
        leaf_names=_leaf_names(dataset, space) if spec.linkage else (),
        best=best,
        silhouettes=silhouettes_of(space, partition, progress=part(progress, 0.55, 0.6)),
        touching=touching_pair(
            space.sampled, space.sample_weights, partition.labels[space.sample], partition.means
        ),
        descriptions=descriptions_of(
            dataset, inputs.space, space, partition, progress=part(progress, 0.6, 0.7)
        ),
        traits=traits_of(dataset, space, partition),
        rates=rates,
        row_labels=row_labels(space, partition),
        elbow=elbow_points(space, spec.linkage, progress=part(progress, 0.7, 1)) if inputs.tries_k else (),
        comparison=comparison,
    )


def _leaf_names(dataset: Dataset, space: FeatureSpace) -> tuple[str, ...]:
    """For few points: each one's first row, by its id or its line, and how many more there are."""
    if len(space.points) > MAX_NAMED:
        return ()
    ids = [dataset.column(each.name) for each in columns_of(dataset) if each.exclusion is ExclusionReason.ID]
    firsts = [int(np.argmax(space.places == point)) for point in range(len(space.points))]
    sizes = np.bincount(space.places + 1)[1:].tolist()
    return tuple(
        (ids[0].text_at(row) if ids else dataset.place(row)) + (f" +{size - 1}" if size > 1 else "")
        for row, size in zip(firsts, sizes, strict=True)
    )
