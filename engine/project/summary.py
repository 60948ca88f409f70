"""A project's data in one line."""

from engine.formatting import plural
from engine.project.project import Project


def source_summary(project: Project) -> str:
    dataset, sample = project.dataset, project.sample
    if dataset is None:
        return "No data set is open."
    facts = [
        f"{plural(dataset.rows, 'item')} in baskets" if dataset.settled.lines else plural(dataset.rows, "row")
    ]
    if sample:
        facts = [f"{plural(sample.rows, 'row')} used"]
        facts += [f"{sample.left_out:,} left out"] if sample.left_out else []
        facts += [plural(sample.totals.total, "case")] if sample.roles.count else []
    if project.training:
        facts.append(f"scored by models that learn from {project.training.dataset.source.name}")
    return f"{dataset.source.name}: {', '.join(facts)}. {dataset.source.credit}".strip()


def has_report(project: Project) -> bool:
    """It takes no work, since the menus ask at every change."""
    return project not in (Project(), Project(project.dataset))
