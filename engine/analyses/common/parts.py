"""Which rows a panel shows, where some choose the rule and others judge it."""

from dataclasses import replace

from engine.analyses.common.analysis import Analysis, Inputs, Result
from engine.charts import Chart, LineHandle
from engine.project.project import Project
from engine.project.settings.decision import DecisionSettings


def on_test_rows(analysis: Analysis[Inputs, Result]) -> Analysis[Inputs, Result]:
    """An analysis whose figures are those of the test rows. Its gestures still edit the project itself."""
    return replace(
        analysis,
        inputs=lambda project: analysis.inputs(project.on_test_rows),
        present=lambda project, result: analysis.present(project.on_test_rows, result),
    )


def plotted(project: Project) -> Project:
    """The project on the rows that the user has chosen to plot."""
    return project.on_test_rows if project.settings(DecisionSettings).plots_test_rows else project


def part_name(project: Project) -> str:
    """`test rows` or `validation rows`. Empty if the rows are not parted so."""
    if not project.has_test_rows:
        return ""
    return "test rows" if project.is_on_test_rows else "validation rows"


def naming_its_rows(chart: Chart, project: Project) -> Chart:
    """The chart, titled with its part. On the test rows nothing can be dragged, and so tuned."""
    if not project.has_test_rows:
        return chart
    chart = replace(chart, title=f"{chart.title}, on the {part_name(project)}")
    if not project.is_on_test_rows:
        return chart
    return replace(
        chart,
        handles=tuple(
            replace(each, hint="", turn_hint="") if isinstance(each, LineHandle) else replace(each, hint="")
            for each in chart.handles
        ),
        hint="The rule is fixed here. Go back to the validation rows to change it.",
    )
