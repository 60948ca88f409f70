"""Which sections a report has, and what it is called."""

from dataclasses import dataclass
from typing import Any

from engine.analyses.common.analysis import Analysis
from engine.analyses.registry import all_analyses
from engine.catalog.routing import ROWS_PANEL
from engine.project.project import Project
from engine.project.settings.report import ReportSettings


@dataclass(frozen=True)
class Section:
    """An analysis as a part of the report, and whether it is in."""

    key: str
    title: str
    is_in: bool
    is_offered: bool


def sections_on_offer(project: Project) -> list[Section]:
    """Those that are in come first."""
    chosen = reported(project)
    others = [each for each in all_analyses() if each not in chosen and each.key != ROWS_PANEL]
    return [
        Section(each.key, each.title, each in chosen, _is_offered(project, each))
        for each in (*chosen, *others)
    ]


def reported(project: Project) -> list[Analysis[Any, Any]]:
    """The analyses that are in the report, in order."""
    offered = (each for each in all_analyses() if _is_offered(project, each))
    return [
        each
        for each in offered
        if project.settings(ReportSettings).has(each.key, by_default=each.in_report(project))
    ]


def _is_offered(project: Project, analysis: Analysis[Any, Any]) -> bool:
    return project.dataset is None or analysis.suits_the_data(project) or analysis.in_report(project)


def default_title(project: Project) -> str:
    """The report's title, unless the user gives one."""
    kind = "Decision report" if project.decision or project.roles.all_classes else "Report"
    return f"{kind}: {project.dataset.source.name}" if project.dataset else kind
