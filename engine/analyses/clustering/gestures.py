"""What a drag, a nudge or a click means in the Clusters panel."""

import numpy as np

from engine.analyses.clustering import cluster_map, dendrogram, edits
from engine.analyses.clustering.actions import Centre, ChooseK, Rename
from engine.analyses.clustering.clusters import MAX_TRIED, ClusterSpec, clusters_in, initial_centres_in
from engine.analyses.clustering.computation import ClusterResult, Clusters
from engine.analyses.clustering.feature_space import FeatureSpace
from engine.analyses.clustering.features import space_inputs
from engine.analyses.clustering.names import rename
from engine.analyses.clustering.selection import ClusterSelection
from engine.analyses.clustering.settings import ClusterSettings
from engine.analyses.common.actions import FeatureAction
from engine.arrays import Floats
from engine.gestures import CellClick, CellEdit, Click, Drag, Gesture, Nudge
from engine.project.edits import switch_selection
from engine.project.project import Project
from engine.refusal import Refusal
from engine.typed import parse_finite


def respond(project: Project, result: ClusterResult | None, gesture: Gesture) -> Project:
    """Moves a centre, the cut or k; ticks a feature; names a cluster; or selects a cluster's rows."""
    match gesture:
        case CellClick(FeatureAction(profile)):
            return edits.switch_feature(outlasting_a_cut(project, result), profile)
        case CellClick(ChooseK(k)):
            return edits.set_k(with_shown_k(project, result), k)
        case CellClick(ClusterSelection() as selection):
            return switch_selection(project, selection)
    if (found := same_space(project, result)) is None:
        return project
    match gesture:
        case CellEdit(Rename(place), text) if place < found.partition.k:
            return rename(project, found.space, found.partition, place, text)
        case Drag(dendrogram.CUT, now=at) if found.hierarchy:
            return ClusterSettings.cut.set(project, dendrogram.dragged_height(found.hierarchy, at))
        case Drag(Centre() as centre) | Nudge(Centre() as centre) | CellEdit(Centre() as centre):
            return _moved_centre(project, found, known_centres(project, result), centre, gesture)
        case Drag() | Nudge():
            return _moved_k(with_shown_k(project, result), found.space, gesture)
        case Click() if (cluster := _cluster_under(found, gesture)) is not None:
            return switch_selection(project, ClusterSelection(cluster + 1))
    return project


def same_space(project: Project, result: ClusterResult | None) -> Clusters | None:
    """The clusters of a result, if they lie in the project's feature space."""
    if result is None or isinstance(result.found, Refusal):
        return None
    inputs = result.inputs
    is_same = inputs.dataset is project.data.own_dataset and inputs.space == space_inputs(project)
    return result.found if is_same else None


def known_centres(project: Project, result: ClusterResult | None) -> Floats | None:
    """The centres of k-means. None if it would take a pass over the rows to know them."""
    spec = ClusterSpec.of(project.settings(ClusterSettings))
    found = same_space(project, result)
    if result is None or found is None or spec.linkage:
        return None
    if (initial_centres := initial_centres_in(found.space, spec)) and not initial_centres.steps:
        return found.space.points_at(np.array(initial_centres.centres))
    return found.partition.centres if result.inputs.spec == spec else None


def shown_k(project: Project, result: ClusterResult | None) -> int:
    """The number of clusters on show: k, the silhouette's choice, or as many as the cut leaves."""
    spec = ClusterSpec.of(project.settings(ClusterSettings))
    found = same_space(project, result)
    if spec.chooses_k and result and not isinstance(result.found, Refusal):
        return result.found.partition.k
    if spec.cut is None or result is None or found is None or found.hierarchy is None:
        return spec.k
    return clusters_in(found.hierarchy, spec) if result.inputs.spec.linkage is spec.linkage else spec.k


def with_shown_k(project: Project, result: ClusterResult | None) -> Project:
    """The project with k as the panel shows it."""
    return edits.carry_over_k(project, shown_k(project, result))


def outlasting_a_cut(project: Project, result: ClusterResult | None) -> Project:
    """Before an edit that drops the cut, k takes its place. A k that is left open stays so."""
    if ClusterSpec.of(project.settings(ClusterSettings)).chooses_k:
        return project
    return with_shown_k(project, result)


def _moved_k(project: Project, space: FeatureSpace, gesture: Drag | Nudge) -> Project:
    is_cut = gesture.key == dendrogram.CUT
    most = len(space.sample) if is_cut else min(len(space.sample), MAX_TRIED)
    if isinstance(gesture, Drag):
        return edits.set_k(project, min(max(round(gesture.now.x), 1), most))
    # A higher cut leaves fewer clusters.
    steps = (gesture.right + gesture.up) * (-1 if is_cut else 1)
    k = project.settings(ClusterSettings).k or 1
    return edits.step_k(project, min(min(k, most) + steps, most) - k)


def _moved_centre(
    project: Project,
    found: Clusters,
    centres: Floats | None,
    centre: Centre,
    gesture: Drag | Nudge | CellEdit,
) -> Project:
    """Nothing moves while the centres on screen are about to be replaced."""
    space = found.space
    plane = found.projection
    cluster = centre.cluster
    if centres is None or cluster >= len(centres):
        return project
    values = space.values_at(centres)
    if isinstance(gesture, CellEdit):
        values[cluster, centre.feature] = parse_finite(gesture.text)
    elif isinstance(gesture, Drag):
        values[cluster] = space.values_at(plane.moved(centres[cluster], gesture.now.x, gesture.now.y))
    else:
        values[cluster] = space.values_at(plane.nudged(centres[cluster], gesture.right, gesture.up))
    return edits.place_centres(project, space, values)


def _cluster_under(found: Clusters, click: Click) -> int | None:
    space = found.space
    partition = found.partition
    if click.chart == "dendrogram" and found.hierarchy:
        return dendrogram.cluster_at(space, found.hierarchy, partition.k, click.at)
    if click.chart != "cluster-map":
        return None
    centres = None if found.hierarchy else partition.centres
    return cluster_map.cluster_under(found.projection, partition.labels[space.sample], centres, click.at)
