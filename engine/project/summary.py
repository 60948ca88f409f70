"""A project's data in one line."""

from engine.data.roles import row_roles_text
from engine.formatting import plural
from engine.project.data import Data
from engine.project.project import Project


def source_summary(project: Project) -> str:
    """The file's name, its rows and classes, and its credit."""
    dataset = project.dataset
    evaluation_set = project.data.evaluation_set
    if dataset is None:
        return "No data set is open."
    facts = [
        f"{plural(dataset.rows, 'item')} in baskets" if dataset.settled.lines else plural(dataset.rows, "row")
    ]
    if evaluation_set:
        facts = [f"{plural(evaluation_set.rows, 'row')} used"]
        if validation := evaluation_set.validation:
            facts = [f"{plural(validation.rows, 'row')} choose the rule", f"{evaluation_set.rows:,} test it"]
        totals = evaluation_set.totals
        facts += [f"{evaluation_set.left_out:,} left out"] if evaluation_set.left_out else []
        facts += [plural(round(totals.cases(totals.total)), "case")] if evaluation_set.roles.count else []
    if project.data.training_file:
        facts.append(f"scored by models that learn from {project.data.training_file.dataset.source.name}")
    return " ".join(
        filter(
            None,
            (
                f"{dataset.source.name}: {', '.join(facts)}.",
                row_roles_text(project.roles),
                dataset.source.credit,
            ),
        )
    )


def has_report(project: Project) -> bool:
    """It takes no work, since the menus ask at every change."""
    return project != Project(Data(project.dataset))
