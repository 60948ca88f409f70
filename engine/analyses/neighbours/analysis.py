"""The Nearest neighbours panel: its map, what more data does, and what more dimensions do."""

from collections.abc import Hashable
from contextlib import suppress

from engine.analyses.common.analysis import Analysis
from engine.analyses.neighbours import curse as neighbour_curse
from engine.analyses.neighbours import growth as neighbour_growth
from engine.analyses.neighbours import prediction_map as neighbour_map
from engine.analyses.neighbours.edits import set_neighbours
from engine.analyses.neighbours.neighbour_data import choice_of, plane_of, recipe, source_of
from engine.analyses.neighbours.settings import NeighbourTab, NeighbourView, Pattern
from engine.data.numeric_columns import number_names
from engine.findings import Finding
from engine.gestures import Gesture
from engine.progress import Progress
from engine.project.project import Project
from engine.refusal import Refusal

K_STOPS = (*range(1, 16), 17, 20, 25, 30, 40, 50, 70, 100, 150, 200)

_RUNS = {
    NeighbourTab.MAP: neighbour_map.analyse,
    NeighbourTab.GROWTH: neighbour_growth.analyse,
    NeighbourTab.CURSE: neighbour_curse.analyse,
}
_RESPONSES = {
    NeighbourTab.MAP: neighbour_map.respond,
    NeighbourTab.GROWTH: neighbour_growth.respond,
    NeighbourTab.CURSE: neighbour_curse.respond,
}


def analyse(project: Project) -> Finding:
    return _RUNS[project.neighbours.tab](project)


def respond(project: Project, gesture: Gesture) -> Project:
    return _RESPONSES[project.neighbours.tab](project, gesture)


def for_report(project: Project) -> Finding:
    """A map that cannot be drawn says why, so that the other views do not stand without a word."""
    found = analyse(project)
    return Finding(sentences=(found.invitation.text,)) if found.invitation else found


def other_views(project: Project) -> Finding:
    """Beside data, the generated sample is left out until it has been used."""
    view, plain = project.neighbours, NeighbourView()
    is_untried = all(
        getattr(view, name) == getattr(plain, name) for name in ("truth", "noise", "size", "degree")
    )
    skipped = view.tab, NeighbourTab.GROWTH if project.dataset and is_untried else None
    tabs = [tab for tab in NeighbourTab if tab not in skipped]
    return Finding.joined([for_report(set_neighbours("tab", project, tab)) for tab in tabs])


def sources(project: Project) -> list[tuple[str, Pattern | str]]:
    names = project.own_dataset.names if project.own_dataset else []
    return [*((name, name) for name in names), *((f"Generated: {each.value}", each) for each in Pattern)]


def features(project: Project) -> list[str]:
    choice = choice_of(project)
    return [name for name in number_names(project) if name != choice.target] if choice else []


def is_number(project: Project) -> bool:
    """Whether the target can be taken either as a number or as classes."""
    choice = choice_of(project)
    return choice is not None and choice.target in number_names(project)


def query(project: Project) -> list[float]:
    """There must be a map."""
    return [float(each) for each in neighbour_map.query_of(project.neighbours, plane_of(project))]


def _groundwork(project: Project) -> Hashable:
    view = project.neighbours
    match view.tab:
        case NeighbourTab.MAP:
            return view.tab, recipe(project), view.k, view.scaled
        case NeighbourTab.GROWTH:
            odd_size = None if view.size in neighbour_growth.RUNGS.values else view.size
            return view.tab, view.truth, view.noise, view.degree, odd_size, project.resampling.seed
        case NeighbourTab.CURSE:
            return (
                (view.tab, project.own_dataset, project.roles, recipe(project)) if project.dataset else None
            )


def _prepare(project: Project, progress: Progress) -> None:
    if project.neighbours.tab is NeighbourTab.GROWTH:
        neighbour_growth.prepare(project, progress)
    elif project.neighbours.tab is NeighbourTab.MAP:
        with suppress(Refusal):  # The finding says why.
            neighbour_map.prepare(project, progress)


ANALYSIS = Analysis(
    "neighbours",
    "Nearest neighbours",
    analyse,
    respond,
    groundwork=_groundwork,
    prepare=_prepare,
    in_report=lambda project: project.neighbours != NeighbourView() or project.example == "neighbours",
    suits_the_data=lambda project: isinstance(source_of(project), str),
    uses_evidence=False,
    for_report=for_report,
    other_views=other_views,
)
