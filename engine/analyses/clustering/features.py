"""Which columns the rows are clustered by."""

from dataclasses import dataclass, replace

from engine.analyses.clustering.customers import MEASURES, is_a_till
from engine.analyses.clustering.settings import ClusterSettings
from engine.analyses.regression.columns import set_aside_in
from engine.analyses.regression.settings import RegressionSettings
from engine.data.column_profiles import ColumnProfile, ExclusionReason, with_role_exclusions
from engine.data.dataset import Dataset, normalize_name
from engine.data.limits import MAX_CLUSTER_FEATURES
from engine.data.numeric_columns import columns_of
from engine.data.roles import Roles
from engine.data.values.categories import categories_in
from engine.data.values.dates import dates_in
from engine.formatting import join_words, truncate
from engine.project.project import Project
from engine.project.settings.feature_choice import FeatureChoice
from engine.refusal import Refusal

CLUSTER = "Cluster"
CLUSTER_NAME = "Cluster name"
_MAX_VALUES = 50
"""Of a category that is a feature without being named."""


@dataclass(frozen=True)
class SpaceInputs:
    """All that the feature space depends on, beside the data set."""

    roles: Roles
    predictions: tuple[str, ...]
    features: FeatureChoice
    scales: bool
    seed: int
    set_aside: frozenset[str]
    """These columns describe no cluster."""
    by_customer: bool = False
    """The rows are a till export's lines, which are first gathered by customer."""
    noun: str = ""
    """Set once they have been."""


def space_inputs(project: Project) -> SpaceInputs:
    """What a project's feature space takes."""
    settings = project.settings(ClusterSettings)
    return SpaceInputs(
        project.data.own_roles,
        project.settings(RegressionSettings).predictions,
        settings.features,
        settings.scales,
        project.seed,
        set_aside_in(project),
        settings.by_customer and is_a_till(project.roles),
    )


def profiles_of(dataset: Dataset, inputs: SpaceInputs) -> list[ColumnProfile]:
    """Every column but the label, the count and a basket's items."""
    roles = inputs.roles
    scores = {*roles.model_columns, *inputs.predictions}
    scores |= set(filter(_holds_clusters, dataset.names))
    taken = roles.label, roles.target, roles.count, roles.basket, roles.item, roles.item_list
    return [
        replace(each, exclusion=each.exclusion or _exclusion(dataset, inputs, each))
        for each in with_role_exclusions(columns_of(dataset), roles, scores)
        if each.name not in taken
    ]


def _exclusion(dataset: Dataset, inputs: SpaceInputs, profile: ColumnProfile) -> ExclusionReason | None:
    """Beyond those that hold for any analysis."""
    column = dataset.column(profile.name)
    if inputs.noun:
        return None if profile.name in MEASURES else ExclusionReason.NO_MEASURE
    if profile.may_be_a_group:
        return ExclusionReason.ID
    if profile.is_number:
        return ExclusionReason.DATE if dates_in(column) else None
    return ExclusionReason.MANY_VALUES if len(categories_in(column, None).names) > _MAX_VALUES + 1 else None


def chosen_features(dataset: Dataset, inputs: SpaceInputs) -> list[ColumnProfile]:
    """The features. It refuses if there are none, or too many."""
    profiles = profiles_of(dataset, inputs)
    names = list(filter(inputs.features.uses, profiles))
    if not profiles:
        raise Refusal("Clustering takes a column besides the label, and this table has none.")
    if not names:
        excluded = [f"{truncate(each.name)} is {each.exclusion.value}" for each in profiles if each.exclusion]
        raise Refusal(
            f"No column is a feature{': ' if excluded else ''}{join_words(excluded)}. Choose at least one."
        )
    if len(names) > MAX_CLUSTER_FEATURES:
        most = f"{MAX_CLUSTER_FEATURES:,}"
        raise Refusal(f"{len(names):,} features are past the limit of {most} for clustering. Choose fewer.")
    return names


def _holds_clusters(name: str) -> bool:
    """As in a file that Isoline exported."""
    return normalize_name(name).removeprefix("isoline ") in map(normalize_name, (CLUSTER, CLUSTER_NAME))
