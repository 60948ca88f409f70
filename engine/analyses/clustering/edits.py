"""Edits in the Clusters panel."""

from dataclasses import replace
from typing import Any

from engine.analyses.clustering.computation import clusters_in
from engine.analyses.clustering.feature_space import FeatureSpace, kept_space
from engine.analyses.clustering.settings import MOST_CLUSTERS, ClusterTab, Method, Placed
from engine.arrays import Floats
from engine.data.column_profiles import Candidate
from engine.learning.clustering.kmeans import MOST_STEPS
from engine.project import edits
from engine.project.project import Project


def set_view(name: str, project: Project, value: Any) -> Project:
    return replace(project, clusters=replace(project.clusters, **{name: value}))


def set_afresh(name: str, project: Project, value: Any) -> Project:
    """For a setting under which the dragged centres and the cut no longer mean the same."""
    if getattr(project.clusters, name) == value:
        return project
    return set_view(name, replace(project, clusters=replace(project.clusters, placed=None, cut=None)), value)


def set_k(project: Project, k: int) -> Project:
    return set_afresh("k", project, k)


def step_k(project: Project, steps: int) -> Project:
    return set_k(project, min(max(project.clusters.k + steps, 1), MOST_CLUSTERS))


def choose_method(project: Project, method: Method) -> Project:
    """A hierarchy opens on its dendrogram, in place of the map."""
    view = project.clusters
    opens = method is Method.HIERARCHY and view.method is not method and view.tab is ClusterTab.MAP
    return replace(
        project, clusters=replace(view, method=method, tab=ClusterTab.DENDROGRAM if opens else view.tab)
    )


def switch_feature(project: Project, candidate: Candidate) -> Project:
    return replace(project, clusters=replace(project.clusters.switched(candidate), placed=None, cut=None))


def set_cut(project: Project, height: float | None) -> Project:
    """k follows the cut, so that it carries over to another linkage and to k-means."""
    view, space = replace(project.clusters, cut=height), kept_space(project)
    tree = space and space.shelf.find("tree", view.linkage)
    if tree and (k := clusters_in(tree, view)) != view.k:
        view = replace(view, k=k, placed=None)
    return replace(project, clusters=view)


def place_centres(project: Project, space: FeatureSpace, values: Floats) -> Project:
    return set_view("placed", project, Placed(space.names, tuple(map(tuple, values.tolist()))))


def take_steps(project: Project, steps: int = MOST_STEPS) -> Project:
    """Of k-means, from the centres as they were placed."""
    placed = project.clusters.placed
    return set_view(
        "placed", project, placed and replace(placed, steps=min(placed.steps + steps, MOST_STEPS))
    )


def open_rows(project: Project, number: int) -> Project:
    """A second click on the cluster lets it go."""
    return edits.select_rows(project, cluster=None if project.row_view.cluster == number else number)
