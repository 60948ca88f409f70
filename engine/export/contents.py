"""Which sections a report has, and what it is called."""

from dataclasses import dataclass

from engine.analyses.analysis import Analysis
from engine.analyses.registry import ANALYSES
from engine.project.project import Project


@dataclass(frozen=True)
class Section:
    key: str
    title: str
    is_in: bool


def sections_on_offer(project: Project) -> list[Section]:
    """Found without running any analysis."""
    chosen = reported(project)
    return [Section(each.key, each.title, each in chosen) for each in ANALYSES if each.suits(project) or each in chosen]


def reported(project: Project) -> list[Analysis]:
    return [each for each in ANALYSES if project.report.has(each.key, by_default=each.suits(project) and each.in_report(project))]


def default_title(project: Project) -> str:
    kind = "Decision report" if project.decision or project.roles.all_classes else "Report"
    return f"{kind}: {project.dataset.source.name}" if project.dataset else kind
