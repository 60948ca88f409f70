"""The quick edits of the Patterns workspace."""

from dataclasses import replace
from fractions import Fraction
from typing import Any

from engine.data.column_profiles import Candidate
from engine.data.row_filters import parse_filter
from engine.project.project import Project


def set_rules(name: str, project: Project, value: Any) -> Project:
    return replace(project, rules=replace(project.rules, **{name: value}))


def set_mining(name: str, project: Project, value: Any) -> Project:
    return set_rules("mining", project, replace(project.rules.mining, **{name: value}))


def set_least_support(project: Project, least: Fraction | int | None) -> Project:
    """A whole number counts baskets, and a fraction is their share."""
    counted = set_mining("min_count", project, least if isinstance(least, int) else None)
    return set_rules(
        "least_support",
        set_mining("min_support", counted, least if isinstance(least, Fraction) else None),
        None,
    )


def set_least_confidence(project: Project, least: Fraction | None) -> Project:
    return set_rules("least_confidence", set_mining("min_confidence", project, least), None)


def clear_cut_offs(project: Project) -> Project:
    return replace(project, rules=replace(project.rules, least_support=None, least_confidence=None))


def clear_graph(project: Project) -> Project:
    return set_rules("graphed", project, ())


def filter_rules(project: Project, text: str | None) -> Project:
    return set_rules("filter", project, text or "")


def sort_rules(project: Project, header: str) -> Project:
    """Clicks on one header sort down, then up, then by the evidence again."""
    view = project.rules
    if view.sorted_by == header and view.ascends:
        return replace(project, rules=replace(view, sorted_by="", ascends=False))
    return replace(project, rules=replace(view, sorted_by=header, ascends=view.sorted_by == header))


def switch_item(project: Project, name: str) -> Project:
    return set_mining("excluded", project, project.rules.mining.excluded ^ {name})


def set_subgroups(name: str, project: Project, value: Any) -> Project:
    return replace(project, subgroups=replace(project.subgroups, **{name: value}))


def set_search(name: str, project: Project, value: Any) -> Project:
    return set_subgroups("search", project, replace(project.subgroups.search, **{name: value}))


def show_all_subgroups(project: Project, shows_all: bool) -> Project:
    return set_search("prunes", project, not shows_all)


def choose_target(project: Project, name: str) -> Project:
    return replace(project, subgroups=replace(project.subgroups, target=name, value=None, picked=()))


def switch_feature(project: Project, candidate: Candidate) -> Project:
    return set_subgroups("search", project, project.subgroups.search.switched(candidate))


def checked_subgroup(project: Project, text: str) -> str:
    if project.own_dataset:
        parse_filter(text, project.own_dataset)
    return text.strip()


def type_subgroup(project: Project, text: str | None) -> Project:
    typed = checked_subgroup(project, text or "")
    return replace(project, subgroups=replace(project.subgroups, typed=typed, picked=()))


def want_failures(project: Project) -> Project:
    return replace(project, wants_failures=True)
