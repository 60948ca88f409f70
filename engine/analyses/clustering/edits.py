"""Edits in the Clusters panel."""

from dataclasses import replace
from typing import Any

from engine.analyses.clustering.feature_space import FeatureSpace
from engine.analyses.clustering.settings import (
    MAX_CLUSTERS,
    ClusterSettings,
    ClusterTab,
    InitialCentres,
    Method,
)
from engine.arrays import Floats
from engine.data.column_profiles import ColumnProfile
from engine.learning.clustering.kmeans import MAX_STEPS
from engine.project.project import Project
from engine.project.settings.setting import Setting


def set_afresh(setting: Setting[Any], project: Project, value: object) -> Project:
    """Changes a setting under which the dragged centres and the cut no longer mean the same."""
    if setting.get(project) == value:
        return project
    afresh = replace(project.settings(ClusterSettings), initial_centres=None, cut=None)
    return setting.set(project.with_settings(afresh), value)


def set_k(project: Project, k: int | None) -> Project:
    """Sets the number of clusters, in place of any cut. None leaves it to the silhouette."""
    return set_afresh(ClusterSettings.k, project, k)


def carry_over_k(project: Project, k: int) -> Project:
    """Makes k the number of clusters that is on show, so that it outlasts a cut."""
    settings = project.settings(ClusterSettings)
    return project if k == settings.k else project.with_settings(replace(settings, k=k, initial_centres=None))


def step_k(project: Project, steps: int) -> Project:
    """Raises or lowers k, within its range."""
    return set_k(project, min(max((project.settings(ClusterSettings).k or 1) + steps, 1), MAX_CLUSTERS))


def choose_method(project: Project, method: Method) -> Project:
    """Switches the method. A hierarchy opens on its dendrogram, in place of the map."""
    settings = project.settings(ClusterSettings)
    opens = method is Method.HIERARCHY and settings.method is not method and settings.tab is ClusterTab.MAP
    return project.with_settings(
        replace(settings, method=method, tab=ClusterTab.DENDROGRAM if opens else settings.tab)
    )


def switch_feature(project: Project, profile: ColumnProfile) -> Project:
    """Ticks a feature, or unticks it."""
    return project.with_settings(
        replace(project.settings(ClusterSettings).switched(profile), initial_centres=None, cut=None)
    )


def place_centres(project: Project, space: FeatureSpace, values: Floats) -> Project:
    """Sets the centres by hand, one row of `values` each, in the features' own units."""
    return ClusterSettings.initial_centres.set(
        project, InitialCentres(space.names, tuple(map(tuple, values.tolist())))
    )


def take_steps(project: Project, steps: int = MAX_STEPS) -> Project:
    """Of k-means, from the centres as they were placed."""
    initial_centres = project.settings(ClusterSettings).initial_centres
    return ClusterSettings.initial_centres.set(
        project,
        initial_centres and replace(initial_centres, steps=min(initial_centres.steps + steps, MAX_STEPS)),
    )
