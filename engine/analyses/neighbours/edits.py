"""Edits in the Nearest neighbours panel."""

from dataclasses import replace

from engine.analyses.neighbours.neighbour_data import ColumnChoice
from engine.analyses.neighbours.selection import NeighbourSelection
from engine.analyses.neighbours.settings import NeighbourSettings, Pattern
from engine.project import edits
from engine.project.project import Project


def choose_source(project: Project, source: Pattern | str) -> Project:
    """Maps generated points, or predicts a column."""
    settings = replace(project.settings(NeighbourSettings), as_classes=None, query_across=None, query_up=None)
    if isinstance(source, Pattern):
        return project.with_settings(replace(settings, pattern=source))
    return project.with_settings(replace(settings, pattern=None, target=source))


def choose_features(project: Project, shown: ColumnChoice, across: str | None, up: str | None) -> Project:
    """Changes one of the two features on show. Choosing the other side's column swaps the two."""
    if across == up:
        across = shown.up
        up = shown.across
    settings = project.settings(NeighbourSettings)
    return project.with_settings(
        replace(
            settings,
            across=across,
            up=up,
            query_across=settings.query_across if across == shown.across else None,
            query_up=settings.query_up if up == shown.up else None,
        )
    )


def open_neighbours(project: Project) -> Project:
    """Shows the query's neighbours in the Data panel."""
    return edits.select_rows(project, NeighbourSelection())
