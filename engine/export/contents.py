"""Which sections a report has, which of them leads, and what it is called."""

from dataclasses import dataclass
from typing import Any

from engine.analyses.common.analysis import Analysis
from engine.analyses.registry import all_analyses
from engine.catalog.lessons.contents import lesson_of
from engine.catalog.routing import ROWS_PANEL, idle_panels, panel_for
from engine.project.project import Project
from engine.project.settings.report import ReportSettings

DECISION = "decision"
_TOPICS = {DECISION: "Decision report", "class table": "Classification report"}
_OF_A_LABEL = "subgroups"
"""What there is to say of a label that has no model yet."""


@dataclass(frozen=True)
class Section:
    """An analysis as a part of the report, and whether it is in."""

    key: str
    title: str
    is_in: bool


def sections_on_offer(project: Project) -> list[Section]:
    """Those that are in come first, in the report's order."""
    chosen = reported(project)
    idle = idle_panels(project)
    others = [
        each
        for each in all_analyses()
        if each not in chosen and each.key not in idle and _is_offered(project, each)
    ]
    return [Section(each.key, each.title, each in chosen) for each in (*chosen, *others)]


def reported(project: Project) -> list[Analysis[Any, Any]]:
    """The analyses that are in the report. The first is the one that page one is about."""
    settings = project.settings(ReportSettings)
    lesson = lesson_of(project)
    taught = lesson.panels if lesson else ()
    chosen = [
        each
        for each in all_analyses()
        if _is_offered(project, each)
        and settings.has(each.key, by_default=each.key in taught or each.in_report(project))
    ]
    first = DECISION if project.decision and not taught else panel_for(project)
    if taught and taught[0] == "curves" and DECISION in taught:
        first = DECISION  # Its page has the curves too.

    def rank(analysis: Analysis[Any, Any]) -> tuple[bool, ...]:
        is_used = any(map(project.has_changed, analysis.settings))
        return analysis.key != first, not is_used, analysis.key != _OF_A_LABEL

    lead = min(chosen, key=rank, default=None)
    return sorted(chosen, key=lambda each: each is not lead)


def _is_offered(project: Project, analysis: Analysis[Any, Any]) -> bool:
    """Beside data, no panel that could only show a textbook example is."""
    lesson = lesson_of(project)
    is_taught = lesson is not None and analysis.key in lesson.panels
    return analysis.key != ROWS_PANEL and (
        project.dataset is None or is_taught or analysis.suits_the_data(project)
    )


def default_title(project: Project) -> str:
    """The report's title, unless the user gives one."""
    lead = next(iter(reported(project)), None)
    topic = _TOPICS.get(lead.key, lead.title) if lead else "Report"
    if project.dataset:
        return f"{topic}: {project.dataset.source.name}"
    lesson = lesson_of(project)
    return lesson.title if lesson else topic
