"""Edits in the Nearest neighbours panel."""

from dataclasses import replace
from typing import Any

from engine.analyses.neighbours.neighbour_data import choice_of
from engine.analyses.neighbours.settings import Pattern
from engine.project.edits import select_rows
from engine.project.project import Project


def set_neighbours(name: str, project: Project, value: Any) -> Project:
    return replace(project, neighbours=replace(project.neighbours, **{name: value}))


def choose_source(project: Project, source: Pattern | str) -> Project:
    """Generated points, or the column to predict."""
    view = replace(project.neighbours, as_classes=None, query_across=None, query_up=None)
    if isinstance(source, Pattern):
        return replace(project, neighbours=replace(view, pattern=source))
    return replace(project, neighbours=replace(view, pattern=None, target=source))


def choose_feature(side: str, project: Project, name: str) -> Project:
    """`side` is "across" or "up". Choosing the other side's column swaps the two."""
    if (choice := choice_of(project)) is None:
        return project
    other = "up" if side == "across" else "across"
    changes: dict[str, Any] = {side: name, other: getattr(choice, other), f"query_{side}": None}
    if changes[other] == name:
        changes |= {other: getattr(choice, side), f"query_{other}": None}
    return replace(project, neighbours=replace(project.neighbours, **changes))


def open_neighbours(project: Project) -> Project:
    return select_rows(project, neighbours=True)
