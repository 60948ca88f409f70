"""What a drag, a nudge or a click means in the Clusters panel."""

from engine.analyses.clustering import cluster_map
from engine.analyses.clustering import computation as clustering
from engine.analyses.clustering import dendrogram as cluster_dendrogram
from engine.analyses.clustering import edits as cluster_edits
from engine.analyses.clustering.charts import HOW_MANY
from engine.analyses.clustering.feature_space import FeatureSpace, candidates_of, kept_space, space_of
from engine.analyses.clustering.settings import Method
from engine.analyses.clustering.tables import CLUSTER, COORDINATE, TRIAL
from engine.analyses.common.analysis import QUICK_ROWS
from engine.analyses.common.feature_lists import FEATURE, clicked
from engine.gestures import CellClick, CellEdit, Click, Drag, Gesture, Nudge
from engine.project.project import Project
from engine.typed import parse_finite


def respond(project: Project, gesture: Gesture) -> Project:
    if isinstance(gesture, CellClick):
        return _clicked_cell(project, gesture.action)
    is_quick = project.dataset is not None and project.dataset.rows <= QUICK_ROWS
    space = space_of(project) if is_quick else kept_space(project)
    if space is None:
        return project
    match gesture:
        case Drag(key=key) | Nudge(key=key) if key in (HOW_MANY, cluster_dendrogram.CUT):
            return _moved_line(project, space, gesture)
        case Drag() | Nudge() | CellEdit():
            if is_quick and clustering.kept_centres(space, project.clusters) is None:
                clustering.partition_of(space, project.clusters)
            return _moved_centre(project, space, gesture)
        case Click() if (cluster := _cluster_under(project, space, gesture)) is not None:
            return cluster_edits.open_rows(project, cluster + 1)
    return project


def _clicked_cell(project: Project, action: str) -> Project:
    if action.startswith(FEATURE):
        return cluster_edits.switch_feature(project, clicked(candidates_of(project), action))
    if action.startswith(TRIAL):
        return cluster_edits.set_k(project, int(action.removeprefix(TRIAL)))
    if action.startswith(CLUSTER):
        return cluster_edits.open_rows(project, int(action.removeprefix(CLUSTER)) + 1)
    return project


def _moved_line(project: Project, space: FeatureSpace, gesture: Drag | Nudge) -> Project:
    is_cut = gesture.key == cluster_dendrogram.CUT
    most = len(space.sample) if is_cut else min(len(space.sample), clustering.MOST_TRIED)
    if isinstance(gesture, Nudge):
        # A higher cut leaves fewer clusters.
        steps, k = (gesture.right + gesture.up) * (-1 if is_cut else 1), min(project.clusters.k, most)
        return cluster_edits.step_k(project, min(k + steps, most) - project.clusters.k)
    if not is_cut:
        return cluster_edits.set_k(project, min(max(round(gesture.now.x), 1), most))
    tree = clustering.tree_of(space, project.clusters)
    return cluster_edits.set_cut(project, cluster_dendrogram.dragged_height(tree, gesture.now))


def _moved_centre(project: Project, space: FeatureSpace, gesture: Drag | Nudge | CellEdit) -> Project:
    """Nothing moves while the centres on screen are about to be replaced."""
    centres, plane = clustering.kept_centres(space, project.clusters), cluster_map.plane_of(space)
    key = gesture.action if isinstance(gesture, CellEdit) else gesture.key
    cluster, *feature = map(int, key.removeprefix(COORDINATE).removeprefix(cluster_map.CENTRE).split())
    if centres is None or cluster >= len(centres) or max(feature, default=0) >= len(space.names):
        return project
    values = space.values_at(centres)
    if isinstance(gesture, CellEdit):
        values[cluster, feature[0]] = parse_finite(gesture.text)
    elif isinstance(gesture, Drag):
        values[cluster] = space.values_at(plane.moved(centres[cluster], gesture.now.x, gesture.now.y))
    else:
        values[cluster] = space.values_at(plane.nudged(centres[cluster], gesture.right, gesture.up))
    return cluster_edits.place_centres(project, space, values)


def _cluster_under(project: Project, space: FeatureSpace, click: Click) -> int | None:
    view = project.clusters
    partition = clustering.partition_of(space, view)
    if click.chart == "dendrogram":
        return cluster_dendrogram.cluster_at(space, clustering.tree_of(space, view), partition.k, click.at)
    if click.chart != "cluster-map":
        return None
    centres = partition.centres if view.method is Method.K_MEANS else None
    return cluster_map.cluster_under(
        cluster_map.plane_of(space), partition.labels[space.sample], centres, click.at
    )
